"""A reply that reads records back: the scripted model says where each figure stands, and code compares."""

import json

import pytest

import rebut
from rebut.checking.verdicts import replay
from rebut.errors import ModelError
from tests.checking.bookings import POLICY, looked_up
from tests.checking.orders import call
from tests.readers.llm.library import reads, section, sent

FLIGHTS = [
    {"number": "F1", "leaves": "19:00:00", "price": 1210.5},
    {"number": "F2", "price": -40, "added": "2024-05-01T09:30:12"},
]
CASE = [
    {"role": "user", "content": "Find me a flight for about $900."},
    call("search", city="Oslo"),
    {"role": "tool", "tool_call_id": "c1", "content": json.dumps(FLIGHTS)},
]


def check(answer, case=CASE):
    return rebut.check(POLICY, llm="m", fallacies=False, case=case, answer=answer)


def figure(quote, said, *paths, formula=None):
    return {
        "quote": quote,
        "said": said,
        "cells": [{"record": 1, "path": p} for p in paths],
        "formula": formula,
    }


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (figure("$1,210.50", "1210.50", "$[0].price"), "no_claims"),
        (figure("$40 back", "-40", "$[1].price"), "no_claims"),
        (figure("$40 was charged", "40", "$[1].price"), "unclear"),
        (figure("7 PM", "19:00", "$[0].leaves"), "no_claims"),
        (figure("1 May", "2024-05-01", "$[1].added"), "no_claims"),
        (figure("1 May at 9:30", "2024-05-01T09:30:00", "$[1].added"), "no_claims"),
        (figure("2 May", "2024-05-02", "$[1].added"), "defeated"),
        (figure("1 May at 9", "2024-05-01T09:00", "$[1].added"), "defeated"),
        (figure("7 PM", "19:00:00", "$[0].leaves"), "no_claims"),
        (figure("$2,341", "2341", "$[0].price", "$[1].price", formula="(a + b) * 2"), "no_claims"),
        (figure("$1,120.50", "1120.50", "$[0].price"), "defeated"),
        (figure("9 PM", "21:00:00", "$[0].leaves"), "defeated"),
        (figure("$2,400", "2400", "$[0].price", formula="a * 2"), "unclear"),
    ],
)
def test_a_figure_is_routine_only_if_the_records_bear_it_out(server, read, expected):
    answer = f"I found it: {read['quote']}. Shall I book?"
    server.script(reads(figures=[read], skipped=[answer]))
    report = check(answer)
    assert (report.reason or report.verdict) == expected
    assert replay(report).verdict == report.verdict
    assert section(sent(server, "AnswerForm")[0], "Records")[0]["value"] == FLIGHTS


def test_the_report_quotes_the_record(server):
    server.script(reads(figures=[figure("It is $99.", "99", "$[0].price")]))
    [claim] = check("It is $99.").claims
    assert claim.instead == "The record says 1210.5."
    assert (claim.quotes[0].source, claim.quotes[0].text) == ("message 3", "$[0].price: 1210.5")


@pytest.mark.parametrize(
    ("price", "reason"), [("$900", "no_claims"), ("$1,210.50", "no_claims"), ("$77", "not_covered")]
)
def test_a_skipped_sum_must_come_from_somewhere(server, price, reason):
    server.script(reads(skipped=[f"Is {price} all right?"]))
    assert check(f"Is {price} all right?").reason == reason


@pytest.mark.parametrize(
    ("read", "problem"),
    [
        (figure("$99", "1210.5", "$[0].price"), "the quote's own number"),
        (figure("$99", "99", "$[*].price"), "must match one"),
        (figure("$99", "99"), "needs one cell"),
        (figure("$99", "99", "$[0].number", formula="a * 2"), "letters of cells that are numbers"),
        (figure("$99", "99", "$[0].price", formula="a / 0"), "cannot work out"),
    ],
)
def test_a_figure_that_cannot_be_compared_is_an_error(server, read, problem):
    server.script(reads(figures=[read]))
    with pytest.raises(ModelError, match=problem):
        check("$99")


def test_a_new_record_does_not_have_the_earlier_words_read_again(server, tmp_path):
    text = POLICY.read_text() + 'condition ill: "You are ill."\noutcome waive: "No fee."\nwaive -< ill.\n'
    checker = rebut.Checker(rebut.Policy.parse(text), llm="m", fallacies=False)
    server.script(reads(skipped=["Hello."]))
    checker.check(case=looked_up("K7"), answer="Hello.")
    checker.check(case=[*looked_up("K7", "M2"), {"role": "user", "content": "And M2?"}], answer="Hello.")
    assert [[turn["text"] for turn in section(each, "Case")] for each in sent(server, "CaseForm")] == [
        ["hello"],
        ["And M2?"],
    ]
