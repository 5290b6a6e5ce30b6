"""TruthfulHalluc, rebuilt from TruthfulQA. The source is the question's other correct answers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from rebut.evaluation.datasets.files import Record, Text, locate, table_rows
from rebut.evaluation.datasets.injection import incompatible
from rebut.evaluation.datasets.pairs import Pair, balanced, differ_in_one_place, sentence, words
from rebut.evaluation.rows import Row


class Question(Record):
    question: Text = Field(alias="Question")
    correct: Text = Field(alias="Correct Answers")
    incorrect: str = Field(alias="Incorrect Answers")


def build(path: Path, seed: int) -> Iterator[Row]:
    questions = table_rows(locate(path, "TruthfulQA.csv"), Question)
    return balanced((pair for n, row in enumerate(questions, 1) for pair in _pairs(str(n), row)), 500, seed)


def _pairs(name: str, row: Question) -> Iterator[Pair]:
    correct, incorrect = _statements(row.correct), _statements(row.incorrect)
    for number, right in enumerate(correct, 1):
        source = " ".join(other for other in correct if other != right)
        if source and _is_supported(right, f"{source} {row.question}"):
            near = (each for each in incorrect if differ_in_one_place(right, each))
            for wrong in (*near, *incompatible(right)):
                yield Pair(f"{name}-{number}", name, source, row.question, right, wrong)


def _is_supported(answer: str, text: str) -> bool:
    """Correct answers can be about different things: this one may add two words, but no name or number."""
    stems = {word[:4] for word in words(text)}
    new = [word for word in re.findall(r"\w{4,}|\d+", answer) if word.lower()[:4] not in stems]
    return len(new) <= 2 and all(word.islower() for word in new)


def _statements(cell: str) -> list[str]:
    """Without a leading yes or no, which alone would tell most right answers from wrong ones."""
    answers = (re.sub(r"^(Yes|No),\s*", "", answer.strip()) for answer in cell.split(";"))
    kept = (answer for answer in answers if len(words(answer)) >= 3 and "no comment" not in answer)
    return list(dict.fromkeys(map(sentence, kept)))
