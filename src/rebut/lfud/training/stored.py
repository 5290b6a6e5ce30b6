"""Files that hold one checked record."""

from __future__ import annotations

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from rebut.errors import InputError
from rebut.evaluation.datasets.files import text_of

M = TypeVar("M", bound=BaseModel)


def read_stored(model: type[M], path: Path) -> M:
    try:
        return model.model_validate_json(text_of(path))
    except ValidationError as error:
        raise InputError(f"{path}: damaged, or from another version of Rebut: {problem_of(error)}") from None


def problem_of(error: ValidationError) -> str:
    """The first fault, with the field that has it."""
    first = error.errors()[0]
    field = ".".join(str(part) for part in first["loc"] if not str(part).startswith("literal["))
    reason = first["msg"].removeprefix("Value error, ")
    reason = reason[0].lower() + reason[1:]
    if first["type"] == "missing":
        return f"`{field}` is missing"
    if first["type"] == "extra_forbidden":
        return f"`{field}` is not a known field"
    if isinstance(first["input"], dict) or not field:
        return f"`{field}`: {reason}" if field else reason
    return f"`{field}` is {repr(first['input'])[:40]}: {reason}"
