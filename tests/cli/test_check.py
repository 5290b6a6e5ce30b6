"""`rebut check`, `compile` and `contest`, with a reader that needs no model."""

import json
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rebut.checking import checker
from rebut.cli import application
from rebut.errors import ModelError
from rebut.policy.policy import Policy
from tests.checking.cases import BAGS, LAPTOPS, FormalReader

CHECK = ("check", "rules.delp", "--answer", "borrow")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / ".cache"))
    monkeypatch.setattr(checker, "_local_reader", FormalReader)
    files = {
        "rules.delp": LAPTOPS,
        "rules.txt": LAPTOPS,
        "bags.delp": BAGS,
        "empty.md": "\n",
        "empty.delp": "% nothing yet\n",
        "binary.md": "\0\1\2",
        "syntax.delp": "p -< a\nq -< b.",
        "unsafe.delp": "p(X) -< a.",
        "strict.delp": "a.\np <- a.\n~p <- a.",
        "broken.json": '[{"role": "user",\n"content": }]',
        "list.json": "[1]",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def run(*words, stdin=None):
    return CliRunner().invoke(application(), words, input=stdin)


@pytest.mark.parametrize(
    ("case", "code", "verdict"), [("member", 0, "confirmed"), ("fine", 1, "defeated"), ("", 3, "undecided")]
)
def test_the_exit_code_is_the_verdict(case, code, verdict):
    shown, written = run(*CHECK, "--case", case), run(*CHECK, "--case", case, "--json")
    assert (shown.exit_code, written.exit_code, shown.stderr) == (code, code, "")
    assert shown.stdout.startswith(verdict.upper())
    assert json.loads(written.stdout)["verdict"] == verdict


def test_a_gate_can_allow_a_reason():
    assert run(*CHECK, "--allow", "missing_fact").exit_code == 0
    assert run(*CHECK, "--allow", "abstained,no_claims").exit_code == 3
    assert run(*CHECK, "--allow", "missing_fact", "--case", "fine").exit_code == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("case.txt", "member; fine"),
        ("case.txt", "User: member\nBot: staff\nUser: fine"),
        ("case.json", '[{"role": "user", "content": "fine"}, {"role": "assistant", "content": "staff"}]'),
        ("case.json", '{"messages": [{"role": "tool", "content": "fine"}]}'),
        ("case.json", '{"id": 7, "chat": [{"role": "user", "content": "fine"}]}'),
        ("case.json", '{"log": [{"sender": "user", "text": "fine"}, {"sender": "bot", "text": "staff"}]}'),
        ("case.jsonl", '{"role": "user", "content": "member"}\n\n{"role": "user", "content": "fine"}\n'),
    ],
)
def test_a_case_file_is_text_or_messages(name, text):
    Path(name).write_text(text, encoding="utf-8-sig")
    assert run(*CHECK, "--case-file", name).exit_code == 1


def test_facts_an_answer_on_stdin_and_a_page():
    Path("facts.json").write_text('{"member": true, "fine": false}')
    words = ("--answer-file", "-", "--facts", "facts.json", "--case", "fine", "--html", "report.html")
    done = run("check", "rules.delp", *words, stdin="borrow")
    assert done.exit_code == 0
    assert "fine is false; the case says true" in done.stdout
    assert "Members may borrow a laptop" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("check", "--answer", "a"), "there is no source"),
        (("check", "rules.delp"), "there is no answer"),
        (("check", "rules.delp", "--answer", ""), "the answer is empty"),
        (("check", "empty.md", "--answer", "a"), "empty.md"),
        (("check", "empty.delp", "--answer", "a"), "empty.delp: the policy file has no rules"),
        (("check", "gone.md", "--answer", "a"), "gone.md: no such file"),
        (("check", "binary.md", "--answer", "a"), "binary.md: a binary file"),
        (("check", "syntax.delp", "--answer", "a"), "syntax.delp, line "),
        (("check", "unsafe.delp", "--answer", "a"), "unsafe.delp, line 1, column 1: unsafe variable X"),
        (
            ("check", "strict.delp", "--answer", "a"),
            "strict.delp, line 3, column 1: the facts and strict rules",
        ),
        ((*CHECK, "--case", "a", "--case-file", "b"), "give --case or --case-file, not both"),
        ((*CHECK, "--case-file", "broken.json"), "broken.json, line 2, column 12: not JSON"),
        ((*CHECK, "--facts", "list.json"), "facts must be one JSON object"),
        ((*CHECK, "--assume", "all"), "choose one of exceptions, none"),
        ((*CHECK, "--allow", "anything"), "unknown reason 'anything'"),
        ((*CHECK, "--samples", "3"), "need an LLM"),
        ((*CHECK, "--html", "rules.delp"), "it is also an input"),
        (("compile", "rules.txt", "-o", "no/such.delp"), "the folder no does not exist"),
        (("compile", ".", "-o", "rules.txt"), "only a file that ends in .delp"),
        (("check", ".", "--answer", "a", "--html", "out.html"), "in a source's folder"),
        (("ask", ".", "--case", "a", "--llm", "m", "--html", "out.html"), "in a source's folder"),
        (("contest", "list.json", "-o", "out", "--html", "out"), "give -o and --html different files"),
        (("contest", "list.json"), "list.json: its format is None"),
        (("contest", "rules.txt"), "rules.txt: not JSON"),
        (("contest", "list.json", "--set", "fine"), "write it as --set 'A=B'"),
        (("contest", "list.json", "--weight", "r1=high"), "a weight is a number from 0 to 1"),
    ],
)
def test_bad_input_gets_one_line_and_exit_code_2(words, message):
    done = run(*words)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_bad_usage_exits_2():
    assert [run(*words).exit_code for words in (["chek"], ["check", "--bogus"], ["compile"])] == [2, 2, 2]


