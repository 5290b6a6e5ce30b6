"""Records from JSON and CSV files. A bad one is named, with the fields that were expected."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from rebut.documents.files import decode, read_bytes
from rebut.errors import InputError

_MAX_BYTES = 200_000_000
Text = Annotated[str, StringConstraints(pattern=r"\S")]


class Record(BaseModel):
    """An upstream row. Fields that a loader has no use for are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)


R = TypeVar("R", bound=Record)


def locate(path: Path, *patterns: str) -> Path:
    """`path` if it is a file, else the file in that folder that matches the earliest pattern."""
    if not path.is_dir():
        return path
    for pattern in patterns:
        if found := sorted(each for each in path.glob(pattern) if each.is_file()):
            return found[0]
    raise InputError(f"{path}: this folder has no {' or '.join(patterns)}")


def text_of(path: Path) -> str:
    return decode(path, read_bytes(path, _MAX_BYTES))


def validated(model: type[R], value: object, place: str) -> R:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(part) for part in first["loc"] if part != "str")  # a union's branch
        problem = {
            "missing": f"`{field}` is missing",
            "string_pattern_mismatch": f"`{field}` is empty",
            "model_type": f"`{field}` is not an object" if field else "this is not an object",
        }.get(first["type"], f"`{field}` is {str(first['input'])[:40]!r}: {first['msg'].lower()}")
        raise refusal(model, place, problem) from None


def json_rows(path: Path, model: type[R]) -> Iterator[tuple[str, R]]:
    """The records of a JSON Lines file or a JSON array, each with its place."""
    text = text_of(path)
    if text.lstrip().startswith("["):
        yield from members(parsed(text, model, path), model, str(path))
        return
    # Not splitlines(): a JSON string may hold U+2028.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            place = f"{path}, line {number}"
            yield place, validated(model, parsed(line, model, path, number), place)


def json_object(text: str, model: type[R], file: object) -> dict[str, R]:
    """The records of a JSON object, by their keys."""
    whole = parsed(text, model, file)
    if not isinstance(whole, dict):
        raise refusal(model, str(file), "this is not an object of rows by their ids")
    return {key: validated(model, value, f"{file}, row {key}") for key, value in whole.items()}


def members(values: object, model: type[R], file: str) -> Iterator[tuple[str, R]]:
    if not isinstance(values, list):
        raise refusal(model, file, "there is no list of rows")
    for number, value in enumerate(values, 1):
        place = f"{file}, row {number}"
        yield place, validated(model, value, place)


def table_rows(path: Path, model: type[R], **dialect: Any) -> Iterator[R]:
    """The records of a CSV file. `dialect` goes to `csv.DictReader`."""
    reader = csv.DictReader(io.StringIO(text_of(path), newline=""), **dialect)
    try:
        for cells in reader:
            given = {name: cell for name, cell in cells.items() if name and cell is not None}
            yield validated(model, given, f"{path}, line {reader.line_num}")
    except csv.Error as error:
        raise refusal(model, f"{path}, line {reader.line_num}", str(error)) from None


def parsed(text: str, model: type[Record], file: object, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{file}, line {first_line + error.lineno - 1}"
        raise refusal(model, place, f"this is not JSON ({error.msg}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise refusal(model, f"{file}, line {first_line}", "this JSON is too deep or too large") from None


def refusal(model: type[Record], place: str, problem: str) -> InputError:
    fields = [field.alias or name for name, field in model.model_fields.items() if field.is_required()]
    expected = f". Expected the fields: {', '.join(fields)}" if fields else ""
    return InputError(f"{place}: {problem}{expected}")
