"""Holding a case against a policy that may have changed since the case was made."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Comparison, Literal, split
from rebut.policy.policy import Policy
from rebut.policy.terms import terms
from rebut.policy.validation import condition_problem


def misfits(program: CaseProgram, policy: Policy) -> Iterator[str]:
    """What the case says or asks that the policy has no word for, or has as another type."""
    yield from filter(None, (fact_problem(fact, policy) for fact in program.facts))
    yield from filter(None, (_claim_problem(claim, policy) for claim in program.claims))


def fitted(program: CaseProgram, policy: Policy) -> CaseProgram:
    """The case under `policy`, as a reader would have left it: without the parts that do not fit."""
    facts = tuple(fact for fact in program.facts if not fact_problem(fact, policy))
    claims = tuple(
        replace(claim, literal=None, provided=()) if _claim_problem(claim, policy) else claim
        for claim in program.claims
    )
    return replace(program, policy=policy, facts=facts, claims=claims)


def fact_problem(fact: Fact, policy: Policy) -> str | None:
    if fact.value is None and (fact.predicate in terms(policy) or split(fact.predicate)[0] in terms(policy)):
        return None
    if isinstance(fact.value, bool | None):
        return condition_problem(Literal(fact.predicate), policy)
    items = fact.value if isinstance(fact.value, tuple) else (fact.value,)
    stated = [Comparison(fact.predicate, "=", item) for item in items or (fact.predicate,)]
    return next(filter(None, (condition_problem(each, policy) for each in stated)), None)


def _claim_problem(claim: Claim, policy: Policy) -> str | None:
    asked = (*filter(None, [claim.literal]), *claim.provided)
    return next(filter(None, (condition_problem(each, policy) for each in asked)), None)
