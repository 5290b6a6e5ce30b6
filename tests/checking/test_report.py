import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

import rebut
from rebut.checking.report import Reason, Report
from rebut.checking.verdicts import replay
from tests.checking.cases import LAPTOPS, REFUNDS, FormalReader

ROOT = Path(__file__).parents[2]
SAMPLE = Path(__file__).parent / "samples" / "report-v1.json"


def check(case, answer="refund"):
    return rebut.check(REFUNDS, case=case, answer=answer, reader=FormalReader())


def test_the_published_schema_is_the_current_one():
    assert json.loads((ROOT / "docs" / "report.schema.json").read_text("utf-8")) == Report.schema()


@pytest.mark.parametrize("case", ["", "days = 31 days", "days = 3 days; sale; faulty"])
def test_a_report_is_plain_json_that_fits_the_schema_and_reads_back(case):
    report = rebut.contest(check(case), facts={"sale": True})
    written = json.loads(report.to_json())
    jsonschema.validate(written, Report.schema())
    assert written == report.to_dict()
    assert Report.from_dict(written) == report == replay(report)


def test_a_version_1_report_still_loads_and_replays():
    jsonschema.validate(json.loads(SAMPLE.read_text("utf-8")), Report.schema())
    saved = Report.load(SAMPLE)
    again = replay(saved)
    assert (
        (again.verdict, again.defeat_probability)
        == (saved.verdict, saved.defeat_probability)
        == ("defeated", 0.79)
    )


def test_the_contracts_fields_are_there():
    written = check("sale").to_dict()
    answer = "format verdict reason defeat_probability hallucination claims fallacies omitted skipped"
    answer += " unread reader models program"
    claim = "text span literal verdict reason defeat_probability instead quotes questions assumed tree"
    assert set(written) >= set(answer.split())
    assert set(written["claims"][0]) >= set(claim.split())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "rebut-report/2"}, "its format is 'rebut-report/2'"),
        ({"verdict": "fine"}, "the report: verdict:"),
    ],
)
def test_a_damaged_report_names_the_field(change, message):
    with pytest.raises(rebut.InputError, match=message):
        Report.from_dict(check("sale").to_dict() | change)


def test_a_gate_passes_only_the_reasons_it_allows():
    missing = check("")
    assert check("days = 3 days").passes()
    assert not missing.passes()
    assert missing.passes(allow="abstained, missing_fact")
    assert not check("sale").passes(allow=list(Reason))
    with pytest.raises(rebut.InputError, match="unknown reason 'defeated'"):
        missing.passes(allow=["defeated"])


def test_an_allowed_reason_does_not_hide_another_claims():
    report = rebut.check(LAPTOPS, answer="borrow; parking", reader=FormalReader())
    assert not report.passes(allow="missing_fact")
    assert replace(report, claims=report.claims[:1]).passes(allow="missing_fact")


def test_a_report_does_not_depend_on_the_hash_seed():
    script = (
        "from rebut.checking.verdicts import decide; from tests.checking.test_flips import random_program;"
        "print([decide(random_program(seed), flips=True) for seed in range(15)])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
