import json

import pytest

import rebut
from rebut.checking.brief import brief
from rebut.checking.guarding import inspect_reply
from rebut.checking.report import plain
from tests.checking.bookings import NOW, POLICY, RULE, cancel, looked_up
from tests.checking.orders import Scripted, call

ORDERED = """format rebut-policy 2
entity verified: "verified customer"
  @path "$"
  @in_call
  @id "$.user_id"
  @returned_by verify
  @closing complete
text customer: "The customer is ___."
condition sure: "You are sure."
outcome close: "The account may be closed."
first: close -< any(verified: verified = customer).
outcome wipe: "The account may be wiped."
wipe -< sure.
tool close_account: close
  @argument customer "$.user_id"
tool wipe_account: wipe
tool verify
"""


def inspected(case, reply, policy=POLICY, reader=None, **options):
    return inspect_reply(
        rebut.Checker(policy, reader=reader or Scripted()), case, reply, as_of=NOW, **options
    )


@pytest.mark.parametrize(
    ("reply", "allow", "finding"),
    [
        (cancel("M2"), (), None),
        (call("get_booking", booking_id="K7"), (), None),
        ({"role": "assistant", "content": "What is your booking number?"}, (), None),
        ({"role": "assistant", "content": None}, (), None),
        (cancel("K7"), ("missing_fact", "not_covered", "unclear"), RULE),
        (cancel("Z9"), (), "# Needs a fact"),
        (cancel("Z9"), ("missing_fact",), None),
        (call("refund"), (), "# Not supported"),
        (call("cancel_booking", booking_id=["K7"]), (), "# Unreadable call"),
    ],
)
def test_only_confirmed_routine_and_allowed_replies_pass(reply, allow, finding):
    found = inspected(looked_up("K7", "M2"), reply, allow=allow)
    assert finding in found.objection if finding else found.objection is None


def test_with_calls_only_no_text_is_read():
    reader, reply = Scripted(), cancel("K7") | {"content": "Of course."}
    assert RULE in inspected(looked_up("K7"), reply, reader=reader, calls_only=True).objection
    assert (
        inspected([], {"role": "assistant", "content": "Yes."}, reader=reader, calls_only=True).report is None
    )
    assert reader.shown == []


def verified(name, result="OK"):
    return [call("verify", user_id=name), {"role": "tool", "tool_call_id": "c1", "content": result}]


@pytest.mark.parametrize(
    ("earlier", "verdict"),
    [
        ([], "defeated"),
        (verified("bob"), "defeated"),
        (verified("ann")[:1], "defeated"),
        (verified("ann"), "confirmed"),
    ],
)
def test_a_duty_of_order_is_a_condition_on_the_earlier_calls(earlier, verdict):
    case = [{"role": "user", "content": "Close it."}, *earlier]
    found = inspected(case, call("close_account", user_id="ann"), rebut.Policy.parse(ORDERED))
    assert found.report.verdict == verdict


def test_an_objection_in_the_history_is_neither_a_call_that_ran_nor_evidence():
    policy, reader = rebut.Policy.parse(ORDERED), Scripted()
    case = [{"role": "user", "content": "Close it."}, *verified("ann", inspected([], call("x")).objection)]
    assert inspected(case, call("close_account", user_id="ann"), policy).report.verdict == "defeated"
    inspected(case, call("wipe_account"), policy, reader)
    assert reader.shown[0][1].text == "Close it."


def test_a_brief_names_what_decides():
    found = brief(inspected(looked_up("K7"), cancel("K7")).report)
    assert (found.verdict, found.rule, found.quote) == ("defeated", "saver_after_a_day", RULE)
    assert len(json.dumps(plain(found))) < 500
    assert brief(inspected(looked_up("M2"), cancel("M2")).report).rule == "any_booking"
    assert (
        brief(inspected([], call("close_account", user_id="a"), rebut.Policy.parse(ORDERED)).report).rule
        == "closing:close"
    )
    waiting = brief(inspected([], cancel("K7")).report)
    assert (waiting.rule, "fare" in waiting.question) == (None, True)
