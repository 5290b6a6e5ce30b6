"""Several readings as one: what they disagree on is unclear."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut.policy.case import Claim, Fact
from rebut.policy.computing import compare
from rebut.policy.formulas import Literal, Value, parts
from rebut.policy.policy import Policy
from rebut.readers.reader import Reading


def agreed(readings: Sequence[Reading], policy: Policy) -> Reading:
    facts = [{fact.predicate: fact for fact in reading.facts} for reading in readings]
    names = dict.fromkeys(name for each in facts for name in each)
    extras = [reading.extra for reading in readings if reading.extra]
    terms = {term.name: term for extra in extras for term in extra.predicates}
    rules = {rule.label: rule for extra in extras for rule in extra.rules}
    return Reading(
        facts=tuple(fact for name in names if (fact := _fact([each.get(name) for each in facts], policy))),
        claims=_claims(readings),
        skipped=readings[0].skipped,
        abstained=all(reading.abstained for reading in readings),
        aside=tuple(name for name in readings[0].aside if all(name in each.aside for each in readings)),
        extra=Policy(tuple(terms.values()), tuple(rules.values())) if extras else None,
    )


def _fact(versions: Sequence[Fact | None], policy: Policy) -> Fact | None:
    given = [fact for fact in versions if fact]
    alike = all(_same(fact.value, given[0].value) for fact in given)
    if alike and len(given) == len(versions):
        return replace(given[0], hedged=any(fact.hedged for fact in given))
    if alike and given[0].value is False and _only_excepts(given[0].predicate, policy):
        return None  # "no" and silence come to the same thing
    return replace(given[0], value=None, hedged=False)


def _same(one: object, other: object) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return compare(one, other) == 0 if isinstance(one, Value) and isinstance(other, Value) else one == other


def _only_excepts(name: str, policy: Policy) -> bool:
    rules = [rule for rule in policy.rules if name in rule.reads]
    denied = Literal(name, negated=True) in parts(each for rule in rules for each in rule.body)
    return not denied and not policy.rules_for(name) and all(rule.is_exception for rule in rules)


def _claims(readings: Sequence[Reading]) -> tuple[Claim, ...]:
    """The first reading's claims, and any that only another one found."""

    def sense(claim: Claim) -> object:
        return claim.literal, claim.modality, frozenset(claim.provided), frozenset(claim.given), claim.unclear

    common = set.intersection(*({sense(claim) for claim in reading.claims} for reading in readings))
    kept = [replace(c, unclear=c.unclear or sense(c) not in common) for c in readings[0].claims]
    for claim in (claim for reading in readings[1:] for claim in reading.claims):
        doubted = any(c.unclear and c.span[0] < claim.span[1] and claim.span[0] < c.span[1] for c in kept)
        if sense(claim) not in common and not doubted:
            kept.append(replace(claim, unclear=True))
    return tuple(sorted(kept, key=lambda claim: claim.span))
