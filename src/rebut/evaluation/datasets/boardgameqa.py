"""BoardgameQA, as BIG-Bench Extra Hard has it: conflicting rules with preferences, and a yes/no question."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, locate, members, parsed, text_of
from rebut.evaluation.rows import Label, Row

_LABELS = {"proved": Label.CONFIRMED, "disproved": Label.DEFEATED, "unknown": Label.UNDECIDED}
_LAYOUT = re.compile(
    r"state of the game is as follows\.(?P<facts>.*?)And the rules of the game are as follows\.(?P<rules>.*?)"
    r"A rule is only applicable.*truth value of the statement,(?P<question>.*?\?)",
    re.S,
)


class Example(Record):
    input: Text
    target: Literal["proved", "disproved", "unknown"]


def read(path: Path) -> Iterator[Row]:
    file = locate(path, "task.json")
    task = parsed(text_of(file), Example, file)
    examples = members(task.get("examples") if isinstance(task, dict) else task, Example, str(file))
    for number, (place, row) in enumerate(examples, 1):
        if not (found := _LAYOUT.search(row.input)):
            raise InputError(f"{place}: `input` is not a game's state, its rules and a question")
        facts, rules, question = (part.strip() for part in found.groups())
        question = question[0].upper() + question[1:]
        name = str(number)
        yield Row(name, name, rules, f"{facts}\n{question}", "Yes.", _LABELS[row.target], (), question)
