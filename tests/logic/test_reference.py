"""Answers from the literature and from other reasoners; see reference/README.md."""

import json
from pathlib import Path

import pytest

from rebut.logic import Program, dung
from rebut.logic.qbaf import dfquad


def each_row(*names):
    folder = Path(__file__).parent / "reference"
    rows = [json.loads(line) for name in names for line in (folder / name).read_text("utf-8").splitlines()]
    return pytest.mark.parametrize("row", rows, ids=[row["id"] for row in rows])


@each_row("delp_literature.jsonl", "delp_random.jsonl")
def test_warrant(row):
    lines = row["program"].splitlines()
    labelled = [f"r{number}: {line}" for number, line in enumerate(lines)]
    priorities = [f"prefer r{lines.index(a)} over r{lines.index(b)}." for a, b in row["priorities"]]
    program = Program.parse("\n".join(labelled + priorities))
    assert program.query(row["query"], criterion=row["criterion"]).answer == row["expected"].lower()


@each_row("af.jsonl")
def test_extensions(row):
    assert sorted(dung.grounded(row["arguments"], row["attacks"])) == row["grounded"]
    assert sorted(map(sorted, dung.preferred(row["arguments"], row["attacks"]))) == row["preferred"]


@each_row("qbaf.jsonl")
def test_dfquad(row):
    strengths = dfquad(row["base"], attacks=row["attacks"], supports=row["supports"])
    assert strengths == pytest.approx(row["dfquad"], abs=1e-9)
