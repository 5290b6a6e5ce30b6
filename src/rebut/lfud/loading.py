"""Any file of questions, by its content."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rebut.errors import InputError
from rebut.evaluation.datasets.files import locate, text_of
from rebut.lfud import outside
from rebut.lfud.items import ItemSet
from rebut.lfud.outside import BigBenchRow, ClimateRow, LogicRow
from rebut.lfud.published import PublishedRow, published_set
from rebut.lfud.sets import Entry, built_set, read_entries
from rebut.lfud.tables import Table

_BIGBENCH = "BIG-bench's statements, as CSV with `text` and `label`"
_ANY = f"the published LFUD.csv, a set from `rebut lfud build`, one of LOGIC's CSV files, or {_BIGBENCH}"


def load(path: Path, *, negatives: Sequence[Path] = ()) -> ItemSet:
    """The set in `path`, with BIG-bench's valid sentences from the files or folders `negatives` in task 1."""
    path = file_of(path)
    found = _read(path)
    if not found.items:
        first = "".join(f"; {each.place}: {each.problem}" for each in found.broken[:1])
        raise InputError(f"{path}: has no questions{first}")
    if not negatives:
        return found
    kept, broken = outside.distinct(
        (
            (f"{file.name}, {place}", text, valid)
            for given in negatives
            for file in sorted(given.glob("*.csv")) or [given]
            for place, text, valid in _statements(Table(file, text_of(file), [BigBenchRow], _BIGBENCH))
        ),
        1,
    )
    if not (sentences := [text for _, text, valid in kept if valid]):
        raise InputError(f"{negatives[0]}: has no valid sentences, whose `label` is `negative`")
    added = outside.as_negatives(sentences, found.items)
    return replace(found, items=found.items + added, broken=(*found.broken, *broken))


def file_of(path: Path) -> Path:
    """`path`, or the set in that folder."""
    return locate(path, "LFUD.csv", "edu_test.csv", "edu_dev.csv", "test.csv", "dev.csv")


def entries_of(path: Path) -> list[tuple[str, Entry]] | None:
    """A built set's lines, or None if the file is of another sort."""
    text = text_of(path)
    return read_entries(path, text) if text.lstrip().startswith("{") else None


def _read(path: Path) -> ItemSet:
    if entries := entries_of(path):
        return built_set(entries)
    table = Table(path, text_of(path), (PublishedRow, LogicRow, ClimateRow, BigBenchRow), _ANY)
    if table.layout is PublishedRow:
        return published_set(table.rows(PublishedRow))
    if table.layout is LogicRow:
        return outside.logic_set((at, r.source_article, r.updated_label) for at, r in table.rows(LogicRow))
    if table.layout is ClimateRow:
        rows = table.rows(ClimateRow)
        return outside.logic_set((at, r.source_article, r.logical_fallacies) for at, r in rows)
    return outside.bigbench_set(_statements(table))


def _statements(table: Table) -> Iterator[tuple[str, str, bool]]:
    return ((place, row.text, row.label == "negative") for place, row in table.rows(BigBenchRow))
