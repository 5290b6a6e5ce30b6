"""Grounding: a policy about entities becomes one about this case's own bags, flights and orders.

Each predicate and rule gets a copy for each instance that a claim depends on. The passes that follow know
nothing of entities.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from rebut.deciding.instances import Instances, Place
from rebut.errors import LimitError
from rebut.policy import english, wording
from rebut.policy.case import CaseProgram, Claim
from rebut.policy.formulas import (
    AtLeast,
    Comparison,
    Condition,
    Expression,
    Formula,
    Literal,
    Quantified,
    Symbol,
    Tally,
    Total,
    indexed,
    names,
    split,
)
from rebut.policy.identifiers import WHICH, identifier
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Predicate, Priority, Rule
from rebut.policy.rewriting import every, mapped, opposite
from rebut.policy.terms import is_bound, pointer, ranging, summary, terms, value_terms

MAX_STEPS = 200_000
_ASKABLE = {Kind.OUTCOME: Kind.CONDITION, Kind.SWITCH: Kind.CONDITION, Kind.AMOUNT: Kind.NUMBER}
_Part = TypeVar("_Part", bound=Formula)


def ground(program: CaseProgram, claim: Claim | None = None) -> CaseProgram:
    """The program with no entities left in it. With `claim`, for that one claim and its own facts."""
    if claim:
        program = replace(program, facts=(*program.facts, *claim.given), claims=(claim,))
    policy = program.policy
    if not policy.needs_grounding:
        return program
    instances = Instances(policy, program.facts)
    grounder = Grounder(policy, instances)
    claims = tuple(map(grounder.claim, program.claims))
    if policy.entities:
        grounder.include(_duties(policy, instances))
        rules = grounder.policy()
    else:
        rules = flat(policy)
    return replace(
        program, policy=rules, facts=tuple(instances.attributed(program.facts).values()), claims=claims
    )


def flat(policy: Policy) -> Policy:
    """The ground policy of a case that lists no instances: it keeps the policy's own names and labels."""
    if not policy.needs_grounding:
        return policy
    if "flat" not in policy.memo:
        grounder = Grounder(policy, Instances(policy, ()))
        grounder.include(each.name for each in policy.predicates if each.kind is not Kind.ENTITY)
        policy.memo["flat"] = grounder.policy()
    found: Policy = policy.memo["flat"]
    return found


