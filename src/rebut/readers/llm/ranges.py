"""A vague quantity ("last week") is a fact only where every value in its range gives the same result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rebut.policy.case import Claim, Fact
from rebut.policy.computing import compare, compute, holds
from rebut.policy.formulas import Assignment, Comparison, Expression, Formula, Value, names, parts, split
from rebut.policy.policy import Policy
from rebut.policy.records import Kind
from rebut.readers.llm.facts import Stated


def settled(
    stated: Iterable[Stated], policy: Policy, claims: Sequence[Claim], aside: Sequence[str]
) -> list[Fact]:
    """The facts, less those whose range spans a limit or feeds a sum. Those are asked for instead."""
    formulas: list[Formula] = [each for claim in claims for each in (claim.literal, *claim.provided) if each]
    bearing = policy.reach(*(split(name)[0] for name in names(formulas)))
    # Duties are decided whether or not the answer speaks of them.
    bearing += policy.reach(*(name for name in policy.duties if name not in aside))
    formulas += [
        each for name in bearing for rule in policy.rules_for(name) for each in (rule.head, *rule.body)
    ]
    formulas += [condition for priority in policy.priorities for condition in priority.body]
    uses = [each for each in parts(formulas) if isinstance(each, Comparison | Assignment)]
    return [
        each.fact
        for each in stated
        if each.up_to is None or all(_is_indifferent(use, each.fact, each.up_to, policy) for use in uses)
    ]


def _is_indifferent(use: Comparison | Assignment, fact: Fact, most: Value, policy: Policy) -> bool:
    name, least = fact.predicate, fact.value
    name = name if name in names([use]) else split(name)[0]
    if name not in names([use]):
        return True
    if isinstance(use, Assignment) or name not in (use.left, use.right) or not isinstance(least, Value):
        return False
    for limit in _limits(use.right if use.left == name else use.left, policy):
        if limit is None:
            return False
        test = (
            Comparison(name, use.operator, limit)
            if use.left == name
            else Comparison(limit, use.operator, name)
        )
        within = use.operator in ("=", "!=") and compare(least, limit) != compare(most, limit)
        if within or holds(test, {name: least}) != holds(test, {name: most}):
            return False
    return True


def _limits(expression: Expression, policy: Policy) -> list[Value | None]:
    """Every value that the expression can take, with None for one that depends on the case."""
    if expression in policy.vocabulary and policy.vocabulary[str(expression)].kind is Kind.AMOUNT:
        heads = (rule.head for rule in policy.rules_for(str(expression)))
        return [compute(head.value) for head in heads if isinstance(head, Assignment)]
    return [compute(expression)]
