"""The cells of a worksheet, as Excel shows them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import iterparse

from rebut.batch.formats.number_formats import shown
from rebut.batch.formats.records import plain

#: Writers escape only control codes and the underscore, and openpyxl has undone the latter in most cells.
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
#: Libraries save any text that starts with "=" as a formula, so only a call or a reference marks one.
_COMPUTES = re.compile(r"\w\(|[A-Z]\$?\d")


class Valueless(str):
    """A cell that holds an error such as #N/A, or a formula that was never computed."""


def cells_of(values: Any, typed: Any) -> Iterator[list[Any]]:
    """Each row of a sheet that was opened twice: for its saved `values`, and with its formulas `typed`."""
    values.reset_dimensions()  # some programs write them wrong, and rows would be missed
    typed.reset_dimensions()
    for saved, written in zip(values.rows, typed.rows, strict=True):
        yield [_cell(*pair) for pair in zip(saved, written, strict=True)]


def unmerged(rows: Iterator[list[Any]], sheet: Any) -> Iterator[list[Any]]:
    """A cell that is merged down over several rows belongs to each of them."""
    starts = _merges(sheet)
    spanning: dict[int, tuple[int, Any]] = {}  # by column: the last row, and the value
    for number, cells in enumerate(rows, 1):
        spanning = {column: span for column, span in spanning.items() if span[0] >= number}
        for column, (_, value) in spanning.items() if any(cell != "" for cell in cells) else ():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = value
        spanning |= {column: (last, cells[column]) for column, last in starts[number] if column < len(cells)}
        yield cells


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each merged range. openpyxl skips them when it streams."""
    from openpyxl.worksheet.cell_range import CellRange

    starts = defaultdict(list)
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                span = CellRange(element.attrib["ref"])
                starts[span.min_row].append((span.min_col - 1, span.max_row))
            element.clear()
    return starts


def _cell(saved: Any, written: Any) -> Any:
    value = saved.value
    if saved.data_type == "e":
        return Valueless(value or "#VALUE!")
    if value is None:
        if saved.data_type == "str" or written.value is None:  # "str" is a formula whose result is ""
            return ""
        formula = str(getattr(written.value, "text", written.value))
        return Valueless(formula) if _COMPUTES.search(formula) else formula
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
    return shown(value, saved.number_format) if type(value) in (int, float) else plain(value)
