"""A released policy keeps its verdicts, and its reports."""

import json

import pytest

from rebut.authoring.saved import load_cases
from rebut.authoring.testing import run_cases
from rebut.checking.report import Report
from rebut.checking.verdicts import replay
from rebut.policy.policy import Policy
from tests.deciding import frozen

EXPECTED = json.loads(frozen.FROZEN.read_text("utf-8"))


@pytest.mark.parametrize("path", EXPECTED)
def test_each_decision_is_as_the_first_release_made_it(path):
    assert ", ".join(map(frozen.result, frozen.programs(path))) == EXPECTED[path]


@pytest.mark.parametrize("name", ["contested", "defeated", "local", "missing_fact"])
def test_a_released_report_replays(shared, name):
    report = Report.load(shared / f"released/report_{name}.json")
    assert frozen._as_released(replay(report).to_dict()) == frozen._as_released(report.to_dict())


@pytest.mark.parametrize(
    ("name", "cases"),
    [(name, f"{name}.cases") for name in ("arthritis", "cystitis", "returns")] + [("returns", "batch.jsonl")],
)
def test_released_cases_pass(shared, name, cases):
    policy = Policy.load(shared / f"released/{name}.delp")
    outcomes = run_cases(policy, load_cases(shared / "released" / cases)).outcomes
    assert outcomes
    assert [each for each in outcomes if not each.passed] == []
