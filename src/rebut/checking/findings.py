"""What lowering finds: how each rule fares in a case, and where that leaves each predicate."""

from __future__ import annotations

from dataclasses import dataclass, field

from rebut import logic
from rebut.checking.standing import Standing, all_of
from rebut.logic import Literal as Atom
from rebut.logic.syntax import quote
from rebut.policy.case import Fact
from rebut.policy.formulas import Head, Literal, Value, written
from rebut.policy.records import Rule

#: A closing rule is the checker's inference, so it weighs less than anything that the source says.
CLOSING_WEIGHT = 0.4


@dataclass(eq=False)
class Application:
    """One rule, held against one case."""

    rule: Rule
    key: str  #: its label in the logic program; a rule need not have one of its own
    head: Atom | None  #: None for an amount that cannot be worked out
    standing: Standing
    before_presuming: Standing
    lowered: logic.Rule | None = None  #: None if it can give no argument
    value: Value | None = None
    closes: tuple[Application, ...] = ()  #: for a closing rule, the routes that fail
    fact: Fact | None = None  #: for a hedged statement of the case

    @property
    def is_pending(self) -> bool:
        return self.standing.truth is None and self.lowered is None

    def rivals(self, other: Application) -> bool:
        if self.head is None or other.head is None:
            return self is not other
        if self.value is None:
            return self.head.negated != other.head.negated
        return self.head != other.head


@dataclass(eq=False)
class Finding:
    """A predicate in one case. A number, amount or date holds when it has a `value`."""

    standing: Standing
    value: Value | tuple[Value, ...] | None = None
    fact: Fact | None = None  #: set if the case's own word settles it
    applications: list[Application] = field(default_factory=list)
    statements: list[logic.Rule | logic.Priority] = field(default_factory=list)
    winners: list[Application] = field(default_factory=list)

    @property
    def has_no_route(self) -> bool:
        return bool(self.applications) and all(each.standing.truth is False for each in self.applications)


def closing(key: str, head: Head, atom: Atom, routes: list[Application]) -> Application:
    """The rule that concludes `head` from the failure of every one of `routes`."""
    standing = all_of([~route.standing for route in routes])
    quotes = tuple(dict.fromkeys(each for route in routes for each in route.rule.quotes))
    rule = Rule("", head, quotes=quotes, weight=CLOSING_WEIGHT)
    lowered = logic.Rule(atom, standing.shown, assumptions=standing.absent, label=key, weight=rule.weight)
    return Application(rule, key, atom, standing, standing, lowered, closes=tuple(routes))


def atom_of(literal: Literal) -> Atom:
    return Atom(literal.predicate, literal.arguments, literal.negated)


def value_atom(name: str, value: Value) -> Atom:
    return Atom(name, (quote(written(value)),))
