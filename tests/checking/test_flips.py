import itertools
import random
from dataclasses import replace

import pytest

from rebut.checking.known import known_facts
from rebut.checking.verdicts import decide
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.rulings import rule_on
from tests.checking.cases import BAGS, LAPTOPS, REFUNDS, judge, program

CONDITIONS = "abcde"
NUMBERS = [0, 9, 10, 11, 19, 20, 21]


def random_program(seed):
    """Routes, exceptions, switches, priorities and limits, with some facts left unknown."""
    rolls = random.Random(seed)
    lines = ['outcome p: "P."', 'outcome q: "Q."', 'switch off: "Off."', 'number n: "N is ___."']
    lines += [f'condition {name}: "{name}."' + "\n  @ask" * (rolls.random() < 0.1) for name in CONDITIONS]
    plain = [*CONDITIONS, "~a", "~b", "not c", "n <= 10", "n > 10", "n >= 20", "at least 2 of (b, d, e)"]
    heads = ["p", *rolls.choices(["p", "~p", "~p", "q", "~q", "off"], k=rolls.randint(2, 5))]
    for number, head in enumerate(heads):
        pool = plain + ["q", "~q", "not off", "not off"] * head.endswith("p")
        lines.append(f"r{number}: {head} -< {', '.join(rolls.sample(pool, rolls.randint(1, 2)))}.")
        lines += ["  @relation exception"] * (rolls.random() < (0.15 if head in "pq" else 0.7))
    if rolls.random() < 0.5:
        lines.append(f"prefer r0 over r{rolls.randrange(1, len(heads))}{rolls.choice(['', ' if e'])}.")
    facts = {name: rolls.choice([True, True, False, False, None]) for name in CONDITIONS}
    settings = {"assume": rolls.choice(["exceptions", "exceptions", "none"])}
    return program("\n".join(lines), "p", settings=settings, n=rolls.choice([*NUMBERS, None]), **facts)


def verdict_after(case, changes):
    changed = replace(case, facts=(*case.facts, *known_facts(case.policy, changes)))
    return rule_on(case.claims[0], Evaluation(changed)).verdict


def changes_of(size):
    for names in itertools.combinations([*CONDITIONS, "n"], size):
        for values in itertools.product(*(NUMBERS if name == "n" else (True, False) for name in names)):
            yield dict(zip(names, values, strict=True))


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, 1000), marks=pytest.mark.full)])
def test_each_suggestion_flips_the_verdict_and_no_smaller_change_does(seeds):
    sizes = set()
    for seed in seeds:
        case = random_program(seed)
        (claim,) = decide(case, flips=True).claims
        wanted = "defeated" if claim.verdict == "confirmed" else "confirmed"
        for flip in claim.flips:
            assert verdict_after(case, flip.facts) == flip.verdict == wanted, seed
        (size,) = {len(flip.facts) for flip in claim.flips} or {3}
        sizes.add(size)
        smaller = (changes for count in range(1, size) for changes in changes_of(count))
        assert not [changes for changes in smaller if verdict_after(case, changes) == wanted], seed
    assert sizes >= {1, 2}


def texts(*arguments, **record):
    return [flip.text for flip in judge(*arguments, flips=True, **record).flips]


def test_flips_are_in_the_policys_english():
    assert texts(LAPTOPS, "borrow", member=True, fine=True) == ["You owe no fine.", "You are staff."]


def test_a_number_is_given_as_the_stretch_that_flips_the_verdict():
    (flip,) = judge(REFUNDS, "refund", days=45, flips=True).flips
    assert flip.text == "The item is returned at most 30 days after delivery."
    assert flip.facts == {"days": "30 days"}
    assert texts(BAGS, "surcharge = $100", weight=80) == ["A bag weighs more than 50 lb and at most 70 lb."]


def test_two_changes_are_given_where_one_will_not_do():
    flips = judge(REFUNDS, "refund", days=45, sale=True, flips=True).flips
    assert [flip.facts for flip in flips] == [
        {"days": "30 days", "sale": False},
        {"days": "30 days", "faulty": True},
    ]


def test_dates_and_arithmetic_are_solved_for():
    policy = """
    outcome refund: "Refund."
    date sent: "It was sent on ___."
    date today: "Today is ___."
    amount cost: "It costs ___."
    number nights: "You stay ___ nights."
    refund -< today <= sent + 30 days.
    cost = $20 * nights + $5.
    """
    late = texts(policy, "refund", sent="2026-01-01", today="2026-03-01")
    assert late == ["It was sent on or after 2026-01-30."]
    assert texts(policy, "cost = $65", nights=5) == ["You stay 3 nights."]


def test_each_argument_says_how_far_it_moves_the_strength():
    claim = judge(LAPTOPS, "borrow", member=True, staff=True)
    assert [(each.rule, each.role, each.weight) for each in claim.arguments] == [
        ("r1", "supports", 0.78),
        ("r3", "supports", 0.73),
    ]
    alone = judge(LAPTOPS, "borrow", member=True)
    assert claim.arguments[1].effect == pytest.approx(alone.defeat_probability - claim.defeat_probability)
    assert judge(LAPTOPS, "borrow", member=True, fine=True).arguments[0].effect == pytest.approx(-0.29)
