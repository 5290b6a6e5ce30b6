import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from filelock import FileLock

from rebut.lfud.local import LocalModel
from tests.lfud.training.tiny import write_data, write_lines
from tests.models.chat.scripted import failure

CONFIG = Path(__file__).with_name("study.toml").read_text()
ARMS = CONFIG.partition("[ablations]")[0]
TRANSFER = CONFIG.partition("[logic]")[0] + "[transfer]" + CONFIG.partition("[transfer]")[2]


@pytest.fixture
def study(rebut, tiny, tmp_path):
    def run(text, *words):
        (write_data(tmp_path) / "study.toml").write_text(text.replace("MODEL", tiny))
        code, out, said = rebut(
            "lfud", "study", tmp_path / "study.toml", "-o", tmp_path / "out", "--json", *words
        )
        assert out or code == 130, said
        return code, out and json.loads(out), said

    return run


@pytest.fixture
def fluent(monkeypatch):
    """Random weights write nothing that a judge would be shown."""
    texts = ["Nothing follows from this one case.", ""]
    monkeypatch.setattr(LocalModel, "write", lambda *_, **__: texts)


def accuracies(summary):
    return {row["arm"]: row["accuracy"]["value"] for table in summary["tables"] for row in table["rows"]}


def test_every_experiment_runs_once_and_has_a_table_and_a_plot(study, server, tmp_path, monkeypatch):
    server.script({"reason": "It is noise.", "no_fallacy": True, "same_matter": False})
    code, summary, _ = study(CONFIG + 'judge = "marker"\n')
    assert (code, summary["runs"], summary["finished"]) == (0, 8, 8)
    assert {table["experiment"]: [row["arm"] for row in table["rows"]] for table in summary["tables"]} == {
        "arms": ["Origin", "Origin+LOGIC", "Origin+LFUD"],
        "scale": ["Origin", "25% of LFUD", "Origin+LFUD"],
        "tasks": ["Origin", "without task 1", "Origin+LFUD"],
        "types": ["Origin", "without false dilemma", "Origin+LFUD"],
        "transfer": ["Original", "Fine-tuned"],
    }
    plots = {
        path.stem: "".join(ElementTree.parse(path).getroot().itertext())
        for path in tmp_path.glob("out/*.svg")
    }
    assert len(plots) == 5
    assert "without false dilemma" in plots["types"]
    assert "| Origin+LOGIC | 16 " in (tmp_path / "out" / "tables.md").read_text()
    assert not list(tmp_path.glob("out/runs/*/weights"))
    monkeypatch.delattr(LocalModel, "load")
    code, again, said = study(ARMS)
    assert (code, again["tables"], "3 of 3 runs are finished" in said) == (0, summary["tables"][:1], True)
    assert [path.name for path in tmp_path.glob("out/*.svg")] == ["arms.svg"]


def test_a_stopped_study_loses_nothing_and_leaves_another_process_s_run_alone(study, tmp_path, monkeypatch):
    calls = []

    def choose(_, prompts, __):
        calls.append(prompts)
        if len(calls) == 4:  # the second batch of the second run
            raise KeyboardInterrupt
        return [0] * len(prompts)

    monkeypatch.setattr(LocalModel, "choose", choose)
    rows = [{"premises": ["So."], "conclusion": f"{n}.", "label": n % 2 == 0} for n in range(6)]
    write_lines(tmp_path / "test.jsonl", rows)
    full = f'{ARMS}test = "test.jsonl"'.replace(
        "[training]", 'keep_weights = true\n[training]\nmethod = "full"'
    )
    assert study(full)[0] == 130
    assert accuracies(study(full, "--report")[1]) == {"Origin": 0.5}
    with FileLock(next(tmp_path.glob("out/runs/*logic*")) / ".lock"):
        assert list(accuracies(study(full)[1])) == ["Origin", "Origin+LFUD"]
    _, summary, said = study(full)
    assert (summary["scored"], len(calls), "Training on" in said) == (3, 3 * 2 + 1, False)
    assert len(list(tmp_path.glob("out/runs/*/weights/model.safetensors"))) == 3


def test_people_mark_the_rewrites_and_an_empty_one_fails(study, fluent, tmp_path):
    code, summary, said = study(TRANSFER)
    assert (code, summary["scored"], summary["tables"], "fill in `mended`" in said) == (0, 0, [], True)
    for sheet in tmp_path.glob("out/runs/*/sheet.csv"):
        mark = "yes" if "fine-tuned" in sheet.parent.name else "no"
        sheet.write_text(sheet.read_text().replace("case.,,", f"case.,{mark},"))
    assert accuracies(study(TRANSFER)[1]) == {"Original": 0, "Fine-tuned": 0.5}


def test_a_judge_marks_the_rewrites_once_and_its_failure_is_no_score(study, fluent, server):
    judged = TRANSFER + 'judge = "marker"\n'
    server.script(failure(400, "not today"))
    code, summary, _ = study(judged)
    assert (code, summary["finished"], summary["tables"]) == (4, 2, [])
    server.script({"reason": "It is mended.", "no_fallacy": True, "same_matter": True})
    assert accuracies(study(judged)[1]) == {"Original": 0.5, "Fine-tuned": 0.5}
    asked = len(server.requests)
    assert (study(judged)[0], len(server.requests)) == (0, asked)


def test_what_is_too_long_is_counted_in_the_notes(study, tmp_path):
    rows = [{"premises": ["Long." * size], "conclusion": "So.", "label": "True"} for size in (1, 90)]
    write_lines(tmp_path / "test.jsonl", rows)
    (note,) = study(ARMS + 'test = "test.jsonl"', "--report")[1]["notes"]
    assert "left out 1 of 2 FOLIO test rows" in note
    assert "longer than the window of 300 tokens" in note
