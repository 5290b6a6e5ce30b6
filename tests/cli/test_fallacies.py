import json
from pathlib import Path

import jsonschema
import pytest
from pydantic import TypeAdapter
from typer.testing import CliRunner

from rebut.cli import application
from rebut.evaluation.fallacies.job import FallacyResult, FallacySummary
from rebut.fallacies.findings import Findings
from tests.fallacies.replies import NONE, REWRITE, STEP, TEXT, reply
from tests.models.chat.scripted import failure, server  # noqa: F401

ROOT = Path(__file__).parents[2]


def run(*words, **options):
    return CliRunner().invoke(application(), ["fallacies", *map(str, words)], **options)


def test_the_example_in_the_docs():
    command, shown = (ROOT / "docs" / "fallacies.md").read_text("utf-8").split("```")[1].split("\n", 2)[1:]
    result = run(command.split('"')[1], env={"COLUMNS": "110"})
    assert result.exit_code == 0
    # The confidence may differ in its last digit between processors.
    assert result.stdout.startswith(shown.partition("(confidence")[0])
    assert result.stdout.splitlines()[1:] == shown.splitlines()[1:]


def test_an_llms_finding_is_shown_with_its_rewrite(server):  # noqa: F811
    server.script(reply(rewrite=REWRITE), NONE)
    result = run(TEXT, "--llm", "m")
    assert result.exit_code == 0
    assert all(words in result.stdout for words in ("ad populum", STEP, "Sales do not", REWRITE))


def test_a_text_a_file_and_stdin_give_the_same(server, tmp_path):  # noqa: F811
    server.script(reply())
    (tmp_path / "text.txt").write_text(TEXT)
    ways = [[TEXT], ["--file", tmp_path / "text.txt"], ["-"]]
    printed = [json.loads(run(*way, "--llm", "m", "--json", input=TEXT).stdout) for way in ways]
    assert [each["fallacies"][0]["span"] for each in printed] == [[19, 19 + len(STEP)]] * 3
    jsonschema.validate(printed[0], TypeAdapter(Findings).json_schema())


def test_no_finding_is_said_in_words_and_a_failure_exits_4(server):  # noqa: F811
    server.script(NONE, failure(401, "bad key"))
    assert "No fallacy found" in run(TEXT, "--llm", "m").stdout
    assert run(TEXT, "--llm", "another").exit_code == 4


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "either the text or --file"),
        ([""], "the text is empty"),
        (["Hello.", "--file", "README.md"], "either the text or --file"),
        (["README.md"], "give --file README.md"),
        (["--file", "absent.txt"], "absent.txt"),
        (["Hello.", "--threshold", "2"], "--threshold"),
    ],
)
def test_bad_input_exits_2(words, message, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = run(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("fallacies", Findings),
        ("fallacy-evaluation", FallacySummary),
        ("fallacy-evaluation-row", FallacyResult),
    ],
)
def test_the_published_schemas_are_current_and_take_the_samples(name, kind):
    schema = json.loads((ROOT / "docs" / f"{name}.schema.json").read_text("utf-8"))
    assert schema == {"$schema": schema["$schema"], **TypeAdapter(kind).json_schema()}
    sample = ROOT / "tests" / "fallacies" / "samples" / f"{name}-v1.json"
    jsonschema.validate(json.loads(sample.read_text("utf-8")), schema)
