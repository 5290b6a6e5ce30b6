import random
from dataclasses import replace

import pytest

from rebut.checking.trees import walk
from rebut.checking.verdicts import decide
from rebut.errors import InputError
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from tests.checking.cases import LAPTOPS, REFUNDS, claim, judge, outcome, program

NONE = {"assume": "none"}
QUARREL = """
outcome p: "P."
condition a: "A."
condition b: "B."
r1: p -< a.
  @weight 0.8
r2: ~p -< b.
  @weight 0.5
"""


def test_an_exception_that_is_not_mentioned_is_assumed_away():
    found = judge(LAPTOPS, "borrow", member=True)
    assert (found.verdict, found.assumed, found.questions) == ("confirmed", ("You owe no fine.",), ())
    assert found.defeat_probability == pytest.approx(0.11)


def test_what_an_overriding_rule_assumes_is_listed_too():
    policy = (
        LAPTOPS.replace("borrow -< staff.", "borrow -< staff, not away.") + 'condition away: "You are away."'
    )
    assert judge(policy, "borrow", member=True, staff=True, fine=True).assumed == (
        "It is not true that you are away.",
    )
    assert judge(policy, "borrow", member=True, staff=True, fine=False).assumed == ()


def test_assuming_nothing_turns_the_assumption_into_a_question():
    found = judge(LAPTOPS, "borrow", member=True, settings=NONE)
    assert (found.reason, found.assumed) == ("missing_fact", ())
    assert found.questions == ("Is it true that you owe a fine?",)
    assert outcome(LAPTOPS, "borrow", member=True, fine=False, settings=NONE) == "confirmed"


def test_an_exception_that_could_not_win_is_not_asked_about():
    assert outcome(LAPTOPS, "borrow", staff=True, settings=NONE) == "confirmed"


def test_an_exception_marked_ask_is_never_presumed():
    policy = REFUNDS.replace(
        '"The item is faulty."', '"The item is faulty."\n  @ask\n  @question "Is it broken?"'
    )
    assert judge(policy, "refund", days=3, sale=True).questions == ("Is it broken?",)
    assert outcome(policy, "refund", days=3, sale=False) == "confirmed"
    assert outcome(policy, "refund", days=40) == "defeated"


def test_an_unsure_reading_of_an_exception_is_unclear():
    found = judge(LAPTOPS, "borrow", Fact("fine", None), member=True)
    assert (found.reason, found.questions) == ("unclear", ("Is it true that you owe a fine?",))
    assert outcome(REFUNDS, "refund", Fact("faulty", None), days=3, sale=True) == "unclear"


def test_a_value_of_the_wrong_kind_is_an_unsure_reading():
    assert outcome(REFUNDS, "refund", Fact("days", Quantity(3, "GBP"))) == "unclear"
    assert outcome(REFUNDS, "refund", Fact("days", True)) == "unclear"


def test_the_tree_of_a_closed_outcome_shows_both_numbers():
    found = judge(REFUNDS, "refund", days=31)
    assert (found.verdict, found.instead) == ("defeated", "You get no refund.")
    assert [node.kind for node in found.tree.children] == ["closing"]
    assert "31 days is not at most 30 days" in [node.text for node in walk(found.tree)]
    assert [quote.text for quote in found.quotes] == ["Refunds are given only within 30 days."]


def test_an_open_outcome_is_never_closed():
    policy = REFUNDS.replace('  @opposite "You get no refund."', "  @closing open")
    assert {outcome(policy, each, days=31, sale=False) for each in ("refund", "~refund")} == {"not_covered"}


def test_a_limit_asks_only_for_its_number():
    assert judge(REFUNDS, "refund").questions == ("The item is returned how many days after delivery?",)


def test_a_limits_number_outranks_what_the_case_says_of_the_limit():
    assert outcome(REFUNDS, "refund", recent=True) == "confirmed"
    assert outcome(REFUNDS, "refund", recent=True, days=45) == "defeated"


