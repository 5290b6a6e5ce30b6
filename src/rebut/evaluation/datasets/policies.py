"""The user's own rows, in the format of `benchmarks/cases`."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, json_rows, locate
from rebut.evaluation.rows import Label, Row


class Case(Record):
    source: Text
    case: str | list[dict[str, Any]]
    answer: Text
    expected: Annotated[Label, BeforeValidator(lambda label: str(label).strip().lower())]
    id: str | None = None
    policy_id: str | None = None
    why: str | None = None
    style: str | None = None
    kind: str | None = None
    tags: tuple[str, ...] = ()
    question: str = ""
    facts: dict[str, Any] | None = None
    as_of: str | None = None


def read(path: Path) -> Iterator[Row]:
    seen: set[str] = set()
    for number, (place, row) in enumerate(json_rows(locate(path, "policies.jsonl"), Case), 1):
        name = row.id or str(number)
        if name in seen:
            raise InputError(f"{place}: an earlier row has the id {name!r} too")
        seen.add(name)
        source_id = row.policy_id or hashlib.sha256(row.source.encode(errors="replace")).hexdigest()[:12]
        tags = [f"{field}={value}" for field, value in (("kind", row.kind), ("style", row.style)) if value]
        yield Row(
            name,
            source_id,
            row.source,
            row.case,
            row.answer,
            row.expected,
            (*row.tags, *tags),
            row.question,
            row.why or "",
            row.facts,
            row.as_of,
        )


def record(row: Row) -> dict[str, object]:
    """A row of any set, as `read` takes it."""
    fields = asdict(row)
    return {"id": fields.pop("id"), "policy_id": fields.pop("source_id"), **fields}
