"""From provisions, as a reader finds them in prose, to rules, priorities and weights.

Closing rules, and the rank of an exception over the routes to its outcome, are not written here. They
are worked out when a case is checked, so that they stay right when someone edits the file.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rebut.discourse.relations import Relation
from rebut.discourse.weights import Weights
from rebut.documents.document import Document, Quote
from rebut.errors import ProgramError
from rebut.policy.formulas import Condition, Head, Literal, Not
from rebut.policy.policy import Policy
from rebut.policy.records import (
    Kind,
    Modality,
    Origin,
    Predicate,
    Priority,
    Role,
    Rule,
    Source,
    Unread,
    rivals,
)


@dataclass(frozen=True)
class Provision:
    """One thing that a source lays down: `head`, if all of `conditions` hold.

    With no conditions it is a plain statement, and gives a presumption. Write "or" as `AtLeast(1, …)`.

    Each of `exceptions` is a provision too, to any depth, and has only the conditions that it lists:

    - with no head, it only switches its parent off ("This does not apply to …");
    - with a rival head, it is an exception to the outcome, and outranks every route to it;
    - with any other head, it switches its parent off and concludes that head instead.

    An exception to the outcome that stands apart from the routes ("Sale items are not refunded") is a
    provision with `Relation.EXCEPTION`. So is an extra route whose conditions are presumed not to hold.
    """

    head: Head | None
    conditions: tuple[Condition, ...] = ()
    quote: Quote | tuple[Quote, ...] | None = None
    relations: tuple[Relation, ...] = ()
    exceptions: tuple[Provision, ...] = ()
    overrides: tuple[str, ...] = ()  #: labels of provisions that this outranks; non-rivals are ignored
    lifts: tuple[str, ...] = ()  #: labels of provisions that this switches off ("Clause 3 does not apply")
    label: str = ""  #: needed only if another provision names this one
    nucleus: bool = True
    modality: Modality | None = None


def draft(
    predicates: Iterable[Predicate],
    provisions: Iterable[Provision],
    *,
    documents: Sequence[Document] = (),
    unread: Iterable[Unread] = (),
    origin: Origin | None = None,
    weights: Weights | None = None,
) -> Policy:
    """The Policy that the provisions amount to. A provision that is repeated gives one rule."""
    declared = tuple(predicates)
    clauses = _Clauses(tuple(provisions), {predicate.name for predicate in declared})
    rules = [rule for clause in clauses.all for rule in clause.rules(weights or Weights.default())]
    switches = [
        Predicate(clause.switch, f"Rule {clause.label} is switched off.", Kind.SWITCH)
        for clause in clauses.all
        if clause.switch
    ]
    contestable = _contestable(rules)
    return Policy(
        predicates=(*declared, *switches),
        rules=tuple(replace(r, strict=r.role is Role.NUCLEUS and _is_firm(r, contestable)) for r in rules),
        priorities=_priorities(clauses.all),
        sources=tuple(Source(document.name, document.sha256) for document in documents),
        unread=tuple(unread),
        origin=origin,
    )


@dataclass(eq=False)
class _Clause:
    """A provision with its repeats folded in and its references resolved."""

    provision: Provision
    label: str
    relations: tuple[Relation, ...]
    quotes: list[Quote] = field(default_factory=list)
    outranks: list[_Clause] = field(default_factory=list)
    lifts: dict[_Clause, str] = field(default_factory=dict)  # to the label of the rule that does it
    switch: str = ""

    def rules(self, weights: Weights) -> list[Rule]:
        provision = self.provision
        body = (*dict.fromkeys(provision.conditions), *([Not(Literal(self.switch))] if self.switch else ()))
        heads: dict[str, Head] = {self.label: provision.head} if provision.head else {}
        heads |= {label: Literal(target.switch) for target, label in self.lifts.items()}
        weight = round(weights.of(self.relations, nucleus=provision.nucleus), 4)
        quotes = tuple(dict.fromkeys(self.quotes))
        role = Role.NUCLEUS if provision.nucleus else Role.SATELLITE
        return [
            Rule(label, head, body, quotes, self.relations, weight, modality=provision.modality, role=role)
            for label, head in heads.items()
        ]


class _Clauses:
    def __init__(self, provisions: tuple[Provision, ...], names: set[str]) -> None:
        self.all: list[_Clause] = []
        flat: list[tuple[Provision, int | None]] = []
        pending: list[tuple[Provision, int | None]] = [(each, None) for each in reversed(provisions)]
        while pending:
            flat.append(pending.pop())
            pending.extend((each, len(flat) - 1) for each in reversed(flat[-1][0].exceptions))
        self._taken = set(names)
        self._reserved = {provision.label for provision, _ in flat}
        self._same: dict[object, _Clause] = {}
        placed: list[_Clause] = []
        for provision, parent in flat:
            placed.append(self._place(provision, None if parent is None else placed[parent]))
        named: dict[str, list[_Clause]] = {}
        for (provision, _), clause in zip(flat, placed, strict=True):
            named.setdefault(provision.label, []).append(clause)
        for (provision, _), clause in zip(flat, placed, strict=True):
            self._link(provision, clause, named)

    def _place(self, provision: Provision, parent: _Clause | None) -> _Clause:
        if provision.head is None and parent is None and not provision.lifts:
            raise ProgramError("a provision with no head must be an exception to another, or lift one")
        excepts = parent is not None or provision.head is None
        relations = tuple(dict.fromkeys((*provision.relations, *([Relation.EXCEPTION] if excepts else ()))))
        what = provision.head or (parent, provision.lifts)
        key = (what, frozenset(provision.conditions), provision.modality, Relation.EXCEPTION in relations)
        if key not in self._same:
            self._same[key] = _Clause(provision, self._fresh(provision.label), relations)
            self.all.append(self._same[key])
        clause, quote = self._same[key], provision.quote
        clause.quotes.extend(quote if isinstance(quote, tuple) else [quote] if quote else ())
        if parent is not None and not rivals(provision.head, parent.provision.head):
            if provision.head != parent.provision.head or provision.head is None:
                self._lift(clause, parent)
        elif parent is not None and Relation.EXCEPTION in parent.relations:
            clause.outranks.append(parent)
        return clause

    def _link(self, provision: Provision, clause: _Clause, named: dict[str, list[_Clause]]) -> None:
        for label in (*provision.overrides, *provision.lifts):
            if not label or label not in named:
                raise ProgramError(f"a provision refers to {label!r}, but none has that label")
        for target in (each for label in provision.overrides for each in named[label]):
            if rivals(provision.head, target.provision.head):
                clause.outranks.append(target)
        for target in (each for label in provision.lifts for each in named[label]):
            self._lift(clause, target)

    def _lift(self, clause: _Clause, target: _Clause) -> None:
        if target is not clause and target not in clause.lifts:
            target.switch = target.switch or self._fresh(f"{target.label}_lifted")
            spare = clause.provision.head is None and not clause.lifts
            clause.lifts[target] = (
                clause.label if spare else self._fresh(f"{clause.label}_lifts_{target.label}")
            )

    def _fresh(self, wanted: str) -> str:
        name, number = wanted, 1 if wanted else len(self.all)
        while not name or name in self._taken or (name != wanted and name in self._reserved):
            number += 1
            name = f"{wanted}_{number}" if wanted else f"r{number}"
        self._taken.add(name)
        return name


def _priorities(clauses: list[_Clause]) -> tuple[Priority, ...]:
    """Provisions that override each other in a circle are left unranked, and so give a conflict."""

    def below(start: _Clause) -> set[_Clause]:
        found, pending = {start}, [start]
        while pending:
            fresh = set(pending.pop().outranks) - found
            found |= fresh
            pending.extend(fresh)
        return found

    return tuple(
        Priority(clause.label, target.label)
        for clause in clauses
        for target in dict.fromkeys(clause.outranks)
        if clause not in below(target)
    )


def _contestable(rules: list[Rule]) -> set[str]:
    """The predicates that a rule can contradict, and those that lead to one."""
    heads: dict[str, set[Head]] = {}
    reads: dict[str, set[str]] = {}
    for rule in rules:
        heads.setdefault(rule.head.predicate, set()).add(rule.head)
        reads.setdefault(rule.head.predicate, set()).update(rule.reads)
    pending = [name for name, found in heads.items() if len(found) > 1]
    contestable = set(pending)
    while pending:
        fresh = reads.get(pending.pop(), set()) - contestable
        contestable |= fresh
        pending.extend(fresh)
    return contestable


def _is_firm(rule: Rule, contestable: set[str]) -> bool:
    hedged = rule.is_exception or any(isinstance(condition, Not) for condition in rule.body)
    return bool(rule.body) and not hedged and rule.head.predicate not in contestable
