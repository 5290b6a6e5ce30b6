import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from rebut.authoring.cases import as_claim, as_facts
from rebut.checking.report import Report
from rebut.checking.verdicts import decide
from rebut.cli import application
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import Literal
from rebut.policy.quantity import Quantity
from tests.authoring.policies import policy_of, text_of

HERE = Path(__file__).parent
RULE = "a: refund -< days <= 30 days."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(HERE.parent / "policy/samples/returns-v1.delp", "returns.delp")
    shutil.copy(HERE / "samples/returns-v1.cases", "returns.cases")
    write("old.delp", text_of(RULE))
    write("new.delp", text_of(RULE.replace("30", "14")))


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def run(arguments):
    return CliRunner().invoke(application(), ["policy", *arguments.split()])


def test_lint():
    assert (run("lint old.delp").exit_code, run("lint old.delp").stdout) == (0, "0 findings.\n")
    write("p.delp", text_of(f"{RULE}\nb: ~refund -< sale."))
    result = run("lint p.delp")
    assert result.exit_code == 1
    assert result.stdout.startswith(
        "p.delp:2: conflict: nothing settles a (`refund`) and b (`~refund`)\n    given "
    )
    (finding,) = json.loads(run("lint p.delp --json").stdout)["findings"]
    assert (finding["kind"], finding["line"], finding["rules"]) == ("conflict", 2, ["a", "b"])
    assert run("lint p.delp --ignore conflict").exit_code == 0


def test_the_stored_cases_pass_and_coverage_can_fail_the_run():
    result = run("test returns.delp")
    assert (result.exit_code, result.stdout) == (
        0,
        "4 passed, 0 failed; 3 of 6 rules covered.\nNot covered: r3, r4, r5\n",
    )
    assert run("test returns.delp --min-coverage 50").exit_code == 0
    assert run("test returns.delp --min-coverage 51 --junit out.xml").exit_code == 1
    assert "below 51%" in ElementTree.parse("out.xml").find(".//failure").get("message")


def test_generating_adds_to_the_file_once():
    before = Path("returns.cases").read_text(encoding="utf-8")
    assert run("test returns.delp --generate --min-coverage 100").exit_code == 0
    assert Path("returns.cases").read_text(encoding="utf-8").startswith(before)
    assert "Added 0 cases" in run("test returns.delp --generate").stderr


def test_failures_and_misspellings_fail_and_reach_junit():
    write(
        "old.cases",
        'case "<late> \\u001b[2J"\n@given days = 31 days\n@expect refund: confirmed\n'
        'case "typo"\n@expect refnd: undecided\n'
        'case "unit"\n@given days = 3 GBP\n@expect refund: undecided\n'
        'case "fine"\n@expect refund: undecided\n',
    )
    result = run("test old.delp --junit out.xml")
    assert result.exit_code == 1 and "\x1b" not in result.stdout
    assert "refund: expected confirmed, got defeated (rules that apply: none" in result.stdout
    assert "did you mean `refund`?" in result.stdout and "`3 GBP` is in GBP" in result.stdout
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["4", "1", "2"]
    assert suite.find("testcase").get("name") == "<late> \\x1b[2J"
    assert [each["passed"] for each in json.loads(run("test old.delp --json").stdout)["cases"]] == [
        0,
        0,
        0,
        1,
    ]


def report(days):
    facts = as_facts({"days": Quantity(days, "days")})
    program = CaseProgram(policy_of(RULE), facts, (as_claim(Literal("refund")),))
    return Report(**vars(decide(program)), program=program.to_text())


def test_reports_and_batch_output_are_cases():
    report(20).save("chat.json")
    assert [run(f"test {name}.delp chat.json").exit_code for name in ("old", "new")] == [0, 1]
    rows = [{"id": "early", "report": report(3).to_dict()}, {"id": "broken", "error": "no answer"}]
    write("log.jsonl", "\n".join(map(json.dumps, [*rows, {"id": "late", "report": report(20).to_dict()}])))
    found = json.loads(run("diff old.delp new.delp log.jsonl --json").stdout)["differences"]
    assert [each["case"] for each in found] == ["late", None]


def test_diff():
    result = run("diff old.delp new.delp")
    assert result.exit_code == 1
    assert result.stdout.startswith(
        "refund: confirmed (a) -> defeated\n    given days = 29 days\n1 difference in "
    )
    assert run("diff old.delp old.delp").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ("lint none.delp", "", "none.delp: no such file"),
        ("lint x.delp", "% nothing", "the policy is empty"),
        ("lint x.delp", "a.\n  @wieght 1", "x.delp, line 2, column 4: unknown field"),
        ("lint x.md", "# Rules", "rebut compile"),
        ("lint old.delp --ignore all", "", "unknown kind 'all'"),
        ("test old.delp", "", "--generate"),
        ("test old.delp x.cases", "", "no case to run"),
        ("test old.delp x.cases", 'case "a"\n@given sale', "line 1, column 1: this case tests nothing"),
        ("test old.delp x.cases", 'case "a"\n@expect refund: yes', "line 2, column 17: unknown result `yes`"),
        ("test old.delp x.cases", 'case "a"\n@given a, ~a\n@expect a: conflict', "`a` is given twice"),
        ("test old.delp x.jsonl", '{"case": "Hi"}', "line 1: not a row of `rebut batch`"),
        ("test old.delp x.json --generate", "{}", "not a .cases file"),
        ("test returns.delp --junit returns.cases", "", "also an input"),
        ("test old.delp new.delp --generate", "", "expected `case"),
    ],
)
def test_bad_input(arguments, text, message):
    for name in arguments.split():
        if name.startswith("x."):
            write(name, text)
    result = run(arguments)
    assert result.exit_code == 2 and message in result.stderr
