"""CSV and TSV, whatever the delimiter and wherever the header."""

from __future__ import annotations

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from rebut.batch.columns import Columns
from rebut.batch.formats.lines import numbered_lines
from rebut.batch.formats.records import HEADER_WITHIN, MAX_ROW_CHARACTERS, TOO_LONG, Record, under_header
from rebut.errors import InputError

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)*")


def read_delimited(path: Path, columns: Columns) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    lines = numbered_lines(path)
    top = list(islice(lines, HEADER_WITHIN))
    candidates = [
        (cells, (number, delimiter))
        for number, line in top
        for delimiter in ",;\t|"
        for _, cells in _rows([(number, line)], delimiter)
        if not isinstance(cells, str)
    ]
    try:
        header, (last, delimiter) = columns.header(str(path), candidates)
    except InputError:
        if any(_CONTROL.search(line) for _, line in top):
            raise InputError(f"{path}: a binary or damaged file, not a table of rows") from None
        raise
    yield from under_header(header, _rows(lines, delimiter, top[last:]))


def _rows(
    lines: Iterable[tuple[int, str]], delimiter: str, first: Sequence[tuple[int, str]] = ()
) -> Iterator[tuple[str, list[str] | str]]:
    """A quote that never closes would swallow the rows after it, so those lines are read again."""
    unread, waiting, taken = iter(lines), deque(first), list[tuple[int, str]]()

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
        except StopIteration:
            return
        except csv.Error:
            waiting.extendleft(reversed(taken[1:]))
            line = taken[0][1]
            if len(line) > MAX_ROW_CHARACTERS:
                cells = TOO_LONG
            elif delimiter == "\t":  # TSV often has no quoting, so a quotation mark is only text
                cells = line.rstrip("\r\n").split("\t")
            else:
                cells = "a quoted cell is not closed, or has an undoubled quotation mark inside it"
        yield f"line {taken[0][0]}", cells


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
