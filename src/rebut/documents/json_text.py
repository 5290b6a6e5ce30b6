"""Parse JSON that a user wrote, or say where it is broken."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rebut.errors import InputError

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")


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


def json_values(text: str, file: Path | str) -> Iterator[Any]:
    """Each value of a text that holds one or several, as JSON Lines does."""
    at = 0
    with json_faults(file):
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = _DECODER.raw_decode(text, space.end())
            yield value


def leaves(value: object) -> Iterator[object]:
    """The strings, numbers and other single values in a JSON value, however deep."""
    waiting = [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, Mapping | list | tuple):
            waiting += each.values() if isinstance(each, Mapping) else each
        else:
            yield each


def is_record(text: str) -> bool:
    try:
        return text.lstrip().startswith(("{", "[")) and json.loads(text) is not None
    except (ValueError, RecursionError):
        return False
