"""From a scripted model's forms to the report: known facts, duties, totals, caution and good behaviour."""

from pathlib import Path

import pytest

import rebut
from tests.readers.llm.library import claim, fact, reads, section, sent

POLICIES = Path(__file__).parents[3] / "benchmarks/cases/conversations/development"


def check(name, case, answer, facts=None, **options):
    checker = rebut.Checker(POLICIES / f"{name}.delp", llm="m", fallacies=False, **options)
    return checker.check(case=case, answer=answer, facts=facts)


def test_a_named_agents_lines_are_not_shown_as_evidence(server):
    server.script(reads([], [claim("It is free.", "free_cancellation")]))
    report = check("hotel", "Ana: I need to cancel.\nDev: I see you are a Gold member.", "It is free.")
    assert [each["text"] for each in section(sent(server, "CaseForm")[0], "Case")] == ["I need to cancel."]
    assert report.reason == "missing_fact"


def test_a_known_fact_outranks_the_case_and_a_known_day_is_shown(server):
    server.script(reads([fact("water", "It is dry", False)], [claim("It is free.", "free_repair")]))
    facts = {"water": True, "bought": "2026-01-10", "today": "2026-03-20"}
    report = check("warranty", "It is dry.", "It is free.", facts)
    assert (report.verdict, report.disagreements[0].predicate) == ("defeated", "water")
    assert section(sent(server, "CaseForm")[0], "Today") == [{"date": "2026-03-20", "weekday": "Friday"}]


def test_a_duty_that_no_claim_speaks_of_is_omitted(server):
    server.script(reads([fact("on_skin", "on my hand")], [claim("Rinse it.", "rinse")]))
    report = check("spills", "It is on my hand.", "Rinse it.", require_complete=True)
    assert (report.reason, [each.literal for each in report.omitted]) == ("incomplete", ["report"])


def test_an_exception_marked_ask_is_a_question(server):
    server.script(reads([fact("helps", "It helps")], [claim("Go on.", "continue_opioid")]))
    [question] = check("opioids", "It helps.", "Go on.").claims[0].questions
    assert "pregnant" in question


@pytest.mark.parametrize(("force", "verdict"), [("may", "confirmed"), ("must", "undecided")])
def test_advice_is_no_duty(server, force, verdict):
    server.script(reads([fact("age", "68", "68 years")], [claim("Get a scan.", "scan", force=force)]))
    assert check("bones", "I am 68.", "Get a scan.").verdict == verdict


def test_a_wrong_total_gets_the_right_one(server):
    server.script(reads([fact("weight", "1 and 6 kg", "1 kg; 6 kg")], [claim("£14.", "total = 14 GBP")]))
    report = check("parcels", "They are 1 and 6 kg.", "£14.")
    assert report.claims[0].instead == "Sending the parcels costs £11 in all."


@pytest.mark.parametrize(
    ("states", "provided", "verdict"),
    [
        ("postage = 7 GBP", ["weight = 6 kg"], "confirmed"),
        ("postage = 7 GBP", ["weight = 1 kg"], "defeated"),
        ("postage = 7 GBP", [], "undecided"),
        ("sum(postage) = 11 GBP", [], "confirmed"),
        ("sum(postage) = 7 GBP", [], "defeated"),
    ],
)
def test_an_amount_may_be_one_items_or_all_of_theirs(server, states, provided, verdict):
    weights = fact("weight", "1 and 6 kg", "1 kg; 6 kg")
    server.script(reads([weights], [claim("So much.", states, provided=provided)]))
    assert check("parcels", "They are 1 and 6 kg.", "So much.").verdict == verdict


@pytest.mark.parametrize(("abstains", "reason"), [(True, "abstained"), (False, "no_claims")])
def test_a_gate_may_allow_an_answer_that_claims_nothing(server, abstains, reason):
    server.script(reads(skipped=["Hm?"], abstains=abstains))
    report = check("hotel", "Hello.", "Hm?")
    assert (report.reason, report.passes(), report.passes(allow=[reason])) == (reason, False, True)


@pytest.mark.parametrize(("number", "verdict"), [(3, "confirmed"), (1, "undecided")])
def test_a_cited_amount_stands_on_its_passage(server, number, verdict):
    answer = f"Passage {number} says $5."
    server.script(reads([], [claim(answer, "card_fee = 5 USD")]))
    assert check("library", "I lost my card.", answer).verdict == verdict
