"""ProofWriter's open-world theories, in Logic-LM's format: a statement is true, false or unknown."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import Field

from rebut.evaluation.datasets.files import Record, Text, json_rows, locate
from rebut.evaluation.rows import Label, Row

_LABELS = {"A": Label.CONFIRMED, "B": Label.DEFEATED, "C": Label.UNDECIDED}


class Problem(Record):
    id: Text
    context: Text
    question: str = Field(pattern=r"true, false, or unknown\? \S")
    options: tuple[Literal["A) True"], Literal["B) False"], Literal["C) Unknown"]]
    answer: Literal["A", "B", "C"]


def read(path: Path) -> Iterator[Row]:
    for _, row in json_rows(locate(path, "dev.json", "test.json"), Problem):
        theory, statement = row.id.rsplit("_Q", 1)[0], row.question.partition("unknown? ")[2]
        yield Row(row.id, theory, row.context, "", statement, _LABELS[row.answer])
