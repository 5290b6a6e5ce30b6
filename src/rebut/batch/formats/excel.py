"""Excel workbooks."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from rebut.batch.columns import Columns
from rebut.batch.formats.records import HEADER_WITHIN, Record, plain, under_header
from rebut.documents.extras import require
from rebut.documents.files import check_archive, opened
from rebut.errors import InputError

MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 1_048_575  # Excel's own limits
_CELL_CHARACTERS = 32_767
_ILLEGAL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_excel(path: Path, columns: Columns, sheet: str | None) -> Iterator[Record]:
    require("openpyxl", extra="docs", purpose=f"reading {path}")
    from openpyxl import load_workbook

    with opened(path) as file:
        check_archive(path, file, MAX_UNPACKED_BYTES)
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and drawings, which are not read
                values, typed = (
                    load_workbook(file, read_only=True, data_only=only) for only in (True, False)
                )
            tops = {each.title: list(islice(_rows(each, each), HEADER_WITHIN)) for each in values.worksheets}
            name = _choose(path, tops, columns, sheet)
            header, last = columns.header(str(path), [(cells, at) for at, cells in enumerate(tops[name], 1)])
            rows = islice(enumerate(_rows(values[name], typed[name]), 1), last, None)
            width = len(header)
            for number, cells in (row for row in rows if row[1]):
                padded = cells + [""] * (width - len(cells))
                # A note beside the table is one more column, where in CSV it would mean bad quoting.
                yield from under_header(header + [""] * (len(cells) - width), [(f"row {number}", padded)])
        except InputError:
            raise
        except Exception as error:  # a damaged workbook can set off any error in the library
            raise InputError(f"{path}: damaged, or not an Excel workbook: {error}") from None


def _choose(path: Path, tops: dict[str, list[list[Any]]], columns: Columns, sheet: str | None) -> str:
    fitting = [name for name, rows in tops.items() if any(map(columns.fit, rows))]
    if sheet is not None and sheet not in tops:
        raise InputError(f"{path}: no sheet is named {sheet!r}; it has {', '.join(tops)}")
    if sheet is None and len(fitting) > 1:
        raise InputError(f"{path}: several sheets have answers ({', '.join(fitting)}); pick one with --sheet")
    return sheet or next(iter(fitting or tops))


def _rows(values: Any, typed: Any) -> Iterator[list[Any]]:
    """A formula gives the value that was saved with it, or its own text if none was."""
    from openpyxl.utils.escape import unescape

    values.reset_dimensions()  # some programs write them wrong, and rows would be missed
    typed.reset_dimensions()
    for saved, written in zip(values.values, typed.values, strict=True):
        cells = (first if first is not None else second for first, second in zip(saved, written, strict=True))
        yield [
            unescape(cell) if isinstance(cell, str) else "" if cell is None else plain(cell) for cell in cells
        ]


def write_excel(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Verdicts")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if isinstance(value, list | dict):
            value = json.dumps(value, ensure_ascii=False)
        if isinstance(value, int) and abs(value) >= 10**15:  # Excel would round a long id
            value = str(value)
        if not isinstance(value, str):
            return value
        if len(value) > _CELL_CHARACTERS:
            value = f"{value[: _CELL_CHARACTERS - 100]} [cut: {len(value):,} characters do not fit in a cell]"
        text = WriteOnlyCell(sheet, _ILLEGAL.sub("\ufffd", value))
        text.data_type = "s"  # even if it starts with "="
        return text

    try:
        for row in rows:
            sheet.append([cell(value) for value in row])
    finally:
        book.save(path)  # which also removes the library's temporary file
