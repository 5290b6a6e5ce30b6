"""Claims about another time or a changed case, which are judged on the facts that they suppose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut.errors import InputError
from rebut.policy.bounds import Bound
from rebut.policy.case import Claim, Fact
from rebut.policy.formulas import Comparison, Literal, names, split
from rebut.policy.policy import Policy


def supposing(claim: Claim, changes: Sequence[Literal | Comparison], policy: Policy) -> Claim:
    """Each change replaces the case's own fact. One that gives only a bound leaves the value unknown."""
    if not changes or claim.literal is None:
        return claim
    if _bases(changes) & _bases([claim.literal]):
        raise InputError("a claim cannot suppose the very term that it states")
    given, unclear = {}, claim.unclear
    for change in changes:
        bound = Bound.of(change)
        if isinstance(change, Literal):
            given[change.predicate] = Fact(change.predicate, not change.negated)
        elif bound is None:
            raise InputError(f"`{change}` must compare one term with a value")
        elif bound.operator == "=":
            given[bound.name] = Fact(bound.name, bound.value)
        else:
            given[bound.name] = Fact(bound.name, None)
            # Rules would work the value out again, from the facts as they are now.
            unclear = unclear or bool(policy.rules_for(split(bound.name)[0]))
    provided = tuple(dict.fromkeys((*claim.provided, *changes)))
    return replace(claim, given=tuple(given.values()), provided=provided, unclear=unclear)


def without_stale_facts(claim: Claim, facts: Sequence[Fact], policy: Policy) -> Claim:
    """The case's word that a bag is heavy says nothing of a bag with another weight."""
    changed = {split(each.predicate)[0] for each in claim.given}
    stale = (
        Fact(each.predicate, None)
        for each in facts
        if (name := split(each.predicate)[0]) not in changed and not changed.isdisjoint(policy.reach(name))
    )
    return replace(claim, given=(*claim.given, *stale)) if changed else claim


def _bases(conditions: Sequence[Literal | Comparison]) -> set[str]:
    return {split(name)[0] for name in names(conditions)}
