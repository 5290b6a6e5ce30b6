import pytest

from rebut.errors import ProgramError
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Predicate, Rule

VOCABULARY = """\
outcome refund: "There is a refund."
outcome credit: "There is store credit."
condition member: "They are a member."
number days: "It is ___ since delivery."
  @unit days
number rate: "The rate is ___."
  @unit percent
date sent: "It was sent on ___."
amount fee: "The fee is ___."
  @unit GBP
amount limit: "The limit is ___."
"""
LINE = VOCABULARY.count("\n") + 1


@pytest.mark.parametrize(
    "statement",
    [
        "refund -< days <= 2 weeks, days > 0, rate < 5%.",
        "refund -< sent + 3 months > 2026-01-01, 2026-01-01 - sent < days, 1 day + sent != sent.",
        "refund -< sent + 5 working_days > max(sent, 2026-01-01).",
        "fee = max(0, 2 GBP/day * days - 50 pence) * rate.",
        "limit = 23 kg -< count(days) > 1.",
        "prefer refund over credit if member.",
    ],
)
def test_sound_statements_pass(statement):
    assert Policy.parse(VOCABULARY + statement).to_text().endswith(statement)


@pytest.mark.parametrize(
    ("statement", "column", "problem"),
    [
        ("~refund -< membr.", 12, "`membr` is not declared; did you mean `member`?"),
        ("~refnd -< member.", 2, "did you mean `refund`?"),
        ("refund -< age > 3.", 11, 'declare it like this: `number age: "… ___ …"`'),
        ("refund -< days.", 11, "`days` has a value, not a yes or no"),
        ("refund -< member > 3.", 11, "`member` is a yes or no"),
        ("refund = 3.", 1, "`refund` is a yes or no"),
        ("refund -< member, days <= 30.", 19, "give the number a unit: `30 days`"),
        ("refund -< rate > 20.", 11, "give the number a unit: `20%`"),
        ("refund -< days < 3 GBP.", 11, "`days` is in days, but `3 GBP` is in GBP"),
        ("refund -< days < 3 working_days.", 11, "is in working_days"),
        ("refund -< sent < 3 days.", 11, "`sent` is a date"),
        ("refund -< sent + 3 GBP < sent.", 11, "can only be moved by a duration"),
        ("refund -< sum(sent) < sent.", 11, "cannot be summed"),
        ("fee = 10 USD.", 1, "`fee` is in GBP, but `10 USD` is in USD"),
        ("fee = min(1 GBP, days).", 1, "`days` is in day"),
        ("fee = 1 GBP / 0.", 1, "divides by zero"),
        ("fee = fee + 1 GBP -< member.", 1, "`fee` is computed from itself"),
        ("refund -< at least 3 of (member, credit).", 11, "a count from 1 to 2"),
        ("refund -< at least 1 of (member(X)).", 11, "takes no variables"),
        ("r1: refund. r1: credit.", 13, "the label `r1` is given twice"),
        ('condition member: "Again."', 1, "the predicate `member` is given twice"),
        ('condition blank: " "', 1, "needs a name and a meaning"),
        ('number age: "The age."', 1, "needs ___ where its value goes"),
        ('condition heavy: "It is heavy." @unit kg', 33, "expected the end of the line"),
        ('condition heavy: "It is heavy."\n@unit kg', 1, "only a number or an amount has a unit"),
        ("rule1: refund -< member. prefer rule1 over rul2.", 44, "no rule's label and no predicate"),
        ("a: refund -< . b: ~refund -< . prefer a over b. prefer b over a.", 49, "cycle"),
        ("a: refund -< . prefer a over credit.", 16, "mixes a label and a predicate"),
        ("refund(X) -< member.", 1, "unsafe variable X"),
        ("member. refund <- member. ~refund.", 27, "contradict each other"),
    ],
)
def test_a_fault_is_placed(statement, column, problem):
    with pytest.raises(ProgramError) as caught:
        Policy.parse(VOCABULARY + statement, file="p.delp")
    assert problem in caught.value.problem
    assert (caught.value.file, caught.value.line, caught.value.column) == ("p.delp", LINE, column)


def test_a_policy_built_in_code_names_the_rule():
    policy = Policy((Predicate("a", "A."),), (Rule("r7", Literal("a"), (Literal("b"),)),))
    with pytest.raises(ProgramError, match=r"^in `r7`: `b` is not declared"):
        policy.validate()


def test_an_unread_sentence_must_bear_on_something_declared():
    with pytest.raises(ProgramError, match=f"line {LINE + 1}, column 11: `refunds` is not declared"):
        Policy.parse(VOCABULARY + 'unread "Hm."\n@bears_on refunds')
