"""The authors' LFUD.csv, whose task cells are Python literals."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool, StrictInt, ValidationInfo, field_validator

from rebut.evaluation.datasets.files import Record, Text
from rebut.lfud.items import LETTERS, NO, YES, Item, ItemSet, sifted
from rebut.lfud.kinds import Kind, kind_named

_LONGEST_CELL = 100_000


def _literal(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    if len(cell) > _LONGEST_CELL:
        raise ValueError(f"longer than {_LONGEST_CELL:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(cell.strip())
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        raise ValueError("not a dictionary of plain values") from None


class Open(Record):
    question: Text


class YesOrNo(Open):
    label: StrictBool


class Choice(Open):
    options: Annotated[tuple[str, ...], Field(min_length=2, max_length=len(LETTERS))]
    answer: StrictInt

    @field_validator("answer")
    @classmethod
    def _among_the_options(cls, answer: int, info: ValidationInfo) -> int:
        if "options" in info.data and not 0 <= answer < len(info.data["options"]):
            raise ValueError(f"not the place of one of the {len(info.data['options'])} options, from 0")
        return answer


Named = Annotated[Kind, BeforeValidator(lambda name: kind_named(str(name)))]


class PublishedRow(Record):
    proposition: Text
    sentence: Text
    fallacy_type: Named
    task1: Annotated[YesOrNo, BeforeValidator(_literal)]
    task2: Annotated[Choice, BeforeValidator(_literal)]
    task3: Annotated[Choice, BeforeValidator(_literal)]
    task4: Annotated[Choice, BeforeValidator(_literal)]
    task5: Annotated[Open, BeforeValidator(_literal)]


def published_set(rows: Iterable[tuple[str, PublishedRow]]) -> ItemSet:
    """Options keep the file's order. Rows are numbered from 0, as in the file's `index` column."""
    placed = []
    for number, (place, row) in enumerate(rows):
        asked = [
            (row.task1.question, (YES, NO), 0 if row.task1.label else 1),
            *((each.question, each.options, each.answer) for each in (row.task2, row.task3, row.task4)),
            (row.task5.question, (), None),
        ]
        for task, question in enumerate(asked, 1):
            item = Item(f"{number}.{task}", task, row.proposition, row.sentence, row.fallacy_type, *question)
            placed.append((place, item))
    return sifted("published", placed)
