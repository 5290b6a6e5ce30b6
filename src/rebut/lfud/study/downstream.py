"""FOLIO, TaxiNLI, LogiQA 2.0 and ReClor, in their authors' formats, as questions with lettered options."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, json_rows, table_rows
from rebut.lfud.items import LETTERS, words_of
from rebut.lfud.splits import rank
from rebut.lfud.study.config import Dataset, Downstream
from rebut.lfud.training.examples import Example, digest, shuffled

TITLES = {"folio": "FOLIO", "taxinli": "TaxiNLI", "logiqa2": "LogiQA 2.0", "reclor": "ReClor"}
_HELD_OUT = 0.2
_Lower = BeforeValidator(lambda label: str(label).strip().lower())
_Lines = BeforeValidator(lambda lines: lines.split("\n") if isinstance(lines, str) else lines)
_Four = Annotated[list[str], Field(min_length=4, max_length=4)]
_Place = Annotated[int, Field(ge=0, le=3)]


@dataclass(frozen=True)
class Question(Example):
    group: str  #: questions on one passage stay on one side of a split, and are resampled together
    letters: str


@dataclass(frozen=True)
class Parts:
    train: list[Question]
    test: list[Question]
    overlap: int  #: training rows left out, since the test has their passage


class _Folio(Record):
    premises: Annotated[list[str], _Lines, Field(min_length=1)]
    conclusion: Text
    label: Annotated[Literal["true", "false", "unknown", "uncertain"], _Lower]


class _TaxiNli(Record):
    prem: Text
    hyp: Text
    label: Annotated[Literal["entailment", "contradiction", "neutral"], _Lower]


class _LogiQa(Record):
    text: Text
    question: str
    options: _Four
    answer: _Place


class _ReClor(Record):
    context: Text
    question: Text
    answers: _Four
    label: _Place


def read(name: Dataset, path: Path) -> list[Question]:
    questions = list(_READERS[name](path))
    if not questions:
        raise InputError(f"{path}: there are no rows")
    return questions


def parts(name: Dataset, chosen: Downstream, root: Path) -> Parts:
    """The rows to train and test on, in an order that is the same for every seed and arm."""
    train = read(name, root / chosen.train)
    if chosen.test:
        test = read(name, root / chosen.test)
    else:
        groups = sorted({each.group for each in train}, key=lambda group: rank(group, 0))
        held = set(groups[: max(1, round(len(groups) * _HELD_OUT))])
        test = [each for each in train if each.group in held]
    tested = {each.group for each in test}
    unseen = [each for each in train if each.group not in tested]
    if not unseen:
        raise InputError(f"{root / chosen.train}: every passage is in the test, so none is left to train on")
    return Parts(shuffled(unseen, 0), shuffled(test, 0), len(train) - len(unseen) if chosen.test else 0)


def _folio(path: Path) -> Iterator[Question]:
    for _, row in json_rows(path, _Folio):
        premises = " ".join(each.strip() for each in row.premises)
        ask = f"Conclusion: {row.conclusion.strip()}\nGiven the premises, the conclusion is:"
        answer = {"true": 0, "false": 1}.get(row.label, 2)
        yield _question("folio", f"Premises: {premises}", ask, ("True", "False", "Unknown"), answer)


def _taxinli(path: Path) -> Iterator[Question]:
    options = ("entailment", "contradiction", "neutral")
    for row in table_rows(path, _TaxiNli, delimiter="\t", quoting=csv.QUOTE_NONE):
        ask = f"Hypothesis: {row.hyp.strip()}\nThe premise's relation to the hypothesis is:"
        yield _question("taxinli", f"Premise: {row.prem}", ask, options, options.index(row.label))


def _logiqa2(path: Path) -> Iterator[Question]:
    for _, row in json_rows(path, _LogiQa):
        yield _question("logiqa2", row.text, row.question, row.options, row.answer)


def _reclor(path: Path) -> Iterator[Question]:
    for _, row in json_rows(path, _ReClor):
        yield _question("reclor", row.context, row.question, row.answers, row.label)


def _question(name: str, passage: str, ask: str, options: Sequence[str], answer: int) -> Question:
    letters = LETTERS[: len(options)]
    listed = (f"{letter}) {' '.join(text.split())}" for letter, text in zip(letters, options, strict=True))
    prompt = "\n".join([passage.strip(), ask.strip(), *listed, "Reply with the letter of the right option."])
    return Question(
        f"{name}-{digest(prompt)[:10]}", prompt, letters[answer], digest(words_of(passage)), letters
    )


_READERS: dict[Dataset, Callable[[Path], Iterable[Question]]] = {
    "folio": _folio,
    "taxinli": _taxinli,
    "logiqa2": _logiqa2,
    "reclor": _reclor,
}
