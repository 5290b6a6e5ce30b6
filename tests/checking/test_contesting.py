import pytest

import rebut
from rebut.checking.verdicts import replay
from tests.checking.cases import LAPTOPS, REFUNDS, FormalReader


@pytest.fixture
def defeated():
    return rebut.check(LAPTOPS, case="member; fine", answer="borrow", reader=FormalReader())


@pytest.mark.parametrize(
    ("change", "verdict", "recorded"),
    [
        ({"facts": {"fine": False}}, "confirmed", "set fine: You owe no fine."),
        ({"retract": "fine"}, "confirmed", "retracted fine"),
        ({"prefer": [("r1", "r2")]}, "confirmed", "preferred r1 over r2"),
        ({"remove": "r2"}, "confirmed", "removed r2: ~borrow -< fine."),
        ({"add": "staff -< member."}, "confirmed", "added staff -< member."),
        ({"weights": {"r2": 0.2}}, "defeated", "weight of r2: 0.58 to 0.2"),
        ({"assume": "none"}, "undecided", "assume: exceptions to none"),
    ],
)
def test_each_change_is_recorded_beside_the_earlier_verdict(defeated, change, verdict, recorded):
    contested = rebut.contest(defeated, **change)
    (before,) = contested.contests
    assert (before.verdict, contested.verdict, before.changes) == ("defeated", verdict, (recorded,))
    assert replay(contested) == contested


def test_a_weight_moves_the_probability(defeated):
    assert rebut.contest(defeated, weights={"r2": 0.2}).defeat_probability == pytest.approx(0.6)


def test_a_contested_report_can_be_saved_and_contested_again(defeated, tmp_path):
    rebut.contest(defeated.to_dict(), facts={"staff": True}).save(tmp_path / "report.json")
    again = rebut.contest(str(tmp_path / "report.json"), unprefer=[("r3", "r2")])
    assert [each.verdict for each in (*again.contests, again)] == ["defeated", "confirmed", "defeated"]


def test_with_no_change_it_is_a_replay(defeated):
    assert rebut.contest(defeated) == defeated


def test_each_suggested_flip_can_be_applied():
    report = rebut.check(REFUNDS, case="days = 45 days; sale", answer="refund", reader=FormalReader())
    assert [rebut.contest(report, facts=flip.facts).verdict for flip in report.claims[0].flips] == [
        "confirmed"
    ] * 2


def test_an_argument_can_be_added_against_a_rule_that_a_reader_made_strict():
    report = rebut.check('reader "local"\np <- a.', case="a", answer="p", reader=FormalReader())
    contested = rebut.contest(report, add="~p -< a, b.", facts={"b": True})
    assert contested.verdict == "defeated"
    assert rebut.contest(contested, remove="~p -< a, b").verdict == "confirmed"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"facts": {"membr": True}}, "no fact named 'membr'.*member"),
        ({"retract": "staff"}, r"cannot retract 'staff': it is not among the case's facts \(member, fine\)"),
        ({"weights": {"r2": 2}}, "the weight of r2 must be a number from 0 to 1"),
        ({"remove": "r9"}, "has no rule 'r9'"),
        ({"prefer": [("r1", "r7")]}, "`r7` is no rule's label"),
        ({"prefer": ("r1", "r2")}, "a priority is a pair of labels"),
        ({"unprefer": [("r2", "r1")]}, "no priority prefers r2 over r1"),
        ({"add": "borrow -< guest."}, "`guest` is not declared"),
        ({"add": "borrow -< member"}, "the added text, line 1, column 17"),
        ({"add": "r1: borrow -< ."}, "the label `r1` is given twice"),
        ({"add": "fact staff: yes"}, "give rules, priorities and declarations"),
        ({"criterion": "luck"}, "criterion cannot be 'luck'"),
    ],
)
def test_a_change_that_cannot_be_made_says_why(defeated, change, message):
    with pytest.raises(rebut.InputError, match=message):
        rebut.contest(defeated, **change)
