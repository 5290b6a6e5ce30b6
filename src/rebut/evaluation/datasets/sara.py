"""SARA's entailment questions, each against the section of the US tax code that it cites."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, locate, table_rows, text_of
from rebut.evaluation.rows import Label, Row


class Question(Record):
    case: Text
    question: Text
    answer: str = Field(pattern=r"^(Entailment|Contradiction|\$.+)$")


def read(path: Path) -> Iterator[Row]:
    file = locate(path, "train.tsv", "*.tsv")
    layout = {"fieldnames": list(Question.model_fields), "delimiter": "\t", "quoting": csv.QUOTE_NONE}
    questions = list(table_rows(file, Question, **layout))
    statutes = locate(file.parent, "statutes.txt")
    parts = re.split(r"(?m)^(?=Section (\d+)\. )", text_of(statutes))
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    for number, row in enumerate(questions, 1):
        if row.answer.startswith("$"):  # an amount to compute, with no wrong answer to set beside it
            continue
        cited = re.search(r"[Ss]ection (\d+)", row.question)
        if not cited or cited[1] not in sections:
            raise InputError(f"{file}, row {number}: the question cites no section of {statutes}")
        expected = Label.CONFIRMED if row.answer == "Entailment" else Label.NOT_CONFIRMED
        yield Row(str(number), cited[1], sections[cited[1]].strip(), row.case, row.question, expected)