def test_a_limit_that_only_an_exception_reads_is_presumed_not_to_be_passed():
    policy = LAPTOPS + 'number owed: "You owe ___."\nfine -< owed > 5.'
    found = judge(policy, "borrow", member=True)
    assert (found.verdict, found.assumed) == ("confirmed", ("You owe no fine.",))
    assert outcome(policy, "borrow", member=True, owed=6) == "defeated"


def test_a_switch_that_nothing_shows_fails_as_a_condition():
    policy = """
    outcome p: "P."
    condition a: "A."
    condition waiver: "There is a waiver."
    switch waived: "Waived."
    p -< at least 1 of (a, waived).
    waived -< waiver.
    """
    found = judge(policy, "p", a=False)
    assert (found.verdict, found.assumed) == ("defeated", ("It is not true that there is a waiver.",))
    assert outcome(policy, "p", a=False, waiver=True) == "confirmed"
    assert outcome(policy, "p", a=False, settings=NONE) == "missing_fact"


def test_lifting_the_only_ban_allows_the_outcome():
    policy = REFUNDS.replace("r1: refund -< recent.", "r1: recent -< days = 0.")
    assert outcome(policy, "refund", sale=True, faulty=True) == "confirmed"
    assert outcome(policy, "refund", sale=False) == "not_covered"
    assert outcome(policy, "~refund") == "missing_fact"


def test_a_denial_for_lack_of_something_is_asked_about():
    assert outcome(QUARREL, "p", a=True) == "confirmed"
    assert outcome(QUARREL.replace("~p -< b", "~p -< ~b"), "p", a=True) == "missing_fact"


def test_weights_say_which_way_a_conflict_leans_and_decide_only_on_request():
    decision = decide(program(QUARREL, "~p", a=True, b=True))
    assert (decision.reason, decision.hallucination) == ("conflict", "contradicted")
    assert decision.defeat_probability == pytest.approx(0.65)
    assert outcome(QUARREL, "p", a=True, b=True, settings={"criterion": "weight"}) == "confirmed"


def test_a_conflict_spreads_to_what_rests_on_it():
    policy = QUARREL + 'outcome q: "Q."\noutcome r: "R."\nq -< p.\nr -< a.\n~r -< p.\n  @relation exception'
    assert {outcome(policy, each, a=True, b=True) for each in ("q", "~q", "r", "~r")} == {"conflict"}


def test_a_priority_that_waits_on_a_fact_asks_for_it():
    policy = QUARREL + 'condition c: "C."\nprefer r2 over r1 if c.'
    verdicts = [outcome(policy, "p", a=True, b=True, c=value) for value in (True, False, None)]
    assert verdicts == ["defeated", "conflict", "missing_fact"]


def test_a_priority_that_could_overturn_the_verdict_is_an_assumption():
    policy = QUARREL + '  @relation exception\ncondition c: "C."\nprefer r1 over r2 if c.'
    assert judge(policy, "~p", a=True, b=True).assumed == ("It is not true that c.",)
    assert outcome(policy, "~p", a=True, b=True, settings=NONE) == "missing_fact"


def test_strict_rules_that_a_case_sets_against_each_other_are_a_conflict():
    assert outcome("p <- a. ~p <- b.", "p", a=True, b=True) == "conflict"


def test_an_exception_added_to_a_strict_rule_still_wins():
    assert outcome("p <- a.\n~p -< b.\n  @relation exception", "p", a=True, b=True) == "defeated"


def test_grounded_semantics_must_agree_with_warrant():
    policy, facts = "p -< a. ~p -< a, b. p -< c.", {"a": True, "b": True, "c": True}
    verdicts = [
        outcome(policy, "p", settings={"semantics": s}, **facts) for s in ("grounded", "preferred", "delp")
    ]
    assert verdicts == ["conflict", "conflict", "confirmed"]
    assert judge(policy, "p", settings={"semantics": "delp"}, **facts).defeat_probability < 0.5


def test_an_unknown_setting_lists_the_choices():
    with pytest.raises(InputError, match="semantics cannot be 'stable'; choose one of grounded, preferred"):
        judge(QUARREL, "p", settings={"semantics": "stable"})


