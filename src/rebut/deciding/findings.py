"""What an evaluation finds: how each rule fares in a case, and where that leaves each predicate."""

from __future__ import annotations

from dataclasses import dataclass, field

from rebut import logic
from rebut.deciding.standing import Standing
from rebut.deciding.verdict import Reason
from rebut.logic import Literal as Atom
from rebut.logic.syntax import quote
from rebut.policy.case import Fact
from rebut.policy.formulas import Literal, Value, written
from rebut.policy.records import Rule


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
        """Whether it waits on the case, not on the reasoner."""
        return self.standing.truth is None and not (self.lowered and self.standing.is_disputed)

    @property
    def has_arguments(self) -> bool:
        """Whether it concludes something like `flies(X)`, which only the reasoner can settle."""
        return bool(self.head and self.head.args) and self.value is None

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


def atom_of(literal: Literal) -> Atom:
    return Atom(literal.predicate, literal.arguments, literal.negated)


def value_atom(name: str, value: Value) -> Atom:
    return Atom(name, (quote(written(value)),))


def disputed(literal: Literal) -> Standing:
    """The standing of a literal that only the reasoner can settle."""
    return Standing.open(Reason.CONFLICT, literal)._replace(shown=(atom_of(literal),))
