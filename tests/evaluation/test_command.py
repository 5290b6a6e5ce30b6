import json
from pathlib import Path

import jsonschema
import pytest
from pydantic import TypeAdapter
from typer.testing import CliRunner

from rebut.cli import application
from rebut.discourse.relations import Relation
from rebut.discourse.weights import Weights
from rebut.documents.document import Document
from rebut.evaluation import job, systems
from rebut.evaluation.running import Result
from rebut.evaluation.summary import Summary
from rebut.policy.policy import Policy
from rebut.policy.weighing import WeightsFile, load_weights, save_weights

ROOT = Path(__file__).parents[2]
#: The reader gets the first three right, and wrongly confirms the last.
CASES = (
    ("a member", "confirmed"),
    ("a member with a fine", "defeated"),
    ("someone", "undecided"),
    ("a member <b>in debt</b>", "defeated"),
)


def run(data, *options):
    return CliRunner().invoke(application(), ["eval", "policies", "--data", *map(str, (data, *options))])


def summary(data, *options):
    result = run(data, "--json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_rebut_is_scored_beside_its_baselines(reader, rows_file):
    found = summary(rows_file(*CASES))
    assert (found["rows"], found["sources"], found["metrics"]["accuracy"]) == (8, 2, 0.75)
    assert found["metrics"]["false_confirm_rate"] == pytest.approx(1 / 3)
    assert found["metrics"]["true_confirm_rate"] == 1
    assert found["confusion"]["defeated"] == {"confirmed": 2, "defeated": 2, "undecided": 0}
    assert found["misses"] == [{"expected": "defeated", "got": "confirmed", "rows": 2}]
    assert {name: each["metrics"]["accuracy"] for name, each in found["baselines"].items()} == {
        "majority": 0.5,
        "nli": 0.25,
    }
    assert found["versions"]["models"] == {"keywords": "1"}


def test_the_terminal_and_the_page_show_the_same_figures(reader, rows_file, tmp_path):
    shown = run(rows_file(*CASES), "--html", tmp_path / "page.html").stdout
    page = (tmp_path / "page.html").read_text("utf-8")
    for text in ("8 rows scored and 0 failed", "Wrongly confirmed", "75% (75–75)", "Whole-text NLI"):
        assert text in shown
        assert text in page
    assert page.count('<details class="miss">') == page.count('<ul class="tree">') == 2
    assert "&lt;b&gt;in debt" in page
    assert "<svg" in page


def test_a_failed_row_is_counted_apart_and_tried_again(reader, rows_file):
    data = rows_file(*CASES[:2], ("garbled", "confirmed"), policies=1)
    found = summary(data)
    assert (found["rows"], found["failed"], found["metrics"]["accuracy"]) == (2, 1, 1)
    assert found["errors"] == {"p0-2": "the reply is garbled"}
    assert found["baselines"]["nli"]["rows"] == 2
    assert "p0-2: the reply is garbled" in run(data).stdout
    assert reader.cases[3:] == ["garbled"]


def test_with_no_row_scored_the_command_fails(reader, rows_file):
    result = run(rows_file(("garbled", "confirmed")), "--json")
    assert (result.exit_code, result.stdout) == (4, "")
    assert "every row failed" in result.stderr


def test_an_interrupted_run_loses_no_row(reader, rows_file):
    data, reader.stop_after = rows_file(*CASES), 5
    assert run(data).exit_code != 0
    reader.stop_after = None
    assert summary(data)["rows"] == len(reader.cases) == 8
    summary(data, "--fresh", "--limit", 2, "--jobs", 2)
    assert len(reader.cases) == 10


def test_changed_code_is_measured_again_but_its_baseline_is_not(reader, nli, rows_file, monkeypatch):
    data = rows_file(*CASES)
    summary(data)
    monkeypatch.setattr(systems, "fingerprint", lambda *_: "changed")
    summary(data)
    assert (len(reader.cases), len(nli.pairs)) == (16, 8)


def test_baselines_can_be_skipped(reader, nli, rows_file):
    assert list(summary(rows_file(*CASES), "--no-baselines")["baselines"]) == ["majority"]
    assert not nli.pairs


def test_two_way_labels_take_any_refusal_to_confirm(reader, rows_file):
    found = summary(rows_file(CASES[0], ("someone", "not_confirmed"), CASES[1]))
    assert (found["two_way"], found["metrics"]["accuracy"]) == (True, 1)


def test_ready_made_policies_replace_their_sources(reader, rows_file, tmp_path):
    text = reader.compile([Document("rules", "Rules.")]).to_text()
    (tmp_path / "p1.delp").write_text(text)
    data = rows_file(CASES[0])
    result = run(data, "--policies", tmp_path, "--json")
    assert "no .delp file" in result.stderr
    assert (json.loads(result.stdout)["rows"], json.loads(result.stdout)["metrics"]["accuracy"]) == (1, 1)
    (tmp_path / "p1.delp").write_text(text.replace("borrow -< member", "borrow -< guest"))
    assert summary(data, "--policies", tmp_path)["metrics"]["accuracy"] == 0


def test_the_llm_is_also_asked_as_a_judge(reader, rows_file, server, monkeypatch):
    from rebut.models.chat.client import Chat

    reader.chat = Chat("m")
    monkeypatch.setattr(job, "LlmReader", lambda *_, **__: reader)
    judged = {"reasoning": "", "verdict": "defeated", "defeat_probability": 0.9}
    server.script(lambda request: "Sorry." if "someone" in request["messages"][1]["content"] else judged)
    found = summary(rows_file(*CASES, policies=1), "--llm", "m")
    judge = found["baselines"]["llm_judge"]
    assert (judge["rows"], judge["failed"], judge["metrics"]["accuracy"]) == (3, 1, pytest.approx(2 / 3))
    assert found["ablation"][0]["name"] == "llm_judge"


def test_discourse_weights_lean_a_conflict_that_equal_weights_leave_level(reader, rows_file):
    arms = summary(rows_file(CASES[0], ("a guest in a rush", "defeated")))["ablation"]
    assert [(arm["name"], arm["f1"]["value"]) for arm in arms] == [
        ("nli", 0),
        ("equal_weights", 0),
        ("discourse_weights", 1),
    ]
    assert arms[2]["gain"] == {"value": 1, "interval": [1, 1]}


def test_a_fit_is_written_if_it_helps_on_other_sources(reader, rows_file, tmp_path):
    data = rows_file(*[("a guest in a rush", "confirmed")] * 3, policies=6)
    fit = summary(data, "--fit", tmp_path / "weights.json")["fit"]
    assert (fit["fitted_on"], fit["tested_on"], fit["helps"]) == (9, 9, True)
    weights = load_weights(tmp_path / "weights.json")
    assert weights.of([Relation.BACKGROUND], nucleus=False) > weights.of([Relation.CAUSE])


def test_a_fit_that_fails_on_other_sources_is_not_written(reader, rows_file, tmp_path):
    data = rows_file(("a guest in a rush", "confirmed"), policies=6)
    assert run(data, "--part", "heldout", "--export", tmp_path / "held.jsonl").exit_code == 0
    held = {json.loads(line)["id"] for line in (tmp_path / "held.jsonl").read_text().splitlines()}
    rows = [json.loads(line) for line in data.read_text().splitlines()]
    data.write_text(
        json.dumps([row | {"expected": "defeated"} if row["id"] in held else row for row in rows])
    )
    fit = summary(data, "--fit", tmp_path / "weights.json")["fit"]
    assert fit["nucleus"] < Weights.default().nucleus
    assert fit["brier_change"]["value"] > 0
    assert not (tmp_path / "weights.json").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "rows.jsonl"], "it is also an input"),
        (["--html", "nowhere/page.html"], "the folder nowhere does not exist"),
        (["--policies", "."], "as p0.delp is"),
        (["--fit", "weights.json"], "at least 4 sources, not 2"),
        (["--assume", "all"], "assume cannot be 'all'"),
        (["--limit", "0"], "--limit"),
    ],
)
def test_bad_usage_is_refused_before_any_row_runs(reader, rows_file, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    result = run(rows_file(*CASES), *options)
    assert (result.exit_code, reader.cases) == (2, [])
    assert message in result.stderr


def test_a_file_found_in_the_data_folder_is_not_overwritten(reader, rows_file, tmp_path):
    data = rows_file(*CASES).rename(tmp_path / "policies.jsonl")
    assert run(tmp_path, "-o", data).exit_code == 2


@pytest.mark.parametrize(
    ("name", "kind"), [("evaluation", Summary), ("evaluation-row", Result), ("weights", WeightsFile)]
)
def test_the_published_schemas_are_current_and_take_the_samples(name, kind):
    schema = json.loads((ROOT / "docs" / f"{name}.schema.json").read_text("utf-8"))
    assert schema == {"$schema": schema["$schema"], **TypeAdapter(kind).json_schema()}
    jsonschema.validate(
        json.loads((Path(__file__).parent / "samples" / f"{name}-v1.json").read_text()), schema
    )


def test_what_is_written_fits_its_schema(reader, rows_file, tmp_path):
    found = summary(rows_file(*CASES), "-o", tmp_path / "results.jsonl")
    jsonschema.validate(found, TypeAdapter(Summary).json_schema())
    lines = [json.loads(line) for line in (tmp_path / "results.jsonl").read_text().splitlines()]
    jsonschema.validate(lines[0], TypeAdapter(Result).json_schema())
    assert len(lines) == 8
    assert lines[0]["versions"]["data"] == found["versions"]["data"]
    assert lines[0]["predictions"]["rebut"]["report"]["program"]


@pytest.mark.full
def test_the_local_reader_and_the_nli_baseline_run_for_real(tmp_path):
    source = "Members may borrow a laptop unless they owe a fine."
    cases = {"confirmed": "I am a member and I owe no fine.", "defeated": "I am a member. I owe a fine."}
    rows = [
        {"source": source, "case": c, "answer": "You may borrow a laptop.", "expected": e}
        for e, c in cases.items()
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    found = summary(tmp_path / "rows.json")
    assert found["metrics"]["accuracy"] == 1
    assert found["baselines"]["nli"]["rows"] == 2


def test_compile_takes_a_fitted_table(reader, tmp_path):
    reader.compile([Document("rules", "Rules.")]).save(tmp_path / "rules.delp")
    save_weights(Weights(0.91, 0.33, {}), tmp_path / "weights.json")
    arguments = ["compile", str(tmp_path / "rules.delp"), "--weights", str(tmp_path / "weights.json")]
    written = Policy.parse(CliRunner().invoke(application(), arguments).stdout)
    assert {rule.weight for rule in written.rules} == {0.91, 0.33}
