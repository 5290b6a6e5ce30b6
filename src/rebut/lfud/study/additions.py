"""What a study mixes in beside LFUD: LOGIC's labelled sentences, and general chat."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import AliasChoices, Field

from rebut.batch.formats.parquet import read_parquet
from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, json_rows, validated
from rebut.lfud.kinds import name_of
from rebut.lfud.loading import load
from rebut.lfud.training.examples import Example, Say, digest


class _Turn(Record):
    role: str
    content: str


class _ChatRow(Record):
    messages: list[_Turn] = Field(validation_alias=AliasChoices("messages", "conversation"))


def logic_examples(paths: Iterable[Path], say: Say) -> list[Example]:
    """LOGIC's own task, which is to name a text's fallacy."""
    examples = {}
    for path in paths:
        if (found := load(path)).style != "logic":
            raise InputError(f"{path}: not one of LOGIC's files, which have a `source_article` column")
        if found.broken:
            first = found.broken[0]
            say(f"Left out {len(found.broken)} rows of {path.name}, such as {first.place}: {first.problem}")
        for item in found.items:
            if item.kind:
                prompt, key = f"{item.sentence}\nName the fallacy in this text.", digest(item.sentence)[:10]
                examples[key] = Example(f"logic-{key}", prompt, name_of(item.kind))
    return list(examples.values())


def chat_examples(path: Path) -> Iterator[Example]:
    """Each conversation's first exchange, if neither side of it is empty."""
    if path.suffix.lower() == ".parquet":
        records = read_parquet(path)
        rows = ((f"{path}, {each.place}", each.values) for each in records)
        found: Iterable[tuple[str, _ChatRow]] = ((at, validated(_ChatRow, row, at)) for at, row in rows)
    else:
        found = json_rows(path, _ChatRow)
    for number, (place, row) in enumerate(found, 1):
        turns = [turn for turn in row.messages if turn.role != "system"][:2]
        if [turn.role for turn in turns] != ["user", "assistant"]:
            raise InputError(f"{place}: `messages` must open with a user's turn and an assistant's")
        if all(turn.content.strip() for turn in turns):
            yield Example(f"chat-{number}", turns[0].content, turns[1].content)
