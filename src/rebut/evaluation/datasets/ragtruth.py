"""RAGTruth: LLMs' answers from retrieved passages. One with a span marked by a person is not to be confirmed.

Both layouts are read: RAGTruth's own two files, and FaithJudge's single one.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, json_rows, locate
from rebut.evaluation.rows import Label, Row


class Span(Record):
    text: str


class Response(Record):
    response: str
    labels: list[Span]


class Grouped(Record):
    source_id: Text
    source: str | dict[str, Any]
    responses: list[Response]


class SourceInfo(Record):
    source_id: Text
    source_info: str | dict[str, Any]


class LoneResponse(Response):
    id: Text
    source_id: Text
    split: str


def read(path: Path) -> Iterator[Row]:
    file = locate(path, "response.jsonl", "ragtruth_qa.jsonl", "ragtruth_*.jsonl")
    if file.name != "response.jsonl":
        for _, group in json_rows(file, Grouped):
            for number, response in enumerate(group.responses):
                yield _row(f"{group.source_id}-{number}", group.source_id, group.source, response)
        return
    described = json_rows(locate(file.parent, "source_info.jsonl"), SourceInfo)
    sources = {source.source_id: source.source_info for _, source in described}
    for place, lone in json_rows(file, LoneResponse):
        if lone.source_id not in sources:
            raise InputError(f"{place}: source_info.jsonl has no source {lone.source_id!r}")
        yield _row(lone.id, lone.source_id, sources[lone.source_id], lone, f"split={lone.split}")


def _row(name: str, source_id: str, given: str | dict[str, Any], response: Response, *tags: str) -> Row:
    if isinstance(given, str):
        task, source, case = "summary", given, ""
    elif "passages" in given:
        task, source, case = "qa", str(given["passages"]), str(given.get("question", ""))
    else:
        task, source, case = "data2text", json.dumps(given, ensure_ascii=False, indent=1), ""
    expected = Label.NOT_CONFIRMED if response.labels else Label.CONFIRMED
    why = " … ".join(span.text for span in response.labels)
    return Row(name, source_id, source, case, response.response, expected, (task, *tags), why=why)
