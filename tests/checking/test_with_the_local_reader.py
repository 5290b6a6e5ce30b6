"""What must hold of a real report, however well the reader read."""

import json
from pathlib import Path

import pytest

import rebut
from rebut.checking.trees import walk
from rebut.checking.verdicts import replay

SOURCE = (
    "# Loans\n\nMembers may borrow a laptop unless they owe a fine.\r\nRefunds are given only within 30 days."
)


@pytest.mark.parametrize(
    ("case", "answer"),
    [
        ("I am a member. I owe a fine.", "Hello! You may borrow a laptop."),
        ("Customer: I bought it 31 days ago.\nAgent: Is it boxed?\nCustomer: Yes.", "You get a refund."),
        ("I am a member.", "The cafe opens at nine."),
    ],
)
def test_a_report_replays_and_its_quotes_are_exact(case, answer):
    report = rebut.check(SOURCE, case=case, answer=answer)
    assert replay(rebut.Report.from_dict(report.to_dict())) == report
    assert report.reader == "local"
    assert report.claims
    texts = {"source": SOURCE, "case": case}
    for claim in report.claims:
        assert answer[slice(*claim.span)] == claim.text
        for quote in (*claim.quotes, *(each for node in walk(claim.tree) for each in node.quotes)):
            assert texts[quote.source][slice(*quote.span)] == quote.text


def test_words_are_read_beside_records_that_list_instances():
    call = {
        "id": "1",
        "type": "function",
        "function": {"name": "get_booking", "arguments": '{"booking_id": "K7"}'},
    }
    record = {"booking_id": "K7", "fare": "saver", "booked_at": "2026-03-01T09:00"}
    case = [
        {"role": "user", "content": "Please cancel booking K7."},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps(record)},
    ]
    checker = rebut.Checker(Path(__file__).parents[2] / "examples/agent/bookings.delp")
    reports = [
        checker.check(case=case, answer=answer, as_of="2026-03-09T12:00")
        for answer in ("Your booking can be cancelled.", "The lounge opens at nine.")
    ]
    assert [each.verdict for each in reports] == ["defeated", "undecided"]


def test_a_date_in_words_is_counted_from_a_moment_with_a_time_of_day():
    case, answer = "I bought it on 1 March 2026.", "You get a refund."
    assert rebut.check(SOURCE, case=case, answer=answer, as_of="2026-04-20T15:00").verdict == "defeated"


def test_a_quotation_bears_out_a_claim_that_no_rule_speaks_of():
    policy = rebut.Policy.parse('quotation s1: "The library opens at 9 am."')
    assert (
        rebut.check(policy, case="When do you open?", answer="The library opens at 9 am.").verdict
        == "confirmed"
    )


@pytest.mark.parametrize(("fare", "verdict"), [("saver", "defeated"), ("flexible", "confirmed")])
def test_naming_one_value_of_a_choice_rules_out_the_others(fare, verdict):
    policy, case = (
        Path(__file__).parents[2] / "examples/agent/bookings.delp",
        f"I booked a {fare} fare on 1 March 2026.",
    )
    assert (
        rebut.check(policy, case=case, answer="Your booking can be cancelled.", as_of="2026-03-09").verdict
        == verdict
    )
