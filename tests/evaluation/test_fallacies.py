import json
import random

import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score
from typer.testing import CliRunner

from rebut.cli import application
from rebut.evaluation.fallacies import datasets
from rebut.evaluation.fallacies.datasets import Sample
from rebut.evaluation.fallacies.scores import Guess, score
from rebut.fallacies import Kind
from tests.fallacies.replies import NONE, STEP, TEXT, reply
from tests.models.chat.scripted import failure

SOUND = "The shop opens at <b>nine</b>."


def run(name, data, *options):
    return CliRunner().invoke(application(), ["eval", name, "--data", *map(str, (data, *options))])


@pytest.fixture
def comments(tmp_path):
    """Two articles in CoCoLoFa's format. The second calls a sound comment a fallacy."""
    labels = [[(TEXT, "appeal to majority"), (SOUND, "none")], [(f"{SOUND} Go.", "slippery slope")]]
    articles = [
        {
            "id": a,
            "comments": [{"id": f"{a}-{c}", "comment": t, "fallacy": f} for c, (t, f) in enumerate(each)],
        }
        for a, each in enumerate(labels)
    ]
    (tmp_path / "dev.json").write_text(json.dumps(articles))
    return tmp_path


def judging(request):
    return reply() if STEP in request["messages"][1]["content"] else NONE


def test_scores_agree_with_scikit_learn():
    rng, kinds = random.Random(0), list(Kind)[:4]
    named = [rng.choice([*kinds, None]) for _ in range(200)]
    rows = [Sample(str(n), str(n // 4), "", bool(k), (k,) if k else ()) for n, k in enumerate(named)]
    guesses = [Guess(rng.random(), rng.choice(kinds)) for _ in rows]
    metrics = score(list(zip(rows, guesses, strict=True)), naming=False).metrics
    flags = [row.fallacious for row in rows], [guess.flags for guess in guesses]
    assert metrics["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(*flags))
    pairs = [(kind, guess.kind) for kind, guess in zip(named, guesses, strict=True) if kind]
    assert metrics["macro_f1"] == pytest.approx(f1_score(*zip(*pairs, strict=True), average="macro"))


def test_any_marked_kind_is_right_and_spans_are_scored_by_overlap(tmp_path):
    row = {"text": "x" * 40, "labels": [[0, 10, "straw man"], [10, 20, "tu quoque"], [20, 40, "nothing"]]}
    (tmp_path / "gold_standard_dataset.jsonl").write_text(json.dumps(row))
    (sample,) = datasets.load("mafalda", tmp_path)
    metrics = score([(sample, Guess(0.9, Kind.AD_HOMINEM, (10, 30)))], naming=False).metrics
    assert (metrics["kind_accuracy"], metrics["span_f1"], metrics["false_alarm_rate"]) == (1, 0.5, None)


def test_a_run_is_scored_beside_its_baselines_and_resumes(server, comments):
    server.script(judging)
    summary = json.loads(run("CoCoLoFa", comments, "--llm", "m", "--json").stdout)
    assert (summary["rows"], summary["metrics"]["balanced_accuracy"]) == (3, 0.75)
    assert summary["baselines"]["majority"]["metrics"]["balanced_accuracy"] == 0.5
    assert summary["baselines"]["word_counts"]["rows"] == 3
    again = run("cocolofa", comments, "--llm", "m", "--html", comments / "page.html")
    assert "Balanced accuracy" in again.stdout
    assert len(server.requests) == 3
    assert "&lt;b&gt;nine&lt;/b&gt;. Go." in (comments / "page.html").read_text("utf-8")


def test_a_failed_row_is_counted_apart(server, comments):
    server.script(
        lambda request: failure(400, "no") if "Go." in str(request["messages"][1]) else judging(request)
    )
    summary = json.loads(run("cocolofa", comments, "--llm", "m", "--json").stdout)
    assert (summary["rows"], summary["failed"], list(summary["errors"])) == (2, 1, ["1-0"])


def test_the_local_finder_runs_for_real(tmp_path):
    (tmp_path / "edu_test.csv").write_text(f'updated_label,source_article\nad populum,"{STEP}"\n')
    result = run("logic", tmp_path, "--json", "--fresh", "-o", tmp_path / "rows.jsonl")
    assert json.loads(result.stdout)["metrics"]["accuracy"] == 1
    assert json.loads((tmp_path / "rows.jsonl").read_text())["guess"]["kind"] == "ad_populum"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,b\n1,2\n", [], "line 2: `source_article` is missing"),
        ("source_article,updated_label\nHi.,sophistry\n", [], "row 1: 'sophistry' is not a fallacy"),
        ("source_article,updated_label\n", [], "holds no row"),
        ("", ["--require-complete"], "has texts and no checks"),
    ],
)
def test_bad_input(tmp_path, content, options, message):
    (tmp_path / "rows.csv").write_text(content)
    result = run("logic", tmp_path / "rows.csv", *options)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(("name", "rows"), [("logic", 300), ("cocolofa", 1538), ("mafalda", 100)])
def test_the_real_files_load(shared, name, rows):
    assert len(datasets.load(name, shared / "data" / name)) == rows
