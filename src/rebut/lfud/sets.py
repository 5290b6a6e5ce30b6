"""A built set: JSON Lines, with one sentence and its questions on each line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt, model_validator

from rebut.documents.json_text import parse_json
from rebut.errors import InputError
from rebut.evaluation.datasets.files import Text
from rebut.lfud.items import LETTERS, NO, YES, Item, ItemSet, sifted
from rebut.lfud.kinds import Kind
from rebut.lfud.tables import validated
from rebut.outputs import save_output


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


S = TypeVar("S", bound=Stored)


class Traits(Stored):
    """What the paper counts of its propositions, as the model judged it."""

    quantity: Literal["singular", "particular", "universal"]
    polarity: Literal["affirmative", "negative"]
    has_pronoun: bool
    human_subject: bool


class Proposition(Stored):
    text: Text
    origin: Text  #: "generated", or the name of the user's file
    quote: str | None = None  #: the words of the document that it came from
    traits: Traits


class Parts(Stored):
    """A fallacy cut in two, and for each half a stand-in that does not make that fallacy."""

    premise: Text
    conclusion: Text
    other_premise: Text
    other_conclusion: Text


class Question(Stored):
    task: Annotated[StrictInt, Field(ge=1, le=5)]
    question: Text
    options: Annotated[tuple[str, ...], Field(max_length=len(LETTERS))] = ()
    answer: StrictInt | None = None

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        if self.task == 5 and (self.options or self.answer is not None):
            raise ValueError("task 5 has no `options` and no `answer`")
        if self.task < 5 and (len(self.options) < 2 or self.answer not in range(len(self.options))):
            raise ValueError("`answer` must be the place, from 0, of one of two or more `options`")
        if self.task == 1 and sorted(self.options) != sorted((YES, NO)):
            raise ValueError(f"task 1's `options` must be {YES!r} and {NO!r}")
        return self


def _one_of_each(questions: tuple[Question, ...]) -> tuple[Question, ...]:
    if len({each.task for each in questions}) < len(questions):
        raise ValueError("a task is asked twice")
    return questions


class Entry(Stored):
    """One sentence. A valid argument has no `kind` and no `parts`, and only task 1."""

    format: Literal["rebut-lfud-set/1"]
    id: Text
    proposition: Proposition
    sentence: Text
    kind: Kind | None
    parts: Parts | None
    writer: Text  #: the model that wrote it
    seed: StrictInt  #: which picked the templates and shuffled the options
    questions: Annotated[tuple[Question, ...], AfterValidator(_one_of_each)]

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if (self.kind is None) != (self.parts is None):
            raise ValueError("`kind` and `parts` must both be given, or both be null")
        if self.kind is None and any(each.task > 1 for each in self.questions):
            raise ValueError("a sentence with no `kind` has only task 1 among its `questions`")
        return self


def read_lines(path: Path, text: str, layout: type[S]) -> Iterator[tuple[str, S]]:
    for number, line in enumerate(text.split("\n"), 1):  # not splitlines(): a string may hold U+2028
        if line.strip():
            place = f"{path}, line {number}"
            yield f"line {number}", validated(layout, parse_json(line, path, number), place)


def write_lines(path: Path, rows: Iterable[Stored]) -> None:
    save_output(path, "".join(f"{row.model_dump_json()}\n" for row in rows), private=False)


def read_entries(path: Path, text: str) -> list[tuple[str, Entry]]:
    rows, places = list(read_lines(path, text, Entry)), dict[str, str]()
    for place, entry in rows:
        if (first := places.setdefault(entry.id, place)) != place:
            raise InputError(f"{path}, {place}: `id` is the same as on {first}")
    return rows


def built_set(rows: Iterable[tuple[str, Entry]]) -> ItemSet:
    return sifted(
        "built", ((place, _item(entry, asked)) for place, entry in rows for asked in entry.questions)
    )


def _item(entry: Entry, asked: Question) -> Item:
    about = (entry.proposition.text, entry.sentence, entry.kind)
    return Item(f"{entry.id}.{asked.task}", asked.task, *about, asked.question, asked.options, asked.answer)
