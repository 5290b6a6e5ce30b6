"""A claim about another time or a changed case is judged on the facts that it supposes."""

import pytest

import rebut
from rebut.checking.verdicts import replay
from tests.readers.llm.library import POLICY, claim, fact, reads

BAGS = rebut.Policy.parse("""format rebut-policy 2
entity bag: "bag"
number weight: "The bag weighs ___."
  @of bag
  @unit kg
condition heavy: "The bag is heavy."
  @of bag
outcome free: "The bag goes free."
  @of bag
heavy -< weight > 23 kg.
~heavy -< weight <= 23 kg.
free -< ~heavy.
""")


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([], "defeated"),
        (["age = 18 years"], "confirmed"),
        (["age >= 18 years"], "confirmed"),
        (["age > 17 years"], "unclear"),
        (["age = 17.5 years"], "defeated"),
        (["age = 18 years", "fine"], "defeated"),
    ],
)
def test_only_that_claim_sees_the_change(server, changes, expected):
    claims = [claim("Not now", "~borrow"), claim("next spring you can", "borrow", supposing=changes)]
    server.script(reads([fact("member", "member"), fact("age", "17", "17 years")], claims))
    report = rebut.check(
        POLICY, llm="m", case="I am a member, 17.", answer="Not now, but next spring you can."
    )
    now, later = report.claims
    assert (now.verdict, later.reason or later.verdict) == ("confirmed", expected)
    assert any("old" in each for each in later.assumed) == bool(changes)
    assert [each.verdict for each in replay(report).claims] == [now.verdict, later.verdict]


@pytest.mark.parametrize("change", ["weight[2] = 20 kg", "weight[2] <= 20 kg"])
def test_what_the_case_says_of_the_old_weight_does_not_count(server, change):
    facts = [fact("weight[1]", "9", "9 kg"), fact("weight[2]", "30", "30 kg"), fact("heavy[2]", "heavy")]
    server.script(reads(facts, [claim("At 20 kg it is free.", "free[2]", supposing=[change])]))
    report = rebut.check(BAGS, llm="m", case="9 kg, and a heavy one of 30 kg.", answer="At 20 kg it is free.")
    assert report.verdict == replay(report).verdict == "confirmed"
