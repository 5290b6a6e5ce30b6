"""A record as the arguments of a check."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from rebut.batch.columns import NAMES, Columns
from rebut.batch.formats.records import MAX_ROW_CHARACTERS, TOO_LONG, Record
from rebut.errors import InputError
from rebut.policy.formula_parser import parse_condition

_STRING = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""", re.S)
_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Row:
    """`check` holds the source, case, answer, facts and as_of that the row gives, unless it has a `fault`."""

    id: Any
    place: str
    values: dict[str, Any]  #: the user's columns, as they were
    check: dict[str, Any] = field(default_factory=dict)
    fault: str | None = None


def rows_of(records: Iterable[Record], columns: Columns, *, with_source: bool) -> Iterator[Row]:
    """A row with no id has its number as one."""
    for number, record in enumerate(records, 1):
        given = {name: _cell(record, columns, name) for name in NAMES}
        identity = number if (own := given.pop("id")) in (None, "") else own
        try:
            if record.fault:
                raise InputError(record.fault)
            check = _arguments(given, with_source)
            if not with_source and _is_typed(record, columns, check["answer"]):
                check["claim"] = check.pop("answer")
            yield Row(identity, record.place, record.values, check)
        except InputError as error:
            yield Row(identity, record.place, record.values, fault=str(error))


def _is_typed(record: Record, columns: Columns, answer: object) -> bool:
    """A `claim` column holds English in LLM-AggreFact. Written in a policy's terms, it is a typed claim."""
    names = [each for each in columns.find("answer", record.values) if record.values[each] is not None]
    if not isinstance(answer, str) or str(names[0]).strip().lower() != "claim":
        return False
    try:
        parse_condition(answer)
    except InputError:
        return False
    return True


def _cell(record: Record, columns: Columns, name: str) -> Any:
    """The first of the field's columns that is not null: DeepEval writes all of its own."""
    found = (record.values[each] for each in columns.find(name, record.values))
    if name == "source":
        found = (value for value in found if value not in ("", []))
    return next((value for value in found if value is not None), None)


def _arguments(given: dict[str, Any], with_source: bool) -> dict[str, Any]:
    if given["answer"] is None:
        raise InputError("the row has no answer")
    check = {"case": _case(given["case"]), "answer": _answer(given["answer"])}
    if with_source:
        check["source"] = _source(given["source"])
    if given["as_of"]:
        check["as_of"] = _text("as_of", given["as_of"]).strip()
    if given["facts"]:
        check["facts"] = _structure(given["facts"])
        if not isinstance(check["facts"], dict):
            raise InputError("the facts must be a JSON object; to ignore that column, pass --column facts=")
    if (
        given["records"]
        and not with_source
        and isinstance(records := _structure(given["records"]), dict | list)
    ):
        check["records"] = records
    written = json.dumps(check, ensure_ascii=False)
    if len(written) > MAX_ROW_CHARACTERS:
        raise InputError(TOO_LONG)
    if _UNDECODED.search(written):
        raise InputError("the row has unreadable characters; save the file as UTF-8")
    return check


def _answer(value: Any) -> Any:
    return value if isinstance(value, dict) and "role" in value else _text("answer", value)


def _text(name: str, value: Any) -> str:
    if isinstance(value, list | dict):
        raise InputError(
            f"the {name} must be text, not a JSON {'list' if isinstance(value, list) else 'object'}"
        )
    return ("Yes" if value else "No") if isinstance(value, bool) else str(value)


def _structure(value: Any) -> Any:
    """A table's cell holds a list or an object as text: JSON, or Python's notation if pandas wrote it."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        for parse in (json.loads, ast.literal_eval):
            try:
                return json.loads(json.dumps(parse(value.strip())))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return value


def _case(value: Any) -> Any:
    """Messages, and text that holds them, are left for `Conversation.of` to read."""
    return value if isinstance(value, list | dict) else "" if value is None else _text("case", value)


def _source(value: Any) -> str | list[str]:
    if isinstance(value, str) and re.fullmatch(r"\s*\[[\s,]*\]\s*", _STRING.sub("", value)):
        # Each string is read by itself: NumPy puts no commas between them, and Python would join them.
        parsed = [_structure(f"[{each}]") for each in _STRING.findall(value)]
        value = [each[0] for each in parsed] if all(isinstance(each, list) for each in parsed) else value
    texts = [
        _text("source", each) for each in (value if isinstance(value, list) else [value]) if each is not None
    ]
    if not any(text.strip() for text in texts):
        raise InputError("the row has no source")
    return texts if isinstance(value, list) else texts[0]
