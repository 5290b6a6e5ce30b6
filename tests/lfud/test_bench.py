import csv
import json
import os
import subprocess
import sys
import threading

import pytest

from tests.lfud.made import (
    PROPOSITIONS,
    as_json,
    expert,
    lfud,
    lines_of,
    prompt_in,
    published_rows,
    refusal,
    save_bigbench,
    save_csv,
)
from tests.models.chat.scripted import failure

MENDED = {"reason": "Fine.", "no_fallacy": True, "same_matter": True}


@pytest.fixture
def bench(published, server):
    return lambda *words, code=0: as_json("bench", "--data", published, "--llm", "m", *words, code=code)


def test_a_model_that_is_always_right(bench, server, tmp_path):
    server.script(lambda request: MENDED if request["model"] == "judge" else expert(request))
    found = bench("--negatives", save_bigbench(tmp_path / "big.csv"), "--judge", "judge", "--orders", 4)
    metrics = found["metrics"]
    assert {name: each["accuracy"] for name, each in metrics.items()} == {f"task{n}": 1 for n in range(1, 6)}
    assert [each["chance"] for each in metrics.values()] == [0.5, 0.25, 0.5, 0.5, None]
    assert (metrics["task1"]["valid_sentences"], metrics["task1"]["valid_accuracy"]) == (4, 1)
    letters = dict.fromkeys("ABCD", 0.25)
    assert metrics["task2"]["order"] == {"questions": 8, "changed": 0, "always_right": 1, "letters": letters}
    assert (metrics["task2"]["word_counts"], metrics["task3"]["option_length"]) == (1, 0.5)
    assert metrics["task5"]["judges"] == ["judge (model)"]
    assert found["paper"]["GPT-4"]["task2"] == 0.8619
    assert "means nothing" not in str(found["notes"]) and "Word counts alone" in str(found["notes"])


def test_a_model_that_always_says_b(bench, server):
    server.script("B, since a premise repeats")
    metrics = bench("--tasks", "2,3")["metrics"]
    assert {name: each["accuracy"] for name, each in metrics.items()} == {"task2": 0.25, "task3": 1}
    assert list(metrics["task2"]["by_type"].values()) == [0, 1, 0, 0]
    assert metrics["task3"]["order"] == {"questions": 8, "changed": 1, "always_right": 0, "letters": {"B": 1}}


def test_always_saying_yes_is_shown_up(bench, server, tmp_path):
    server.script("Yes.")
    alone = bench("--tasks", 1)
    assert (alone["metrics"]["task1"]["accuracy"], alone["metrics"]["task1"]["word_counts"]) == (1, None)
    assert "its score means nothing" in alone["notes"][0]
    mixed = bench("--tasks", 1, "--negatives", save_bigbench(tmp_path / "big.csv"))["metrics"]["task1"]
    assert (mixed["accuracy"], mixed["valid_accuracy"], mixed["balanced_accuracy"]) == (8 / 12, 0, 0.5)


@pytest.mark.parametrize("reply", ["A or B", ""])
def test_unparsed_replies_are_wrong_and_shown(bench, server, reply):
    server.script(reply)
    found = bench("--tasks", 3)
    score = found["metrics"]["task3"]
    assert (score["accuracy"], score["unparsed"], score["order"]) == (0, 8, None)
    assert found["unparsed"]["0.3"] == reply


def test_unchanged_and_emptied_rewrites_fail_and_reach_no_judge(bench, server):
    server.script(lambda request: prompt_in(request).splitlines()[0] if "bees" in prompt_in(request) else "")
    score = bench("--tasks", 5, "--judge", "judge")["metrics"]["task5"]
    assert (score["accuracy"], score["unchanged"], score["emptied"]) == (0, 4, 4)
    assert {request["model"] for request in server.requests} == {"m"}


