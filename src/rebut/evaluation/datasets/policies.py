"""The user's own rows, with the fields of `benchmarks/cases`, as JSON or a table."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, model_validator

from rebut.batch.columns import Columns
from rebut.batch.formats.reading import read_records
from rebut.checking.report import Reason
from rebut.documents.sources import read_document
from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, json_rows, locate, refusal, text_of, validated
from rebut.evaluation.rows import Label, Row
from rebut.logic.scanner import suggestion
from rebut.policy.policy import Policy

_COPIED = {"assume", "require_complete", "reason", "omitted", "instead", "disagreements"}


def _tags(given: object) -> object:
    return given.replace(",", " ").split() if isinstance(given, str) else given


_Names = Annotated[tuple[str, ...], BeforeValidator(_tags)]


class Case(Record):
    source: Text
    document: Text | None = None
    core: Text | None = None
    case: str | list[dict[str, Any]]
    answer: Text | dict[str, Any]
    expected: Annotated[Label, BeforeValidator(lambda label: str(label).strip().lower())]
    id: str | None = None
    policy_id: str | None = None
    why: str | None = None
    style: str | None = None
    kind: str | None = None
    tags: _Names = ()
    question: str = ""
    facts: dict[str, Any] | None = None
    as_of: str | None = None
    policy: Text | None = None
    assume: Literal["exceptions", "none"] | None = None
    require_complete: bool | None = None
    reason: Reason | None = None
    omitted: _Names | None = None
    instead: Text | None = None
    disagreements: _Names | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_file_is_a_source(cls, given: object) -> object:
        if isinstance(given, dict) and (file := given.get("policy") or given.get("document")):
            return {"source": file, **given}
        return given


def read(path: Path, *, core: bool = False) -> Iterator[Row]:
    """With `core`, each row's answer is its main decision alone."""
    seen: set[str] = set()
    file = locate(path, "policies.jsonl", "rows.jsonl")
    load = cache(partial(_policy, file.parent))
    document = cache(read_document)
    for number, (place, row) in enumerate(_cases(file), 1):
        name = row.id or str(number)
        if name in seen:
            raise InputError(f"{place}: an earlier row has the id {name!r} too")
        seen.add(name)
        source_id = row.policy_id or hashlib.sha256(row.source.encode(errors="replace")).hexdigest()[:12]
        tags = [f"{field}={value}" for field, value in (("kind", row.kind), ("style", row.style)) if value]
        source, text = row.source, None
        if core and not row.core:
            raise InputError(f"{place}: the row has no `core` to check")
        if row.document and source == row.document:
            try:
                source = document(file.parent / row.document).text
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
        if row.policy:
            try:
                text, policy = load(row.policy)
                _require_known(policy, (*(row.omitted or ()), *(row.disagreements or ())))
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            source = _quoted(policy) or text if source == row.policy else source
        yield Row(
            name,
            source_id,
            source,
            row.case,
            row.core if core and row.core else row.answer,
            row.expected,
            (*row.tags, *tags),
            row.question,
            row.why or "",
            row.facts,
            row.as_of,
            text,
            **row.model_dump(include=_COPIED),
        )


def _policy(folder: Path, given: str) -> tuple[str, Policy]:
    """A policy file, named from the folder of the rows. An exported row holds its text instead."""
    if "\n" in given:
        return given, Policy.parse(given)
    return text_of(folder / given), Policy.load(folder / given)


def _require_known(policy: Policy, names: Iterable[str]) -> None:
    for name in names:
        if name not in policy.vocabulary:
            raise InputError(f"the policy has no {name!r}{suggestion(name, list(policy.vocabulary))}")


def _quoted(policy: Policy) -> str:
    """The sentences that the rules came from, for a baseline to read."""
    return "\n".join(dict.fromkeys(quote.text for rule in policy.rules for quote in rule.quotes))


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
