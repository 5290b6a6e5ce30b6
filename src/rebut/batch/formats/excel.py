"""Excel workbooks."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from rebut.batch.columns import NAMES, Columns
from rebut.batch.formats.records import HEADER_WITHIN, Record, under_header
from rebut.batch.formats.sheets import Valueless, cells_of, unmerged
from rebut.documents.extras import require
from rebut.documents.files import check_archive, opened
from rebut.errors import InputError

MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 1_048_575  # Excel's own limits
_CELL_CHARACTERS = 32_767
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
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
            tops = {
                each.title: list(islice(cells_of(each, each), HEADER_WITHIN)) for each in values.worksheets
            }
            name = _choose(path, tops, columns, sheet)
            header, last = columns.header(str(path), [(cells, at) for at, cells in enumerate(tops[name], 1)])
            rows = islice(
                enumerate(unmerged(cells_of(values[name], typed[name]), values[name]), 1), last, None
            )
            width = len(header)
            for number, cells in (row for row in rows if row[1]):
                padded = cells + [""] * (width - len(cells))
                # A note beside the table is one more column, where in CSV it would mean bad quoting.
                named = under_header(header + [""] * (len(cells) - width), [(f"row {number}", padded)])
                yield from (_usable(record, columns) for record in named)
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


def _usable(record: Record, columns: Columns) -> Record:
    """An error in a column that is only carried along does no harm."""
    for field in NAMES.keys() - {"id"}:
        for name in columns.find(field, record.values)[:1]:
            if isinstance(cell := record.values[name], Valueless):
                advice = "; open and save the workbook in Excel" if cell.startswith("=") else ""
                return replace(record, fault=f"the cell under {name!r} has no value, only {cell:.60}{advice}")
    return record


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
        value = _LIKE_AN_ESCAPE.sub("_x005F_", value)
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
