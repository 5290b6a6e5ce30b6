import doctest
import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rebut.cli import application
from tests.logic.test_paper import GOUT

ROOT = Path(__file__).parents[2]
BIRDS = (ROOT / "tests" / "logic" / "samples" / "birds.delp").read_text("utf-8")
POLICY = """\
format rebut-policy 1
outcome refund: "The customer gets a refund."
amount fee: "The return costs ___."
  @unit GBP
number age: "The item is returned ___ after delivery."
  @unit days
number price: "An item cost ___."
  @unit GBP
condition sale: "The item was bought in a sale."

r1: refund -< age <= 30 days.
  @quote "Items are refunded within 30 days"
r2: ~refund -< sale.
  @relation exception
r3: fee = sum(price) / 10 -< refund.
"""


@pytest.fixture
def query(tmp_path):
    def run(text, *arguments):
        file = tmp_path / "rules.delp"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return CliRunner().invoke(application(), ["query", str(file), *arguments])

    return run


@pytest.mark.parametrize(
    ("literal", "opening"),
    [
        ("flies(tina)", "flies(tina): yes\n\n✓ flies(tina): undefeated\n"),
        ("~flies(tina)", "~flies(tina): no\n"),
        ("flies(bob)", "flies(bob): undecided\nthere is no argument for or against it\n"),
        ("flys(X)", "flys(X): unknown\nthe file has no predicate `flys`; did you mean `flies`?\n"),
        ("flies", "flies: unknown\n`flies` takes 1 argument, not 0\n"),
        ("flies(X)", "flies(henrietta): no\nflies(tina): yes\nflies(tweety): no\n\n"),
    ],
)
def test_answer_comes_first(query, literal, opening):
    result = query(BIRDS, literal)
    assert result.exit_code == 0 and result.stdout.startswith(opening)


def test_gout_program_with_facts_from_the_command_line(query):
    result = query(GOUT, "gout", "--fact", "symmetric_joint_inflammation", "--fact", "fever")
    assert result.stdout.startswith("gout: no\n") and "r2: immune_arthritis -<" in result.stdout


@pytest.mark.parametrize(
    ("options", "answer", "status"),
    [
        ([], "undecided", "defeated"),
        (["--semantics", "grounded"], "undecided", "undecided"),
        (["--semantics", "preferred"], "yes", "in 1 of 2 extensions"),
    ],
)
def test_semantics(query, options, answer, status):
    result = query("x. y. a -< x. ~a -< y. p -< a. p -< ~a.", "p", *options)
    assert result.stdout.startswith(f"p: {answer}\n") and f" p: {status}\n" in result.stdout


def test_criterion(query):
    assert query(BIRDS, "flies(tina)", "--criterion", "none").stdout.startswith("flies(tina): undecided\n")


def test_json(query):
    found = json.loads(query("a. p -< a, not q. q -< .", "p", "--json").stdout)
    assert found == json.loads((ROOT / "tests" / "logic" / "samples" / "query-v1.json").read_text("utf-8"))


def test_json_with_variables(query):
    found = json.loads(query(BIRDS, "~flies(Who)", "--format", "json").stdout)
    assert found["answer"] is None
    answers = {each["bindings"]["Who"]: each["answer"] for each in found["results"]}
    assert answers == {"henrietta": "yes", "tina": "no", "tweety": "yes"}


def test_a_deep_tree_is_shortened_aloud_and_whole_elsewhere(query):
    line = "".join(f"p{i} -< not p{i + 1}.\n" for i in range(2_001))
    assert query(line, "p0").stdout.endswith("only the first 100 nodes are shown; --json has them all\n")
    assert len(json.loads(query(line, "p0", "--json").stdout)["results"][0]["nodes"]) == 2_001
    assert query(line, "p0", "--format", "dot").stdout.count(" -> ") == 2_000
    assert query(line, "p0", "--format", "mermaid").stdout.count(" -->") == 2_000


