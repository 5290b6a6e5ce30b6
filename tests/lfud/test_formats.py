import json
from pathlib import Path

import jsonschema
import pytest
from pydantic import TypeAdapter

from rebut.lfud.bench.results import Result
from rebut.lfud.bench.summary import Summary
from rebut.lfud.loading import load
from rebut.lfud.review.marks import Mark
from rebut.lfud.sets import Entry
from tests.lfud.made import as_json, build, lines_of

DOCS, SAMPLES = Path(__file__).resolve().parents[2] / "docs", Path(__file__).parent / "samples"
FORMATS = {"lfud-set": Entry, "lfud-mark": Mark, "lfud-result": Result, "lfud-bench": Summary}


def schema_of(name):
    return json.loads((DOCS / f"{name}.schema.json").read_text("utf-8"))


@pytest.mark.parametrize("name", FORMATS)
def test_the_published_schemas_are_current_and_take_the_samples(name):
    schema = schema_of(name)
    assert schema == {"$schema": schema["$schema"], **TypeAdapter(FORMATS[name]).json_schema()}
    for row in lines_of(SAMPLES / f"{name}-v1.jsonl"):
        jsonschema.validate(row, schema)


def test_the_first_version_of_a_set_still_loads():
    found = load(SAMPLES / "lfud-set-v1.jsonl")
    assert ([item.task for item in found.items], found.broken) == ([1, 2, 3, 4, 5, 1], ())


def test_what_is_written_fits_its_schema(server, tmp_path):
    built = build(server, tmp_path)
    as_json("review", built, "--reviewer", "One", stdin="y\n")
    server.script("A")
    summary = as_json("bench", "--data", built, "--llm", "m", "--limit", 2, "-o", tmp_path / "results.jsonl")
    jsonschema.validate(summary, schema_of("lfud-bench"))
    for name, file in (("set", "set.jsonl"), ("mark", "set.marks.jsonl"), ("result", "results.jsonl")):
        jsonschema.validate(lines_of(tmp_path / file)[0], schema_of(f"lfud-{name}"))
