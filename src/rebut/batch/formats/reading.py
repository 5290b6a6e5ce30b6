"""Any file of rows, by its content where that tells and else by its name."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from rebut.batch.columns import Columns
from rebut.batch.formats.delimited import read_delimited
from rebut.batch.formats.excel import read_excel
from rebut.batch.formats.jsonl import read_json
from rebut.batch.formats.parquet import read_parquet
from rebut.batch.formats.records import Record
from rebut.documents.files import OLE, ZIP, opened
from rebut.errors import InputError


def read_records(path: Path, columns: Columns, sheet: str | None = None) -> Iterator[Record]:
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: the rows must be in a file, not a folder or a pipe")
    with opened(path) as file:
        start = file.read(64)
    if start.startswith(OLE):
        raise InputError(f"{path}: an old or password-protected workbook; save it as .xlsx or CSV")
    if start.startswith(ZIP):
        return read_excel(path, columns, sheet)
    if start.startswith(b"PAR1"):
        return read_parquet(path)
    suffix = path.suffix.lower()
    opens_json = start.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"["))
    if suffix in (".json", ".jsonl", ".ndjson") or (opens_json and suffix not in (".csv", ".tsv")):
        return read_json(path, columns)
    return read_delimited(path, columns)