class Grounder:
    """With `witnesses`, a formula over unlisted instances always gets the rule by which one can settle it."""

    def __init__(self, policy: Policy, instances: Instances, *, witnesses: bool = False) -> None:
        self._policy, self._instances, self._terms = policy, instances, terms(policy)
        self._witnesses = witnesses
        self._predicates: dict[str, Predicate] = {}
        self._rules: list[Rule] = []
        self._waiting: deque[tuple[Predicate, str]] = deque()
        self._steps = 0

    def claim(self, claim: Claim) -> Claim:
        literal = claim.literal and self._formula(claim.literal, {})
        return replace(
            claim, literal=literal, provided=tuple(self._formula(each, {}) for each in claim.provided)
        )

    def include(self, wanted: Iterable[str]) -> None:
        for name in wanted:
            self._name(name, {})

    def policy(self) -> Policy:
        policy, priorities = self._policy, list[Priority]()
        while self._waiting:
            term, index = self._waiting.popleft()
            place = self._instances.place(term.of, index)
            self._rules += [self._rule(rule, index, place) for rule in policy.rules_for(term.name)]
            priorities += self._priorities(term, index, place)
        copies: dict[str, list[str]] = {}
        for name in self._predicates:
            copies.setdefault(split(name)[0], []).append(name)
        unread = (
            replace(each, outcomes=tuple(copy for name in each.outcomes for copy in copies.get(name, ())))
            for each in policy.unread
        )
        return Policy(
            tuple(self._predicates.values()),
            tuple(self._rules),
            tuple(dict.fromkeys(priorities)),
            policy.sources,
            tuple(unread),
            policy.origin,
            quotations=policy.quotations,
        )

    def _rule(self, rule: Rule, index: str, place: Place) -> Rule:
        body = [self._formula(each, place) for condition in rule.body for each in self._with_kinds(condition)]
        return replace(
            rule,
            label=rule.label and indexed(rule.label, index),
            head=self._formula(rule.head, place),
            body=tuple(body),
            ground_from=rule,
        )

    def _with_kinds(self, condition: Condition) -> Iterator[Condition]:
        """A rule about sofas is also about furniture, which makes it the more specific of the two."""
        yield condition
        match condition:
            case Comparison(str() as name, "=", Symbol(value)) if name in self._terms:
                yield from (Comparison(name, "=", Symbol(each)) for each in self._terms[name].above(value))

    def _priorities(self, term: Predicate, index: str, place: Place) -> Iterator[Priority]:
        policy = self._policy
        for name in policy.dependencies.get(term.name, ()):
            # A strict rule can tie a predicate to one that none of its own rules reads.
            if policy.rules_for(name) and self._terms[name].of in ("", *place):
                self._name(name, place)
        if not policy.priorities:
            return
        heads = {rule.label: rule.head.predicate for rule in policy.rules if rule.label}
        for each in policy.priorities:
            sides = [heads.get(name, name) for name in (each.stronger, each.weaker)]
            if term.name in sides:
                stronger, weaker = (
                    indexed(name, split(self._name(side, place))[1])
                    for name, side in zip((each.stronger, each.weaker), sides, strict=True)
                )
                body = tuple(self._formula(condition, place) for condition in each.body)
                yield Priority(stronger, weaker, body, quotes=each.quotes)

    def _formula(self, formula: _Part, place: Place) -> _Part:
        return mapped(formula, lambda part: self._part(part, place))

    def _part(self, part: Formula, place: Place) -> Formula | None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise LimitError(f"grounding stopped at its limit of {MAX_STEPS:,} steps, with no answer")
        if isinstance(part, str):
            is_entity = part in self._terms and self._terms[part].kind is Kind.ENTITY
            return self._identifier(part, place) if is_entity else self._name(part, place)
        if isinstance(part, Literal):
            base, index = split(part.predicate)
            if pair := value_terms(self._policy).get(base):
                return Comparison(
                    self._name(indexed(pair[0], index), place), "!=" if part.negated else "=", Symbol(pair[1])
                )
            return Literal(self._name(part.predicate, place), part.negated, part.arguments)
        over = ranging(part, self._policy)
        return over and self._range(over, place)

    def _name(self, name: str, place: Place) -> str:
        base, given = split(name)
        if (term := self._terms.get(base)) is None:
            return name
        index = self._instances.whose(term.of, given) if given else self._instances.focus(term.of, place)
        if index is None:
            return self._which(term, term.of, place)
        if (name := indexed(base, index)) not in self._predicates:
            self._declare(term, index, ask=is_bound(base, self._policy))
            self._waiting.append((term, index))
        return name

    def _declare(self, term: Predicate, index: str, *, ask: bool) -> str:
        """What a record or a call should have said is asked for, and never presumed."""
        name, whose = indexed(term.name, index), self._described(term.of, index)
        if whose:
            term = replace(
                term,
                meaning=_about(term.meaning, whose),
                opposite=term.opposite and _about(term.opposite, whose),
                question=term.question and _about(term.question, whose),
            )
        self._predicates[name] = replace(
            term, name=name, ask=term.ask or ask, of="", path="", returned_by=(), in_call=False
        )
        return name

    def _described(self, entity: str, index: str) -> str:
        named = self._instances.place(entity, index).items()
        return " of ".join(
            f"{self._terms[kind].meaning} {identifier(at)}" for kind, at in named if identifier(at)
        )

    def _which(self, term: Predicate, entity: str, place: Place) -> str:
        """A stand-in that no fact settles, and whose question is which instance is meant."""
        lineage = [entity, *self._policy.lineage(entity)]
        entity = next(each for each in reversed(lineage) if self._instances.focus(each, place) is None)
        parent = self._instances.focus(self._terms[entity].of, place) or ""
        found = [identifier(each) for each in self._instances.members(entity, parent) or ()]
        offered = f": {wording.listed(found, 'or')}" if 1 < len(found) <= 12 else ""
        question = f"Which {self._terms[entity].meaning} do you mean{offered}?"
        name, kind = indexed(term.name, WHICH), _ASKABLE.get(term.kind, term.kind)
        self._predicates[name] = replace(
            term, name=name, kind=kind, ask=True, question=question, of="", path=""
        )
        return name

    def _identifier(self, entity: str, place: Place) -> Expression:
        if (index := self._instances.focus(entity, place)) is None:
            return self._which(self._terms[pointer(entity)], entity, place)
        own = self._instances.identifier(entity, index)
        return Symbol(own) if own else self._name(pointer(entity), place)

    def _range(self, over: Quantified | Total, place: Place) -> Formula:
        entity, instances = over.entity, self._instances
        if isinstance(over, Total) and over.function == "position":
            return self._position(over, place)
        parent = instances.focus(self._terms[entity].of, place)
        if parent is None or (members := instances.members(entity, parent)) is None:
            return self._unlisted(over, parent, place)
        places = [{**place, **instances.place(entity, index)} for index in members]
        if isinstance(over, Total):
            value = Quantity(1) if over.value is None else over.value
            items = ((self._formula(every(over.where), at), self._formula(value, at)) for at in places)
            within = ",".join(dict.fromkeys(filter(None, (parent, *place.values()))))
            return Tally(over.function, tuple(items), indexed(str(over), within))
        if over.quantifier == "all":
            each = (
                AtLeast(1, (*map(opposite, over.where), every(over.conditions)))
                if over.where
                else every(over.conditions)
            )
        else:
            each = every((*over.where, *over.conditions))
            each = opposite(each) if over.quantifier == "no" else each
        says = english.condition(over, self._policy.vocabulary)
        count = 1 if over.quantifier == "any" else len(places)
        return AtLeast(
            count, tuple(self._formula(each, at) for at in places), f"{says[:1].upper()}{says[1:]}."
        )

    def _position(self, over: Total, place: Place) -> Expression:
        term = summary(over, self._policy)
        if (index := self._instances.focus(over.entity, place)) is None:
            return self._which(term, over.entity, place)
        members = self._instances.members(over.entity, index.rpartition("/")[0]) or []
        return (
            Quantity(members.index(index) + 1) if index in members else self._declare(term, index, ask=True)
        )

    def _unlisted(self, over: Quantified | Total, parent: str | None, place: Place) -> Formula:
        """The formula as one fact, which the case may state outright."""
        term, entity = summary(over, self._policy), self._terms[over.entity]
        if parent is None:
            name = self._which(term, entity.of, place)
        else:
            owners = {
                each if each in place else self._terms[each].of
                for each in names([over])
                if each in self._terms
            }
            others = [
                at
                for kind, at in place.items()
                if at and kind in owners - {*self._policy.lineage(entity.name)}
            ]
            bound = is_bound(entity.name, self._policy)
            fresh = (
                indexed(term.name, index := ",".join(filter(None, (parent, *others)))) not in self._predicates
            )
            name = self._declare(replace(term, of="") if others else term, index, ask=bound)
            if (
                fresh
                and isinstance(over, Quantified)
                and (self._witnesses or self._instances.mentions(entity.name))
            ):
                self._witness(over, name, {kind: at for kind, at in place.items() if kind != entity.name})
        return Literal(name, over.quantifier == "no") if isinstance(over, Quantified) else name

    def _witness(self, over: Quantified, name: str, place: Place) -> None:
        """The one instance that the case speaks of can show an `any`, or refute an `all`."""
        refutes = over.quantifier == "all"
        body = (*over.where, *([opposite(every(over.conditions))] if refutes else over.conditions))
        self._rules.append(
            Rule("", Literal(name, refutes), tuple(self._formula(each, place) for each in body))
        )


def _duties(policy: Policy, instances: Instances) -> Iterator[str]:
    """A duty is owed to the instance that the case is about, or if it picks none, to each."""
    for name in policy.duties:
        entity = policy.vocabulary[name].of
        several = instances.focus(entity, {}) is None
        yield from (indexed(name, each) for each in instances.all(entity)) if several else [name]


def _about(sentence: str, whose: str) -> str:
    words = sentence.rstrip(".?")
    return f"{words} ({whose}){sentence[len(words) :]}"
