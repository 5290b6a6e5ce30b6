"""A row as its file has it, before any column is given a meaning."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

HEADER_WITHIN = 50  # rows, to allow for titles and notes above it
MAX_ROW_CHARACTERS = 5_000_000
TOO_LONG = f"longer than the limit of {MAX_ROW_CHARACTERS:,} characters"


@dataclass(frozen=True)
class Record:
    """`place` is like "line 7". A row that could not be read has a `fault`, and any values found."""

    place: str
    values: dict[str, Any] = field(default_factory=dict)
    fault: str | None = None


def plain(value: Any) -> Any:
    """A cell as a JSON value."""
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        value = value.tolist()
    if hasattr(value, "model_dump"):  # an SDK's chat message
        value = value.model_dump(exclude_none=True, warnings=False)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, datetime):
        return None if value != value else value.isoformat(" ").removesuffix(" 00:00:00")  # pandas has NaT
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def from_object(place: str, value: object) -> Record:
    if not isinstance(value, Mapping):
        return Record(place, fault=f"expected an object with named columns, not {type(value).__name__}")
    try:
        return Record(place, plain(value))
    except RecursionError:
        return Record(place, fault="nested too deeply")


def under_header(header: Sequence[Any], rows: Iterable[tuple[str, Sequence[Any] | str]]) -> Iterator[Record]:
    """Name each row's cells. In place of its cells, a row may have the fault that it was read with."""
    titles = [str(cell).strip() for cell in header]
    names: list[str] = []
    for number, title in enumerate(titles, 1):
        names.append(f"{title} ({number})" if title in names else title or f"column {number}")
    for place, cells in rows:
        if isinstance(cells, str):
            yield Record(place, fault=cells)
            continue
        texts = [str(cell).strip() for cell in cells]
        if not any(texts) or texts == titles:  # joined exports repeat their header
            continue
        named = zip(names, titles, cells, strict=False)
        values = {name: cell for name, title, cell in named if title or cell != ""}
        fault = f"{len(cells)} cells under a header of {len(names)}; is a cell's quoting missing?"
        yield Record(place, values, fault if any(texts[len(names) :]) else None)
