"""Any file of questions, by its content."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from rebut.evaluation.datasets.files import Record, Text, locate, table_rows
from rebut.lfud.items import ItemSet, words_of
from rebut.lfud.outside import as_negatives
from rebut.lfud.published import PublishedRow, published_set


class _Statement(Record):
    text: Text
    label: Literal["positive", "negative"]


def load(path: Path, *, negatives: Sequence[Path] = ()) -> ItemSet:
    """The set in `path`, with the valid sentences of BIG-bench's files `negatives` added to task 1."""
    rows = enumerate(table_rows(locate(path, "*.csv"), PublishedRow), 2)
    found = published_set((f"line {line}", row) for line, row in rows)
    valid = {
        words_of(row.text): row.text
        for file in negatives
        for row in table_rows(file, _Statement)
        if row.label == "negative"
    }
    return (
        replace(found, items=found.items + as_negatives(list(valid.values()), found.items))
        if valid
        else found
    )