def test_a_long_argument_is_shortened_aloud(query):
    assert (
        "… and 30 more rules" in query("p0." + "".join(f"p{i + 1} -< p{i}." for i in range(50)), "p50").stdout
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_as_windows_saves_it(query, encoding):
    assert (
        query(BIRDS.replace("\n", "\r\n").encode(encoding), "flies(X)").stdout
        == query(BIRDS, "flies(X)").stdout
    )


@pytest.mark.parametrize(
    ("literal", "facts", "opening"),
    [
        ("refund", ["age=2 weeks"], "refund: yes\nassumed: "),
        ("refund", ["age=2 weeks", "sale"], "refund: no\n"),
        ("~refund.", ["age=31", "~sale"], "~refund: yes\n"),
        ("refund", [], "refund: undecided (missing_fact)\nask: "),
        ("fee = 3 GBP", ["age=3", "price=£10; £20"], "fee = 3 GBP: yes\n"),
        ("fee > 3 GBP", ["age=3", "price=£10; £20"], "fee > 3 GBP: no\ninstead: "),
        ("refnd", [], "refnd: unknown\nthe file has no predicate `refnd`; did you mean `refund`?"),
    ],
)
def test_policy_file(query, literal, facts, opening):
    result = query(POLICY, literal, *(f"--fact={each}" for each in facts))
    assert result.exit_code == 0 and result.stdout.startswith(opening)


def test_policy_file_in_each_format(query):
    found = json.loads(query(POLICY, "refund", "--fact=age=3", "--json").stdout)
    assert (found["answer"], found["results"][0]["claim"]["verdict"]) == ("yes", "confirmed")
    for name in ("text", "dot", "mermaid"):
        assert "“Items are refunded within 30 days”" in query(POLICY, "refund", "--format", name).stdout


@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        ("p.\nq -< p", ["q"], "rules.delp, line 2, column 7: expected a comma or a full stop"),
        ("p(X) -< q.", ["q"], "rules.delp, line 1, column 1: unsafe variable X"),
        ("p.\n~p.", ["p"], "rules.delp, line 2, column 1: the facts and strict rules contradict"),
        ("% soon", ["p"], "rules.delp: the file has no rules and no facts"),
        (b"\x00\x01\x02", ["p"], "rules.delp: a binary file"),
        ("p.", ["p("], "error: the query, column 3: expected a constant"),
        ("p.", ["p", "--fact", "P"], "error: --fact, column 1: expected a predicate"),
        (BIRDS, ["p", "--fact", "chiken(a)"], "did you mean `chicken`?"),
        (BIRDS, ["p", "--fact", "flies(tweety)"], "contradict each other"),
        ("p.", ["p", "--semantics", "stable"], "choose one of delp, grounded, preferred"),
        ("p.", ["p", "--criterion", "best"], "choose one of specificity"),
        ("p.", ["p", "--format", "svg"], "choose one of text, json, dot, mermaid"),
        ("p.", ["p", "--format", "dot", "--json"], "not both"),
        ("p.", ["p", "--seconds", "nan"], "must be above 0"),
        (POLICY.replace("policy 1", "policy 9"), ["refund"], "rules.delp, line 1, column 21: "),
        (POLICY.partition("\n")[2] + "@wieght 1", ["refund"], "rules.delp, line 15, "),
        (POLICY, ["fee"], "compare it with a value"),
        (POLICY, ["refund > 3"], "ask it alone"),
        (POLICY, ["refund(X)"], "a ground literal or a comparison"),
        (POLICY, ["refund", "--fact", "age=3 kg"], "the fact 'age'"),
        (POLICY, ["refund", "--fact", "sale", "--fact", "~sale"], "gives `sale` twice"),
        (POLICY, ["refund", "--steps", "9"], "are for plain programs"),
    ],
)
def test_bad_input_exits_2_with_cause_and_place(query, text, arguments, words):
    result = query(text, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr and result.stderr.count("\n") == 1


def test_missing_file(tmp_path):
    result = CliRunner().invoke(application(), ["query", str(tmp_path / "gone.delp"), "p"])
    assert result.exit_code == 2 and "gone.delp: no such file" in result.stderr


def test_past_the_budget_there_is_no_answer(query):
    result = query(BIRDS, "flies(X)", "--steps", "20")
    assert (result.exit_code, result.stdout) == (4, "")
    assert "limit of 20 steps" in result.stderr and "--steps" in result.stderr


def test_the_manual_shows_real_output(monkeypatch):
    monkeypatch.chdir(ROOT)
    manual = ROOT / "docs" / "logic.md"
    examples = re.findall(r"```console\n\$ rebut (.*?)\n(.*?)```", manual.read_text("utf-8"), re.DOTALL)
    assert examples
    for command, output in examples:
        assert CliRunner().invoke(application(), shlex.split(command)).stdout == output
    assert doctest.testfile(str(manual), module_relative=False, encoding="utf-8").failed == 0


def test_a_format_line_changes_no_answer(tmp_path):
    rules = "p -< a. ~p -< a, b. p -< c. a. b. c."
    for name, text in (("plain", rules), ("headed", f"format rebut-policy 1\n{rules}")):
        (path := tmp_path / f"{name}.delp").write_text(text)
        assert CliRunner().invoke(application(), ["query", str(path), "p"]).stdout.startswith("p: yes")