def test_a_judge_needs_both_conditions_and_its_failure_is_no_score(bench, server):
    def judging(fault):
        def reply(request):
            if "response_format" not in request:
                return expert(request)
            return fault if "mark0" in request["messages"][1]["content"] else MENDED

        return reply

    server.script(judging(failure(400, "overloaded")))
    score = bench("--tasks", 5, "--judge", "m", code=4)["metrics"]["task5"]
    assert (score["accuracy"], score["unjudged"]) == (None, 2)
    server.script(judging(MENDED | {"same_matter": False}))
    found = bench("--tasks", 5, "--judge", "m")
    assert found["metrics"]["task5"]["accuracy"] == 0.75
    assert found["notes"] == ["The model judged its own rewrites, which may flatter it."]


def test_people_judge_in_a_sheet(bench, server, published, tmp_path):
    server.script("=SUM(1) is all that follows")
    asked = ("--tasks", 5, "--sheet", sheet := tmp_path / "sheet.csv")
    assert bench(*asked)["metrics"]["task5"]["accuracy"] is None
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["rewrite"] for row in rows] == ["'=SUM(1) is all that follows"] * 8

    def marked(*marks):
        filled = [row | {"mended": mark, "marker": "R"} for row, mark in zip(rows, marks, strict=False)]
        return save_csv(sheet, filled[::-1], delimiter=";")

    marked("Yes", *[""] * 7)
    assert bench(*asked)["metrics"]["task5"]["unjudged"] == 7
    before = marked("Yes", "y", *["no"] * 6).read_bytes()
    score = bench(*asked)["metrics"]["task5"]
    assert (score["accuracy"], score["judges"], sheet.read_bytes()) == (0.25, ["R (person)"], before)
    command = ("bench", "--data", published, "--llm", "m", *asked)
    server.script("Another rewrite entirely.")
    assert "lacks this run's rewrite for 0.5" in refusal(*command, "--fresh")
    marked("maybe")
    assert "sheet.csv, line 2: `mended` is 'maybe'" in refusal(*command)


def test_no_sheet_is_written_while_a_rewrite_is_missing(bench, server, tmp_path):
    server.script(failure(400, "busy"), "Nothing follows from that.")
    bench("--tasks", 5, "--sheet", sheet := tmp_path / "sheet.csv", code=4)
    assert not sheet.exists()
    bench("--tasks", 5, "--sheet", sheet)
    assert len(sheet.read_text("utf-8").splitlines()) == 9


def test_the_papers_split_is_shown_to_leak(server, tmp_path):
    server.script("A")
    path = save_csv(tmp_path / "rows.csv", published_rows(PROPOSITIONS))
    command = ("bench", "--data", path, "--llm", "m", "--tasks", 2, "--split", "test")
    clean, leaky = as_json(*command), as_json(*command, "--split-by", "sentence")
    assert clean["metrics"]["task2"]["questions"] == leaky["metrics"]["task2"]["questions"] == 4
    assert (set(clean["leak"].values()), set(leaky["leak"].values())) == ({0}, {1})
    assert "This split leaks" in leaky["notes"][-1] and "leaks" not in str(clean["notes"])


def test_a_seed_fixes_the_sample(bench, server, tmp_path):
    def sample(seed):
        bench("--tasks", "2,3", "--limit", 3, "--seed", seed, "-o", tmp_path / "out.jsonl")
        return [row["id"].split(".")[0] for row in lines_of(tmp_path / "out.jsonl")]

    server.script("A")
    first = sample(0)
    assert first == sample(0) != sample(1) and first[:3] == first[3:]


def test_a_failure_is_no_result_and_only_it_is_asked_again(bench, server):
    server.script(lambda request: failure(400, "busy") if "type 0" in prompt_in(request) else "B")
    found = bench("--tasks", 3, "--orders", 1, code=4)
    score = found["metrics"]["task3"]
    assert (score["accuracy"], score["questions"], score["failed"]) == (1, 6, 2)
    assert "busy" in found["errors"]["0.3"]
    server.script("A")
    assert bench("--tasks", 3, "--orders", 1)["metrics"]["task3"]["accuracy"] == 0.75
    assert len(server.requests) == 10
    assert bench("--tasks", 3, "--orders", 1, "--fresh")["metrics"]["task3"]["accuracy"] == 0


