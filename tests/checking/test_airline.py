"""A real fee schedule: totals from the policy file equal totals worked out from the airline's own tables."""

import random
import re
from pathlib import Path

import pytest

import rebut
from rebut.policy.policy import Policy
from tests.checking.cases import judge, outcome

POLICY = Path(__file__).parent / "samples" / "airline-domestic.delp"


@pytest.fixture(scope="module")
def prices(shared):
    """The domestic row of each table, in the order of the text."""
    text = (shared / "data/rulearena/airline/reference_rules.txt").read_text("utf-8")
    rows = re.findall(r"^\| (?:(?:Within and b|B)etween U\.S\.|All Regions).*", text, re.M)
    return [[int(price) for price in re.findall(r"\$(\d+)", row)] for row in rows]


def expected(prices, weights, sizes, premium):
    cabin = 2 if premium else 1
    ordinal, heavy, large = prices[:4], prices[4:7], prices[7]
    total = 0
    for place, (weight, size) in enumerate(zip(weights, sizes, strict=True)):
        overweight = [0, *(row[cabin] for row in heavy)][sum(weight > limit for limit in (50, 53, 70))]
        oversize = [0, *large][sum(size > limit for limit in (62, 65))]
        total += ordinal[min(place, 3)][cabin] + max(overweight, oversize)
    return total


def test_totals_match_the_airlines_tables(prices):
    policy, rolls = Policy.load(POLICY), random.Random(0)
    for _ in range(30):
        count, premium = rolls.randint(1, 5), rolls.random() < 0.3
        weights = rolls.choices([20, 50, 51, 53, 54, 70, 71, 100], k=count)
        sizes = rolls.choices([40, 62, 63, 65, 66, 115], k=count)
        total = expected(prices, weights, sizes, premium)
        facts = {"weight": weights, "size": sizes, "premium": premium}
        assert outcome(policy, f"total = ${total}", **facts) == "confirmed"
        wrong = judge(policy, f"total = ${total + 5}", **facts)
        assert (wrong.verdict, wrong.instead) == ("defeated", f"The checked bags cost ${total:,} in all.")


def test_a_bag_past_the_tables_is_not_taken_to_be_free():
    assert outcome(Policy.load(POLICY), "total = $85", weight=[20, 120], size=[40, 40]) == "not_covered"


def test_sizes_that_the_case_does_not_give_are_asked_for():
    found = judge(Policy.load(POLICY), "total = $85", weight=[20, 30])
    assert found.questions == ("A checked bag's length, width and height add up to how many inches?",)


@pytest.fixture(scope="module")
def checker():
    return rebut.Checker(POLICY, flips=False)


@pytest.mark.parametrize(
    ("answer", "instead"),
    [
        ("Your bags cost $85 in all.", ["The checked bags cost $185 in all."]),
        ("The total fees come to $85.", ["The checked bags cost $185 in all."]),
        ("Your two bags cost $185.", [None]),
        ("The fees for checking the bags come to $85.", [None]),
        ("The 55 lb bag has an overweight fee of $30.", ["A bag's overweight fee is $100."]),
        ("The bag fees are $85, plus a $100 overweight fee, so $185 in total.", [None] * 3),
    ],
)
def test_a_sum_is_about_the_whole_unless_it_names_a_part(checker, answer, instead):
    facts = {"weight": [48, 55], "size": [60, 60]}
    report = checker.check(case="How much will my bags cost?", answer=answer, facts=facts)
    assert [each.instead for each in report.claims] == instead
    assert report.verdict == ("defeated" if any(instead) else "confirmed")


@pytest.mark.parametrize(
    ("case", "weights", "sizes"),
    [
        (
            "I'm checking two bags. One weighs 48 lb and the other 55 lb. Each is 60 inches.",
            [48, 55],
            [60] * 2,
        ),
        ("I have a bag to check that is 24 x 18 x 12 inches and 48 lb… sorry, 55", [55], [54]),
        (
            "My checked bags:\n1. A box: 44 x 22 x 20 inches, 69 lbs\n2. A case: 34 x 18 x 12 inches, 51 lbs",
            [69, 51],
            [86, 64],
        ),
    ],
)
def test_the_local_reader_finds_each_bag(checker, prices, case, weights, sizes):
    total = expected(prices, weights, sizes, premium=False)
    report = checker.check(case=case, answer="Your bags cost $5 in all.")
    assert report.claims[0].instead == f"The checked bags cost ${total} in all."
