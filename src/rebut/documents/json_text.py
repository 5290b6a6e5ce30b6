"""Parse JSON that a user wrote, or say where it is broken."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rebut.errors import InputError


@contextmanager
def json_faults(file: Path | str, first_line: int = 1) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        place = f"{file}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{place}: not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        place = f"{file}, line {first_line}"
        raise InputError(f"{place}: the JSON is nested too deeply, or has too long a number") from None


def parse_json(text: str, file: Path | str, first_line: int = 1) -> Any:
    with json_faults(file, first_line):
        return json.loads(text)
