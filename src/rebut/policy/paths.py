"""JSONPath (RFC 9535), with which a policy says where a fact stands in a record."""

from __future__ import annotations

import re
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from rebut.errors import InputError
from rebut.logic.scanner import shown

if TYPE_CHECKING:
    from jsonpath import CompoundJSONPath, JSONPath, JSONPathEnvironment

MAX_LENGTH = 200
MAX_MATCHES = 10_000

_PICKS = re.compile(r"(.+?)(?:\.\*|\[\*\]|\[\?.*\])")
_FIELD = re.compile(r"\.(\w+)|\['([^']+)'\]")


class Match(NamedTuple):
    value: Any
    place: str  #: the keys that lead to it, such as `.flights[0].date`


def find(path: str, record: object, *, nulls: bool = False) -> list[Match]:
    """What the path matches. A null is no value, and so no match unless `nulls` asks for it."""
    from jsonpath import JSONPathError

    if not isinstance(record, dict | list):  # the library would parse a string as more JSON
        return [Match(record, "")] if path == "$" and record is not None else []
    try:
        found = list(islice(compiled(path).finditer(record), MAX_MATCHES + 1))
    except (JSONPathError, RecursionError) as error:
        raise InputError(f"the path {shown(path)} cannot be followed: {_first_line(error)}") from None
    if len(found) > MAX_MATCHES:
        raise InputError(f"the path {shown(path)} matches more than the limit of {MAX_MATCHES:,} values")
    return [
        Match(each.obj, "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in each.parts))
        for each in found
        if nulls or each.obj is not None
    ]


def container(path: str) -> str | None:
    """The path of the list whose items a path like `$.flights[*]` picks."""
    found = _PICKS.fullmatch(path)
    return found[1] if found and not found[1].endswith(".") else None


def nearest(path: str, record: object) -> str | None:
    """The path with its first absent field replaced by the most alike that the record has there."""
    for step in _FIELD.finditer(path.partition("[?")[0]):
        before = path[: step.start()]
        holders = [record] if before.endswith(".") else [each.value for each in find(before, record)]
        keys = [str(key) for each in holders[:20] if isinstance(each, dict) for key in each]
        if (name := step[1] or step[2]) not in keys:
            close = get_close_matches(name, keys, n=1)
            return before + step[0].replace(name, close[0]) + path[step.end() :] if close else None
    return None


@lru_cache(maxsize=4096)
def compiled(path: str) -> JSONPath | CompoundJSONPath:
    """Raises an `InputError` for a path that is malformed, or that could take very long to follow."""
    from jsonpath import JSONPathError

    if len(path) > MAX_LENGTH or path.count("..") > 1 or path.count("$") > 1 or path.count(",") > 10:
        limits = f"{MAX_LENGTH} characters, one `$`, one `..` and ten commas"
        raise InputError(f"the path {shown(path)} is over the limits of {limits}")
    try:
        return _environment().compile(path)
    except (JSONPathError, RecursionError, ValueError, OverflowError) as error:
        example = "" if path.startswith("$") else f"; did you mean {shown(f'$.{path}')}?"
        raise InputError(f"{shown(path)} is not a JSONPath: {_first_line(error)}{example}") from None


def _first_line(error: Exception) -> str:
    return str(getattr(error, "message", error)).partition("\n")[0]


@cache
def _environment() -> JSONPathEnvironment:
    from jsonpath import JSONPathEnvironment

    environment = JSONPathEnvironment(strict=True)
    for name in ("match", "search"):  # a regular expression can run for hours
        del environment.function_extensions[name]
    return environment
