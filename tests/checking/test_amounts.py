import pytest

from rebut.checking.trees import walk
from rebut.errors import ProgramError
from tests.checking.cases import BAGS, judge, outcome

FEES = """
amount fee: "The fee is ___."
  @unit GBP
outcome voucher: "You get a voucher."
condition adult: "You are an adult."
condition child: "You are a child."
condition weekend: "It is the weekend."
number price: "The price is ___."
  @unit GBP
fee = £10 -< adult.
fee = £5 -< child.
voucher -< fee > £8.
"""


@pytest.mark.parametrize(
    ("weight", "verdict"),
    [("23 kg", "confirmed"), ("23.1 kg", "defeated"), ("23,500 g", "defeated"), ("50 lb", "confirmed")],
)
def test_units_are_converted_exactly(weight, verdict):
    policy = 'outcome free: "Free."\nnumber weight: "It weighs ___."\n  @unit kg\nfree -< weight <= 23 kg.'
    assert outcome(policy, "free", weight=weight) == verdict


def test_a_wrong_amount_is_defeated_and_the_right_one_given():
    found = judge(FEES, "fee = £12", adult=True)
    assert (found.verdict, found.instead) == ("defeated", "The fee is £10.")
    assert found.defeat_probability > 0.5
    assert (
        outcome(FEES, "fee = 1000 pence", adult=True) == outcome(FEES, "fee < £11", adult=True) == "confirmed"
    )


@pytest.mark.parametrize("assume", ["exceptions", "none"])
def test_another_row_of_a_table_does_not_hold_up_the_verdict(assume):
    found = judge(FEES, "fee = £10", adult=True, settings={"assume": assume})
    assert (found.verdict, found.assumed) == ("confirmed", ())


def test_a_narrower_rule_is_asked_about_and_then_wins():
    policy = FEES + "fee = £15 -< adult, weekend."
    assert judge(policy, "fee = £10", adult=True).questions == ("Is it true that it is the weekend?",)
    assert outcome(policy, "fee = £15", adult=True, weekend=True) == "confirmed"


def test_an_exception_that_applies_is_not_presumed_away_for_want_of_its_amount():
    policy = FEES + "fee = 5% * price -< weekend.\n  @relation exception"
    assert outcome(policy, "fee = £10", adult=True) == "confirmed"
    assert judge(policy, "fee = £10", adult=True, weekend=True).questions == ("The price is how much?",)
    found = judge(policy, "fee = £10", adult=True, weekend=True, price=100)
    assert "5% × £100 = £5" in [node.text for node in walk(found.tree)]


def test_rival_amounts_conflict_and_so_does_what_rests_on_them():
    assert {outcome(FEES, each, adult=True, child=True) for each in ("fee = £10", "voucher", "~voucher")} == {
        "conflict"
    }
    assert (
        outcome(FEES + "fee = 1000 pence -< weekend.", "fee = £10", adult=True, weekend=True) == "confirmed"
    )


def test_an_amount_whose_routes_all_fail_is_defeated():
    assert outcome(FEES, "fee = £10", adult=False) == "defeated"
    assert outcome(FEES, "fee = £5", adult=False) == "missing_fact"
    assert outcome(FEES, "fee = £0", adult=False, child=False) == "not_covered"


def test_an_amount_that_only_the_reasoner_can_settle_has_its_value():
    policy = "fee = 10 -< bird(tina). bird(X) <- hen(X). hen(tina)."
    assert [outcome(policy, each) for each in ("fee = 10", "fee = 12")] == ["confirmed", "defeated"]


def test_an_amount_that_rests_on_a_paradox_is_a_conflict():
    assert {outcome("fee = 2 -< r. r -< not r.", each) for each in ("fee = 2", "fee = 3")} == {"conflict"}


def test_the_tighter_threshold_is_the_more_specific():
    assert outcome(BAGS, "surcharge = $200", weight=75) == "confirmed"


def test_a_total_applies_the_rules_to_each_item_and_shows_the_arithmetic():
    found = judge(BAGS, "total = $300", weight=[40, 55, 75])
    assert (found.verdict, found.instead) == ("defeated", "The bags cost $420 in all.")
    texts = [node.text for node in walk(found.tree)]
    assert "$40 × count(40 lb, 55 lb, 75 lb) + sum($100, $200) = $420" in texts
    assert "55 lb is more than 50 lb" in texts


@pytest.mark.parametrize(
    ("weights", "total"), [([], 0), (40, 40), ([55], 140), ([55, 55], 280), ([10, 20], 80)]
)
def test_totals_of_any_number_of_items(weights, total):
    assert outcome(BAGS, f"total = ${total}", weight=weights) == "confirmed"


def test_the_least_and_the_greatest_item():
    assert outcome(BAGS, "max(weight) - min(weight) = 35 lb", weight=[40, 55, 75]) == "confirmed"


def test_a_rule_about_one_item_needs_several_to_agree():
    assert outcome(BAGS, "weight > 50 lb", weight=[55, 60]) == "confirmed"
    assert outcome(BAGS, "surcharge = $100", weight=[40, 55]) == "unclear"
    assert outcome(BAGS, "total = $40") == "missing_fact"


def test_dividing_by_zero_is_an_error_unless_the_rule_guards_against_it():
    policy = 'amount share: "Each pays ___."\nnumber people: "___ people."\nshare = 100 / people -< {}.'
    with pytest.raises(ProgramError, match="`100 / people` divides by zero in this case"):
        judge(policy.format(""), "share = 1", people=0)
    assert outcome(policy.format("people > 0"), "share = 1", people=0) == "defeated"


def test_a_cap_in_a_summed_rule_applies_to_each_item():
    policy = """
amount paid: "We pay ___ in all."
  @unit GBP
amount covered: "We pay ___ for an item."
  @unit GBP
number worth: "An item is worth ___."
  @unit GBP
covered = min(worth, £200) -< .
paid = min(sum(covered), £500) -< .
"""
    assert outcome(policy, "paid = £350", worth=[150, 320]) == "confirmed"
    found = judge(policy, "paid = £550", worth=[150, 320, 900])
    assert found.instead == "We pay £500 in all."
    assert sum(node.kind == "fact" for node in walk(found.tree)) == 3
