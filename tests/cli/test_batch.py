import json

import pytest
from typer.testing import CliRunner

from rebut.cli import application
from tests.checking.cases import LAPTOPS, FormalReader

LOG = 'Ticket;Question;Bot reply\n1;member;borrow\n<i>2</i>;"member; fine; ~staff";borrow\n'
BATCH = [
    "batch",
    "log.csv",
    "-o",
    "out.jsonl",
    "--source",
    "policy/laptops.delp",
    "--column",
    "answer=Bot reply",
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rebut.checking.checker._local_reader", FormalReader)
    (tmp_path / "policy").mkdir()
    (tmp_path / "policy" / "laptops.delp").write_text(LAPTOPS)

    def run(*arguments, log=LOG):
        (tmp_path / "log.csv").write_text(log)
        return CliRunner().invoke(application(), [*BATCH, *arguments])

    return run


def test_the_summary_names_the_sentence_that_defeats_most(run, tmp_path):
    result = run("--column", "id=Ticket", "--html", "summary.html")
    assert (result.exit_code, result.stdout.splitlines()) == (
        0,
        [
            "Rows: 2",
            "  confirmed 1   50%",
            "  defeated  1   50%",
            "  undecided 0    0%",
            "  errors    0    0%",
            "",
            "Sentences that defeat most answers",
            '  1  "unless they owe a fine" (library.md)',
        ],
    )
    page = (tmp_path / "summary.html").read_text()
    assert "unless they owe a fine" in page
    assert "&lt;i&gt;2&lt;/i&gt;" in page
    again = json.loads(run("--json").stdout)
    assert (again["format"], again["reused"], again["verdicts"]["defeated"]) == (
        "rebut-batch-summary/1",
        2,
        1,
    )


@pytest.mark.parametrize(
    ("row", "gate", "code"),
    [
        ("member;borrow", "undecided,error", 0),
        ("staff;~borrow", "defeated", 1),
        ("staff;~borrow", "undecided", 1),
        ("~fine;borrow", "defeated", 0),
        ("~fine;borrow", "undecided", 1),
        ("~fine;borrow", "missing_fact", 1),
        ("~fine;borrow", "conflict", 0),
        ("member;", "defeated", 4),
        ("member;", "error", 1),
        ("member;borrow", "confirmed", 2),
    ],
)
def test_a_gate_never_passes_a_row_that_was_not_checked(run, row, gate, code):
    assert run("--fail-on", gate, log=f"Question;Bot reply\n{row}\n").exit_code == code


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--column", "Ticket"], "--column takes FIELD=NAME"),
        (["--html", "log.csv"], "is an input"),
        (["--html", "out.jsonl"], "cannot write out.jsonl"),
        (["--source", "policy", "--html", "policy/summary.html"], "would be read as part of the policy"),
        (["--workers", "2", "--scheduler", "tcp://127.0.0.1:1"], "either a number of workers"),
        (["-o", "absent/out.csv"], "the folder absent does not exist"),
    ],
)
def test_bad_usage_exits_with_2_and_writes_nothing(run, tmp_path, arguments, message):
    result = run(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["log.csv", "policy"]
