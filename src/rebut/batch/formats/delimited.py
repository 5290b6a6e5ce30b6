"""CSV and TSV, whatever the delimiter and wherever the header."""

from __future__ import annotations

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from rebut.batch.columns import Columns
from rebut.batch.formats.lines import numbered_lines
from rebut.batch.formats.records import HEADER_WITHIN, MAX_ROW_CHARACTERS, TOO_LONG, Record, under_header
from rebut.errors import InputError

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)*")


class _Row(NamedTuple):
    first: int
    last: int
    cells: list[str] | str  #: or the fault that the row was read with


def read_delimited(path: Path, columns: Columns) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    lines = numbered_lines(path)
    top = list(islice(lines, HEADER_WITHIN))
    # A header's cell may hold a line break, while a quote in a title above it must not swallow the header.
    candidates = [
        (row.cells, (row.last, delimiter))
        for span in (top, *([line] for line in top))
        for delimiter in ",;\t|"
        for row in _rows(span, delimiter)
        if not isinstance(row.cells, str)
    ]
    try:
        header, (last, delimiter) = columns.header(str(path), candidates)
    except InputError:
        if any(_CONTROL.search(line) for _, line in top):
            raise InputError(f"{path}: a binary or damaged file, not a table of rows") from None
        raise
    rows = _rows(chain(top[last:], lines), delimiter, len(header))
    yield from under_header(header, ((f"line {row.first}", row.cells) for row in rows))


def _rows(lines: Iterable[tuple[int, str]], delimiter: str, width: int = 0) -> Iterator[_Row]:
    """A quote that never closes would swallow the rows after it, so those lines are read again."""
    unread, waiting, taken = iter(lines), deque[tuple[int, str]](), list[tuple[int, str]]()

    def feed() -> Iterator[str]:
        size = 0
        while line := waiting.popleft() if waiting else next(unread, None):
            taken.append(line)
            if (size := size + len(line[1])) > MAX_ROW_CHARACTERS:
                raise csv.Error(TOO_LONG)
            yield line[1]

    while True:
        taken.clear()
        cells: list[str] | str
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True))
            if delimiter == "\t" and _quotes_are_text(cells, [line for _, line in taken], width):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            waiting.extendleft(reversed(taken[1:]))
            del taken[1:]
            line = taken[0][1]
            if len(line) > MAX_ROW_CHARACTERS:
                cells = TOO_LONG
            elif delimiter == "\t":  # TSV often has no quoting, so a quotation mark is only text
                cells = line.rstrip("\r\n").split("\t")
            else:
                cells = "a quoted cell is not closed, or has an undoubled quotation mark inside it"
        yield _Row(taken[0][0], taken[-1][0], cells)


def _quotes_are_text(cells: list[str], lines: list[str], width: int) -> bool:
    """Whether two stray quotes in TSV have joined cells, of lines that are each a whole row as they stand."""
    joined = any("\t" in cell for cell in cells)
    return joined and all(line.count("\t") + 1 == width for line in lines if line.strip("\r\n"))


def write_delimited(path: Path, rows: Iterable[Sequence[Any]], delimiter: str) -> None:
    """With a byte-order mark, without which Excel garbles "£"."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(map(_inert, row) for row in rows)


def _inert(value: Any) -> Any:
    """A spreadsheet would run a cell that starts with "=" as a formula; after an apostrophe it is text."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if risky else value
