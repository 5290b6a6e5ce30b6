"""A policy as a reader of words takes it: with only yes/no predicates, numbers and dates.

Each value of a choice is a condition of its own, named like `cabin is economy`. An entity's predicates
speak of the one instance that the case is about. `sum(fee)` ranges over the values that the reader lists.
The reader's facts and claims use these names, and grounding works out whose they are.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rebut.deciding.ground import Grounder
from rebut.deciding.instances import Instances
from rebut.policy.case import Fact
from rebut.policy.formulas import (
    Aggregate,
    Assignment,
    AtLeast,
    Comparison,
    Formula,
    Literal,
    Symbol,
    Total,
    names,
    parts,
    written,
)
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Predicate, Rule
from rebut.policy.rewriting import mapped
from rebut.policy.terms import ranges, terms, value_name
from rebut.policy.wording import sentence


def plain_policy(policy: Policy) -> Policy:
    if not policy.needs_grounding:
        return policy
    if "plain" not in policy.memo:
        policy.memo["plain"] = _Plain(policy).policy()
    found: Policy = policy.memo["plain"]
    return found


def itemised(policy: Policy, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
    """A lone weight is that of the only bag, where rules total over bags and the case counts no more."""
    if not policy.needs_grounding:
        return facts
    stated = {each.predicate: each.value for each in facts}
    totalled = {each.entity for each in ranges(policy) if isinstance(each, Total) and each.value is not None}
    single = {each for each in totalled if stated.get(str(Total("count", each)), Quantity(1)) == Quantity(1)}
    single -= stated.keys()
    known = policy.vocabulary
    return tuple(
        replace(each, value=(each.value,))
        if isinstance(each.value, Quantity) and each.predicate in known and known[each.predicate].of in single
        else each
        for each in facts
    )


def _exclusions(choice: Predicate, tested: set[str]) -> Iterator[Rule]:
    """A reader reads only what rules depend on, but "a flexible fare" also says that it is no saver fare."""
    values = {value: value_name(choice.name, value) for value in choice.option}
    for value, name in values.items():
        related = {*choice.families[value], *choice.above(value)}
        rivals = [Literal(own) for other, own in values.items() if other not in related and own not in tested]
        if name in tested and rivals:
            yield Rule("", ~Literal(name), (AtLeast(1, tuple(rivals)),))


class _Plain:
    def __init__(self, policy: Policy) -> None:
        self._written, self._terms = policy, terms(policy)
        self._totals = {str(e): e for e in ranges(policy) if isinstance(e, Total) and e.value is not None}
        self._added: dict[str, Predicate] = {}

    def policy(self) -> Policy:
        grounder = Grounder(self._written, Instances(self._written, ()), witnesses=True)
        grounder.include(each.name for each in self._written.predicates if each.kind is not Kind.ENTITY)
        ground = grounder.policy()
        rules = tuple(map(self._rule, ground.rules))
        priorities = (
            replace(e, body=tuple(mapped(c, self._part) for c in e.body)) for e in ground.priorities
        )
        ground = replace(ground, rules=rules, priorities=tuple(priorities))
        predicates = []
        for each in ground.predicates:
            if each.kind is Kind.CHOICE:
                predicates += [
                    replace(self._terms[value_name(each.name, value)], of="") for value in each.option
                ]
            elif not each.kind.is_symbolic and each.name not in self._totals:
                predicates.append(each)
        choices = (each for each in ground.predicates if each.kind is Kind.CHOICE)
        tested = {name for rule in rules for name in rule.reads}
        rules += tuple(rule for choice in choices for rule in _exclusions(choice, tested))
        return replace(ground, predicates=(*predicates, *self._added.values()), rules=rules)

    def _rule(self, rule: Rule) -> Rule:
        head = rule.head
        if isinstance(head, Assignment) and self._terms[head.predicate].kind.is_symbolic:
            found = self._part(Comparison(head.predicate, "=", head.value))
            head = found if isinstance(found, Literal) else head
        return replace(
            rule, head=mapped(head, self._part), body=tuple(mapped(c, self._part) for c in rule.body)
        )

    def _part(self, part: Formula) -> Formula | None:
        if isinstance(part, str) and (total := self._totals.get(part)) and total.value is not None:
            inside = [e for e in parts([total.value]) if isinstance(e, Total)]
            return Aggregate(total.function, (names([total.value])[-1] if inside else total.value,))
        if not isinstance(part, Comparison) or not isinstance(part.left, str) or part.left not in self._terms:
            return None
        term = self._terms[part.left]
        if term.kind is Kind.CHOICE and isinstance(part.right, Symbol):
            return Literal(value_name(term.name, part.right.text), part.operator == "!=")
        if not term.kind.is_symbolic:
            return None
        # Only records settle whether two texts are the same, and a reader is never asked about a switch.
        same = Comparison(part.left, "=", part.right)
        name = f"{term.name} = {written(part.right)}"
        self._added[name] = Predicate(name, sentence(same, self._terms), Kind.SWITCH)
        return Literal(name, part.operator == "!=")
