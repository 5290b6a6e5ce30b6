import json
from pathlib import Path

import pytest

from rebut.errors import InputError
from rebut.evaluation.datasets import load
from rebut.evaluation.datasets.policies import record
from tests.evaluation.test_command import run, summary

CONVERSATIONS = Path(__file__).parents[2] / "benchmarks/cases/conversations"
POLICY = """
outcome borrow: "You may borrow."
  @opposite "You may pay $85."
outcome sign: "You must sign."
  @modality required
condition member: "You are a member."
condition fine: "You owe a fine."
condition guest: "You are a guest."
borrow -< at least 1 of (member, guest).
  @quote "Members and guests may borrow."
~borrow -< fine.
  @relation exception
sign -< guest.
  @quote "Guests must sign."
"""


@pytest.fixture
def rows(tmp_path):
    def write(*rows):
        (tmp_path / "loans.delp").write_text(POLICY)
        usual = {"policy": "loans.delp", "case": "a member", "answer": "Yes.", "expected": "confirmed"}
        (tmp_path / "rows.jsonl").write_text("\n".join(json.dumps(usual | each) for each in rows))
        return tmp_path / "rows.jsonl"

    return write


def test_each_label_is_scored_on_the_rows_that_have_it(reader, rows):
    data = rows(
        {"omitted": [], "tags": ["good"]},
        {"case": "a guest", "omitted": []},
        {"case": "a guest", "omitted": ["sign"], "require_complete": True, "expected": "undecided"},
        {"omitted": ["sign"]},
        {"assume": "none", "expected": "undecided", "reason": "missing_fact"},
        {"case": "", "expected": "undecided", "reason": "abstained"},
        {"case": "a fine", "expected": "defeated", "instead": "$85"},
        {"case": "a fine", "expected": "defeated", "instead": "$8"},
        {"facts": {"member": False}, "expected": "undecided", "disagreements": ["member"]},
    )
    found = summary(data)
    assert found["metrics"]["accuracy"] == 1
    assert {name: (each["rows"], each["of"]) for name, each in found["details"].items()} == {
        "wholly_right": (5, 9),
        "reason_right": (1, 2),
        "omissions_right": (1, 2),
        "complete_flagged": (1, 2),
        "instead_right": (1, 2),
        "disagreements_right": (1, 1),
    }
    assert found["tags"]["good"]["details"]["wholly_right"] == {"rows": 1, "of": 1}
    assert "5 of 9" in run(data).stdout


def test_rows_that_label_only_the_verdict_have_no_details(reader, rows):
    assert summary(rows({}))["details"] == {}


def test_baselines_get_the_quotes_and_an_export_stands_alone(rows, tmp_path):
    [row] = load("policies", rows({"omitted": [], "reason": "unclear"}))
    assert row.source == "Members and guests may borrow.\nGuests must sign."
    (tmp_path / "loans.delp").unlink()
    (tmp_path / "export.jsonl").write_text(json.dumps(record(row)))
    assert load("policies", tmp_path / "export.jsonl") == [row]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"policy": "lost.delp"}, r"line 1: .*lost\.delp"),
        ({"omitted": ["sgin"]}, "line 1: the policy has no 'sgin'; did you mean"),
        ({"reason": "shy"}, "line 1: `reason` is 'shy'"),
        ({"assume": "all"}, "line 1: `assume` is 'all'"),
    ],
)
def test_a_bad_label_is_named(rows, row, message):
    with pytest.raises(InputError, match=message):
        load("policies", rows(row))


def test_the_conversation_sets_share_no_policy_and_cover_the_same_matters():
    tuning, test = (load("policies", CONVERSATIONS / f"{name}.jsonl") for name in ("development", "test"))
    assert len(test) >= 100
    assert {row.policy for row in tuning}.isdisjoint(row.policy for row in test)
    assert {row.tags for row in tuning if row.tags} == {row.tags for row in test}