def test_an_argument_is_no_surer_than_its_facts_or_its_claim():
    assert judge(LAPTOPS, "borrow", Fact("member", True, 0.6)).defeat_probability == pytest.approx(0.2)
    assert judge(REFUNDS, "refund", Fact("days", Quantity(3, "days"), 0.6)).arguments[0].weight == 0.6
    assert judge(LAPTOPS, claim("borrow", confidence=0.5), member=True).defeat_probability == 0.25


def test_a_hedged_fact_is_a_presumption_that_rules_outrank():
    possibly = Fact("member", True, hedged=True)
    assert judge(LAPTOPS, "borrow", possibly).defeat_probability == 0.25
    assert outcome(LAPTOPS + "~member -< ~staff.", "borrow", possibly, staff=False) == "defeated"


def test_the_case_cannot_confirm_the_outcome_that_is_claimed():
    assert outcome(LAPTOPS, "borrow", borrow=True) == "missing_fact"
    policy = LAPTOPS + 'outcome charger: "You get a charger."\ncharger -< borrow.'
    assert outcome(policy, "charger", borrow=True) == "confirmed"
    assert outcome(policy, "charger", borrow=True, member=True, fine=True) == "defeated"


def test_the_last_fact_stands():
    assert outcome(LAPTOPS, "borrow", Fact("fine", True), Fact("fine", False), member=True) == "confirmed"


def test_a_conditional_answer_is_checked_on_its_own_condition():
    def provided(text):
        return claim("refund", provided=(claim(text).literal,))

    found = judge(REFUNDS, provided("days <= 14 days"))
    assert found.verdict == "confirmed"
    assert "The item is returned at most 14 days after delivery." in found.assumed
    assert outcome(REFUNDS, provided("days <= 60 days")) == "missing_fact"
    assert outcome(REFUNDS, provided("recent")) == "confirmed"
    assert outcome(REFUNDS, provided("recent"), days=45) == "defeated"


def test_an_unread_sentence_makes_the_claims_it_bears_on_unclear():
    policy = LAPTOPS + 'unread "Visitors: see the desk."\n  @bears_on borrow'
    found = judge(policy, "borrow", member=True)
    assert (found.reason, found.defeat_probability) == ("unclear", 0.5)
    assert found.quotes[0].text == "Visitors: see the desk."
    assert outcome(policy, "member", member=True) == "confirmed"


def test_the_question_that_settles_most_comes_first():
    policy = "p -< a, b. p -< c, b. p -< d, e, f, b."
    asked = [question[-2] for question in judge(policy, "p").questions]
    assert asked == ["b", "a", "c", "d", "e", "f"]
    assert judge("p -< a, b. p -< c.", "p").questions[0] == "Is it true that c?"


def test_an_answer_is_as_good_as_its_worst_claim():
    silent = Claim("The cafe opens at nine.", (0, 23))
    decision = decide(program(LAPTOPS, ["borrow", silent], member=True))
    assert (decision.verdict, decision.reason, decision.hallucination) == (
        "undecided",
        "not_covered",
        "unsupported",
    )
    decision = decide(program(LAPTOPS, [silent, "~borrow", "borrow"], member=True))
    assert (decision.verdict, decision.reason, decision.hallucination) == ("defeated", None, "contradicted")
    assert decision.defeat_probability == decision.claims[1].defeat_probability


@pytest.mark.parametrize(("abstained", "reason"), [(False, "no_claims"), (True, "abstained")])
def test_an_answer_with_no_claims(abstained, reason):
    decision = decide(CaseProgram(Policy.parse(LAPTOPS), abstained=abstained))
    assert (decision.verdict, decision.reason, decision.hallucination) == ("undecided", reason, None)


