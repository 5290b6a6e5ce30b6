"""A real fee schedule: totals from the policy file equal totals worked out from the airline's own tables."""

import random
import re
from pathlib import Path

import pytest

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
