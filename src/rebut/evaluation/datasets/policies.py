"""The user's own rows, with the fields of `benchmarks/cases`, as JSON or a table."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from rebut.batch.columns import Columns
from rebut.batch.formats.reading import read_records
from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, json_rows, locate, refusal, validated
from rebut.evaluation.rows import Label, Row


def _tags(given: object) -> object:
    return given.replace(",", " ").split() if isinstance(given, str) else given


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
    tags: Annotated[tuple[str, ...], BeforeValidator(_tags)] = ()
    question: str = ""
    facts: dict[str, Any] | None = None
    as_of: str | None = None


def read(path: Path) -> Iterator[Row]:
    seen: set[str] = set()
    for number, (place, row) in enumerate(_cases(locate(path, "policies.jsonl")), 1):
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


class _FixedColumns(Columns):
    """An evaluation has no `--column` to suggest, so it names the fields instead."""

    def missing(self, file: str, field: str, names: Iterable[Any]) -> InputError:
        return refusal(Case, file, f"no `{field}` column")


def _cases(file: Path) -> Iterator[tuple[str, Case]]:
    if file.suffix.lower() not in (".csv", ".tsv", ".xlsx", ".parquet"):
        yield from json_rows(file, Case)
        return
    for found in read_records(file, _FixedColumns()):
        place = f"{file}, {found.place}"
        if found.fault:
            raise refusal(Case, place, found.fault)
        cells = {"_".join(name.lower().split()): cell for name, cell in found.values.items()}
        given = {name: cell for name, cell in cells.items() if cell not in (None, "")}
        yield place, validated(Case, ({"case": ""} if "case" in cells else {}) | given, place)


def record(row: Row) -> dict[str, object]:
    """A row of any set, as `read` takes it."""
    fields = asdict(row)
    return {"id": fields.pop("id"), "policy_id": fields.pop("source_id"), **fields}