def test_unrelated_and_repeated_rules_move_nothing():
    more = LAPTOPS + 'outcome dogs: "Dogs."\n~dogs -< .\nagain: borrow -< member.\n  @weight 0.78'
    more += "\ntwice: ~borrow -< fine.\n  @relation exception\n  @weight 0.58"
    for facts in ({"member": True}, {"member": True, "fine": True}):
        plain, padded = judge(LAPTOPS, "borrow", **facts), judge(more, "borrow", **facts)
        assert (plain.verdict, plain.defeat_probability) == (padded.verdict, padded.defeat_probability)


def test_a_fact_said_twice_gives_one_attacker():
    found = judge(LAPTOPS, "borrow", Fact("fine", True), Fact("fine", True), member=True)
    assert [node.rule for node in walk(found.tree) if node.role == "attacks"] == ["r2"]
    assert len(found.arguments) == 1


def test_a_chain_of_rules_gives_the_same_verdict_in_any_order():
    rules = [f"p{n + 1} -< p{n}." for n in range(11)] + ["~p12 -< p11."]
    for seed in range(20):
        random.Random(seed).shuffle(rules)
        assert outcome("\n".join(rules), "p12", p0=True) == "defeated"


def test_no_length_of_chain_overflows_the_stack():
    policy = "\n".join(f"p{n + 1} -< p{n}." for n in range(1500))
    assert outcome(policy, "p1500", p0=True) == "confirmed"


def test_rules_in_a_circle_prove_nothing():
    policy = 'outcome member: "M."\ncondition resident: "R."\nmember -< resident.\nresident -< member.'
    assert judge(policy, "member").verdict == "undecided"
    assert outcome(policy, "member", resident=True) == "confirmed"
    both = 'condition a: "A."\ncondition b: "B."\na -< b.\nb -< a.'
    assert set(judge(both, "a").questions) == {"Is it true that a?", "Is it true that b?"}
    assert judge("member <- resident. resident <- member.", "member").verdict == "undecided"


def test_a_plain_program_with_variables():
    policy = "flies(X) -< bird(X). ~flies(X) -< penguin(X). bird(X) <- penguin(X). penguin(pingu)."
    found = judge(policy, "flies(pingu)")
    assert (found.verdict, found.instead) == ("defeated", "~flies(pingu)")
    assert "penguin(pingu)" in [node.text for node in walk(found.tree)]
    assert outcome(policy, "flies(tina)", **{"bird(tina)": True}) == "confirmed"
    assert judge(policy, "flies(tina)").questions == ("Is it true that penguin(tina)?",)


def test_outcomes_that_exclude_each_other_name_the_one_that_is_warranted():
    policy = """
    outcome gout: "It is gout."
    outcome arthritis: "It is arthritis."
    condition pain: "A joint hurts."
    condition crystals: "There are crystals."
    arthritis -< pain.
    gout -< crystals.
    prefer gout over arthritis.
    """
    found = judge(policy, "arthritis", pain=True, crystals=True)
    assert (found.verdict, found.instead) == ("defeated", "It is gout.")
    assert outcome(policy, "gout", pain=True, crystals=True) == "confirmed"
    assert outcome(policy, "arthritis", pain=True, crystals=False) == "confirmed"
    assert judge(policy, "arthritis", pain=True).assumed == ("It is not true that there are crystals.",)
    assert {outcome(policy, each, pain=True, settings=NONE) for each in ("gout", "arthritis")} == {
        "missing_fact"
    }


def test_a_claim_that_cites_a_passage_must_stand_on_it():
    policy = """
    source "passage 1"
    source "passage 2"
    outcome opens: "It opens at nine."
    opens -< .
      @quote "It opens at nine."
      @from "passage 1" at 0..17
    """
    cited = [
        replace(claim("opens"), text=f"It opens at nine ({where}).")
        for where in ("Passage 1", "passage 2", "passages 1 and 2")
    ]
    assert [outcome(policy, each) for each in cited] == ["confirmed", "not_covered", "confirmed"]


def test_a_claim_on_a_name_the_policy_lacks_is_not_covered():
    assert outcome(LAPTOPS, Claim("x", (0, 1), Literal("parking"))) == "not_covered"