def test_an_llm_in_the_environment_does_not_excuse_a_missing_source(monkeypatch):
    monkeypatch.setenv("REBUT_LLM", "some-model")
    assert "there is no source" in run("check", "--answer", "a").stderr


@pytest.mark.parametrize("error", [ModelError("the model could not be fetched"), KeyError("x"), EOFError()])
def test_a_failure_exits_4_with_no_traceback(monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(FormalReader, "read", fail)
    done = run(*CHECK)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (4, "", 1)


def test_compile_writes_a_policy_file_or_prints_it():
    done = run("compile", "rules.txt", "-o", "out.delp")
    assert (done.exit_code, done.stdout, done.stderr) == (
        0,
        "",
        "out.delp: 3 rules; 0 sentences gave no rule\n",
    )
    assert (
        Policy.load("out.delp") == Policy.parse(run("compile", "rules.txt").stdout) == Policy.parse(LAPTOPS)
    )


def test_contest_shows_both_verdicts_and_saves_the_new_report():
    Path("old.json").write_text(run(*CHECK, "--case", "member; fine", "--json").stdout)
    done = run("contest", "old.json", "--prefer", "r1 over r2", "--weight", "r1=0.5", "-o", "new.json")
    assert done.exit_code == 0
    assert "Before:  DEFEATED" in done.stdout
    assert "CONFIRMED  (defeat probability 0.25)" in done.stdout
    assert [run("contest", name).exit_code for name in ("old.json", "new.json")] == [1, 0]


def test_contest_sets_several_items():
    Path("old.json").write_text(run("check", "bags.delp", "--answer", "total = $180", "--json").stdout)
    assert run("contest", "old.json", "--set", "weight=[20 kg, 60]").exit_code == 0


def test_compile_refuses_to_replace_a_policy_and_overwrite_keeps_every_earlier_one():
    for number, backup in enumerate(["out.delp.bak", "out.delp.2.bak"]):
        Path("out.delp").write_text(reviewed := f"{BAGS}% Review {number}\n")
        refused = run("compile", "rules.txt", "-o", "out.delp")
        assert (refused.exit_code, Path("out.delp").read_text()) == (2, reviewed)
        assert "give --overwrite, which keeps a backup" in refused.stderr
        assert f"kept as {backup}" in run("compile", "rules.txt", "-o", "out.delp", "--overwrite").stderr
        assert (Policy.load("out.delp"), Path(backup).read_text()) == (Policy.parse(LAPTOPS), reviewed)


def test_a_page_replaces_its_own_earlier_version_but_no_persons_work():
    Path("page.html").write_text("My notes")
    assert [run(*CHECK, "--case", case, "--html", "page.html").exit_code for case in ("member", "fine")] == [
        0,
        1,
    ]
    assert [path.read_text() for path in Path().glob("*.bak")] == ["My notes"]
    assert sys.platform == "win32" or Path("page.html.bak").stat().st_mode == Path("page.html").stat().st_mode
    Path("page.html").write_text("My comments")
    refused = run(*CHECK, "--html", "page.html")
    assert (refused.exit_code, Path("page.html").read_text()) == (2, "My comments")
