"""What must hold of any policy, tried on random ones with circles, amounts, switches and priorities."""

import itertools
import random
from dataclasses import replace

import pytest

from rebut.checking.verdicts import decide
from rebut.errors import ProgramError
from rebut.policy.case import CaseProgram, Fact
from tests.checking.cases import program

DECLARATIONS = """
outcome p: "P."
outcome q: "Q."
condition r: "R."
switch off: "Off."
amount fee: "The fee is ___."
number n: "N is ___."
condition a: "A."
condition b: "B."
condition c: "C."
"""
HEADS = ["p", "p", "~p", "q", "~q", "r", "~r", "off", "fee = 1", "fee = 2", "fee = n + 1"]
PLAIN = ["a", "b", "c", "~a", "n > 1", "n <= 2", "at least 1 of (b, c)"]
DERIVED = ["q", "~q", "r", "not r", "not off", "fee > 1", "p", "at least 2 of (a, q, not off)"]
CLAIMS = ["p", "~p", "fee = 2", "fee != 2"]
SEEDS = [range(100), pytest.param(range(100, 2000), marks=pytest.mark.full)]


def random_programs(seeds, **settings):
    for seed in seeds:
        rolls = random.Random(seed)
        lines = [DECLARATIONS]
        for number in range(rolls.randint(2, 7)):
            body = ", ".join(rolls.sample(PLAIN * 2 + DERIVED, rolls.randint(0, 2)))
            arrow = "<-" if body and "not" not in body and rolls.random() < 0.15 else "-<"
            lines.append(f"r{number}: {rolls.choice(HEADS)} {arrow} {body}.")
            lines += ["  @relation exception"] * (rolls.random() < 0.3)
            lines.append(f"  @weight {rolls.choice([0.3, 0.6, 0.9])}")
        lines += rolls.choices(["", "prefer r0 over r1.", "prefer r1 over r0 if c.", "prefer p over q."])
        facts = {name: rolls.choice([True, True, False, None]) for name in "abc"}
        try:
            yield (
                seed,
                program("\n".join(lines), CLAIMS, settings=settings, n=rolls.choice([1, 2, None]), **facts),
            )
        except ProgramError:
            continue


@pytest.mark.parametrize("seeds", SEEDS)
def test_opposite_claims_and_probabilities_agree_with_the_verdict(seeds):
    verdicts = set()
    for seed, case in random_programs(seeds):
        decision = decide(case)
        for claim, opposite in (decision.claims[:2], decision.claims[2:]):
            assert "confirmed" not in {claim.verdict} & {opposite.verdict}, seed
        for claim in decision.claims:
            verdicts.add(claim.reason or claim.verdict)
            assert claim.verdict != "confirmed" or claim.defeat_probability < 0.5, seed
            assert claim.verdict != "defeated" or claim.defeat_probability > 0.5, seed
            assert claim.reason != "missing_fact" or claim.questions, seed
            assert claim.verdict == "undecided" or claim.tree.children, seed
        assert decide(CaseProgram.parse(case.to_text())) == decision, seed
    assert verdicts >= {"confirmed", "defeated", "conflict", "missing_fact", "not_covered"}


@pytest.mark.parametrize("seeds", SEEDS)
def test_the_order_of_rules_does_not_matter(seeds):
    for seed, case in random_programs(seeds):
        turned = replace(case, policy=replace(case.policy, rules=case.policy.rules[::-1]))
        one, other = ([each.verdict for each in decide(each).claims] for each in (case, turned))
        assert one == other, seed


@pytest.mark.parametrize("seeds", SEEDS)
def test_with_nothing_assumed_no_further_fact_reverses_a_verdict(seeds):
    for seed, case in random_programs(seeds, assume="none"):
        case = replace(case, claims=case.claims[:1])
        (before,) = decide(case).claims
        if before.verdict == "undecided" or before.assumed:
            continue
        unknown = sorted(set("abc") - {fact.predicate for fact in case.facts})
        for values in itertools.product((True, False), repeat=len(unknown)):
            after = decide(replace(case, facts=(*case.facts, *map(Fact, unknown, values))))
            assert after.verdict in (before.verdict, "undecided"), seed
