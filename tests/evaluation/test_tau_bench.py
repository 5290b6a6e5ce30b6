import json

import pytest

from rebut.errors import InputError
from rebut.evaluation import datasets
from rebut.evaluation.datasets.policies import record
from rebut.evaluation.systems import Rebut
from rebut.policy.policy import Policy
from tests.checking.bookings import POLICY, cancel, looked_up
from tests.checking.orders import Scripted


@pytest.fixture
def folder(tmp_path):
    messages = [*looked_up("M2"), cancel("M2"), {"role": "assistant", "content": "Goodbye."}]
    files = {
        "conversations.jsonl": {"trajectory": 4, "task_id": 2, "messages": messages},
        "calls.jsonl": {"trajectory": 4, "message": 3, "expected": "confirmed", "basis": "records"},
        "replies.jsonl": {"trajectory": 4, "message": 4, "expected": "routine"},
        "airline_policy.md": "Be kind.",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    return tmp_path


def test_a_call_is_checked_as_a_message_and_survives_export(folder):
    [row] = datasets.load("tau_calls", folder)
    assert (row.answer_text, "basis=records" in row.tags) == ('cancel_booking({"booking_id": "M2"})', True)
    assert Rebut(Scripted(), {"tau_airline": Policy.load(POLICY)}).predict(row).verdict == row.expected
    (folder / "policies.jsonl").write_text(json.dumps(record(row)))
    assert datasets.load("policies", folder) == [row]


def test_a_routine_reply_should_make_no_claims(folder):
    [row] = datasets.load("tau_replies", folder)
    assert (row.answer, row.expected, row.reason, len(row.case)) == ("Goodbye.", "undecided", "no_claims", 4)


def test_a_label_for_a_message_that_is_not_there(folder):
    (folder / "calls.jsonl").write_text('{"trajectory": 4, "message": 9, "expected": "defeated"}')
    with pytest.raises(InputError, match="line 1: trajectory 4 has no message 9"):
        datasets.load("tau_calls", folder)
