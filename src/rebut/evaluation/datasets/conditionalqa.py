"""ConditionalQA's yes/no questions, against their evidence sentences. The answer checked is always "Yes."."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from pathlib import Path

from rebut.evaluation.datasets.files import Record, Text, json_rows, locate
from rebut.evaluation.rows import Label, Row


class Question(Record):
    id: Text
    url: Text
    scenario: str
    question: Text
    answers: list[tuple[str, list[str]]]  # each with the conditions that the scenario leaves open
    evidences: list[str]


def read(path: Path) -> Iterator[Row]:
    for _, row in json_rows(locate(path, "dev.json", "train.json"), Question):
        answers = {answer for answer, _ in row.answers}
        if not row.evidences or not answers or not answers <= {"yes", "no"}:
            continue
        conditions = [_markdown(condition) for _, open_ in row.answers for condition in open_]
        if conditions or len(answers) > 1:
            expected = Label.UNDECIDED
        else:
            expected = Label.CONFIRMED if "yes" in answers else Label.DEFEATED
        source = "\n\n".join(_markdown(sentence) for sentence in row.evidences)
        case = f"{row.scenario.strip()}\n{row.question}".strip()
        yield Row(row.id, row.url, source, case, "Yes.", expected, (), row.question, " ".join(conditions))


def _markdown(element: str) -> str:
    marker = "- " if element.startswith("<li") else "## " if re.match(r"<h\d", element) else ""
    return marker + html.unescape(re.sub(r"</?\w+>", "", element)).strip()
