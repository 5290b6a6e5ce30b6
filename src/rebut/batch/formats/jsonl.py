"""JSON Lines and JSON, told apart by their content."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import webencodings

from rebut.batch.columns import Columns
from rebut.batch.formats.lines import numbered_lines
from rebut.batch.formats.records import MAX_ROW_CHARACTERS, TOO_LONG, Record, from_object
from rebut.documents.files import opened
from rebut.documents.json_text import json_values
from rebut.errors import InputError

MAX_JSON_BYTES = 100_000_000  # JSON is read whole; JSON Lines has no limit
_DECODER = json.JSONDecoder(strict=False)


def read_json(path: Path, columns: Columns) -> Iterator[Record]:
    lines = ((number, line) for number, line in numbered_lines(path) if line.strip())
    top = list(islice(lines, 5))
    # In JSON Lines an object starts at the margin of each line and ends on it. Any one line may be broken.
    whole = sum(line.startswith("{") and line.rstrip().endswith("}") for _, line in top)
    one_each = whole > 1 if top and top[0][1].lstrip().startswith("[") else whole > 0
    if len(top) > 1 and one_each and top[0][1].strip() not in ("[", "{"):
        yield from (_line(number, line) for number, line in chain(top, lines))
    else:
        rows = (row for value in _values(path) for row in _rows(value, columns))
        yield from (from_object(f"row {number}", row) for number, row in enumerate(rows, 1))


def _line(number: int, line: str) -> Record:
    place = f"line {number}"
    if len(line) > MAX_ROW_CHARACTERS:
        return Record(place, fault=TOO_LONG)
    try:
        return from_object(place, _DECODER.decode(line))
    except json.JSONDecodeError as error:
        return Record(place, fault=f"not JSON: {error.msg} (column {error.colno})")
    except (RecursionError, ValueError):
        return Record(place, fault="nested too deeply, or has too long a number")


def _values(path: Path) -> Iterator[Any]:
    if path.stat().st_size > MAX_JSON_BYTES:
        limit = MAX_JSON_BYTES // 1_000_000
        raise InputError(f"{path}: larger than the limit of {limit} MB for JSON; save it as JSON Lines")
    with opened(path) as file:
        text, _ = webencodings.decode(file.read(), "utf-8", errors="surrogateescape")
    return json_values(text, path)


def _rows(value: Any, columns: Columns) -> Iterable[Any]:
    """A list of rows, one row, an object that holds a list of rows, or an object of columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    cells = list(value.values())
    if not columns.fit(value):
        lists = [each for each in cells if isinstance(each, list) and each and isinstance(each[0], dict)]
        return lists[0] if len(lists) == 1 else [value]
    if all(isinstance(each, list) and len(each) == len(cells[0]) for each in cells):
        return (dict(zip(value, row, strict=True)) for row in zip(*cells, strict=True))
    if all(isinstance(each, dict) and each.keys() == cells[0].keys() for each in cells):  # as pandas writes
        return ({name: each[index] for name, each in value.items()} for index in cells[0])
    return [value]


def write_jsonl(path: Path, rows: Iterable[object]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for row in rows:
            print(json.dumps(row, allow_nan=False), file=file, flush=True)
