"""Seeded cases for the policies of the first release, and a digest of what was decided in each."""

import hashlib
import json
import random
from datetime import date, timedelta
from pathlib import Path

from rebut.checking.report import plain
from rebut.checking.verdicts import decide
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Assignment, Comparison, Literal, names, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind

ROOT = Path(__file__).parents[2]
FROZEN = Path(__file__).with_name("frozen.json")
CASES_EACH = 30
#: Fields that reports have gained since. They are left out of the digest.
ADDED = {"sentence", "unmatched"}


def programs(path):
    policy, chance = Policy.load(ROOT / path), random.Random(path)
    formulas = [each for rule in policy.rules for each in parts((rule.head, *rule.body))]
    claims = [Literal(each.name) for each in policy.predicates if each.kind is Kind.OUTCOME]
    claims += [~each for each in claims]
    for head in (each for each in formulas if isinstance(each, Assignment)):
        unit = policy.vocabulary[head.predicate].unit
        if policy.vocabulary[head.predicate].kind is Kind.AMOUNT:
            value = head.value if isinstance(head.value, Quantity) else Quantity(40, unit)
            claims.append(Comparison(head.predicate, "=", value))
    for _ in range(CASES_EACH):
        share = chance.choice([0.4, 0.8, 1])
        inputs = [each for each in policy.predicates if each.kind in (Kind.CONDITION, Kind.NUMBER, Kind.DATE)]
        stated = [e for e in inputs if chance.random() < (0.1 if policy.rules_for(e.name) else share)]
        facts = tuple(Fact(each.name, _value(each, formulas, chance)) for each in stated)
        claim = chance.choice(claims)
        assume = chance.choice(["exceptions", "exceptions", "none"])
        yield CaseProgram(policy, facts, (Claim(str(claim), (0, 0), claim),), assume=assume)


def _value(predicate, formulas, chance):
    if predicate.kind is Kind.CONDITION:
        return chance.choice([True, True, True, False, False, False, None])
    if predicate.kind is Kind.DATE:
        return date(2026, 3, 1) + timedelta(days=chance.randrange(60))
    tests = (e for e in formulas if isinstance(e, Comparison) and predicate.name in names([e]))
    marks = [e for e in parts(tests) if isinstance(e, Quantity) and e.fits(predicate.unit) and e.magnitude]
    mark = chance.choice(marks or [Quantity(5, predicate.unit)])
    return Quantity(max(mark.magnitude + chance.choice([-1, 0, 1]), 1), mark.unit)


def result(program):
    """The verdict or reason, and a digest of the whole decision with its trees and flips."""
    decision = decide(program, flips=True)
    text = json.dumps(_as_released(plain(decision)), sort_keys=True)
    return f"{decision.reason or decision.verdict} {hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _as_released(value):
    if isinstance(value, dict):
        return {name: _as_released(each) for name, each in value.items() if name not in ADDED}
    return [*map(_as_released, value)] if isinstance(value, list) else value
