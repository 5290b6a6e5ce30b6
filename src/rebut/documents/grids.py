"""What holds for a table in any format: its limit of size, and whether it has a header."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.documents.markers import is_marker
from rebut.errors import InputError

MAX_CELLS = 1_000_000
_VALUE = re.compile(r"^\W*\d|[$£€¥%✓✔✅✗✘❌]|\d \w")


def check_size(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{name}: its tables have more than the limit of {MAX_CELLS:,} cells")


def has_header(rows: Sequence[Sequence[str]]) -> bool:
    """An unmarked first row is a header unless it is a numbered clause or has values where the next has."""
    first, second = ([bool(_VALUE.search(cell)) for cell in row] for row in rows[:2])
    return not is_marker(rows[0][0]) and (first != second or not any(first))