def test_a_server_that_only_fails_ends_the_run_early(server, tmp_path):
    server.script(failure(404, "no such model"))
    path = save_csv(tmp_path / "rows.csv", published_rows([f"Fact {n} holds." for n in range(10)]))
    done = lfud("bench", "--data", path, "--llm", "m", "--json")
    assert (done.exit_code, done.stdout) == (4, "") and "no such model" in done.stderr
    assert len(server.requests) < 100


def test_a_killed_run_keeps_its_replies(bench, server, published):
    stuck, released = threading.Event(), threading.Event()

    def reply(request):
        if prompt_in(request).startswith("Original"):
            stuck.set()
            released.wait(60)
        return expert(request)

    server.script(reply)
    command = [sys.executable, "-m", "rebut.cli", "lfud", "bench", "--data", published, "--llm", "m"]
    with subprocess.Popen(command, env=os.environ, stderr=subprocess.DEVNULL) as process:
        stuck.wait(60)
        process.kill()
    released.set()
    server.script(lambda request: again.append(request) or expert(request))
    again = []
    assert bench("--tasks", "1,2,3,4")["metrics"]["task4"]["accuracy"] == 1
    assert len(again) <= 32  # of 64: only those that were in hand


def test_the_terminal_shows_it_all(server, tmp_path):
    server.script("[bold]\x1b[2J hmm")
    rows = published_rows()
    rows[1]["task3"]["options"] = ["Something.", ""]
    done = lfud("bench", "--data", save_csv(tmp_path / "rows.csv", rows), "--llm", "m")
    assert done.exit_code == 0 and "\x1b" not in done.stdout
    for words in (
        "Chance",
        "Word counts",
        "false causality",
        "GPT-4",
        "line 3, task 3",
        "[bold]",
        "means nothing",
    ):
        assert words in done.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name the model to score"),
        ("--llm m --tasks 2,6", "--tasks must list numbers from 1 to 5"),
        ("--llm m --model n", "not both"),
        ("--llm m --judge j --sheet s.csv", "not both"),
        ("--llm m --judge j --tasks 2", "are for task 5"),
        ("--llm m -o LFUD.csv", "it is also an input"),
        ("--llm m --negatives LFUD.csv", "expected BIG-bench's statements"),
        ("--adapter .", "adapter_config.json"),
    ],
)
def test_bad_usage_is_refused_before_any_request(published, server, monkeypatch, words, message):
    monkeypatch.chdir(published.parent)
    assert message in refusal("bench", "--data", published, *words.split())
    assert not server.requests


def test_a_task_that_the_set_lacks_is_refused(server, tmp_path):
    path = save_bigbench(tmp_path / "big.csv")
    assert "has no task 2; it has 1" in refusal("bench", "--data", path, "--llm", "m", "--tasks", 2)


def test_the_export_holds_the_same_prompts_and_needs_no_model(published, bench, server, tmp_path):
    done = lfud("bench", "--data", published, "--tasks", "1,3", "--export", folder := tmp_path / "tasks")
    assert done.exit_code == 0 and "means nothing" in done.stderr and not server.requests
    assert json.loads((folder / "rebut_lfud.yaml").read_text())["task"] == [
        "rebut_lfud_task1",
        "rebut_lfud_task3",
    ]
    server.script("A")
    bench("--tasks", 3, "--orders", 1)
    exported = {row["prompt"] for row in lines_of(folder / "rebut_lfud_task3.jsonl")}
    assert exported == set(map(prompt_in, server.requests))


def test_the_published_file_is_scored_by_its_own_answers(shared, server):
    server.script("(B)")
    path = shared / "data/lfud/LFUD.csv"
    score = as_json("bench", "--data", path, "--llm", "m", "--tasks", 2, "--orders", 1)["metrics"]["task2"]
    assert (score["accuracy"], len(score["by_type"])) == (202 / 804, 12)
    assert 0.2 < score["interval"][0] < 0.25 < score["interval"][1] < 0.3
