"""The file of results: the user's columns and each row's verdict, replaced in one step when all are done."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rebut.batch.formats import excel
from rebut.batch.formats.delimited import write_delimited
from rebut.batch.formats.jsonl import write_jsonl
from rebut.batch.results import Result, place
from rebut.documents.extras import require
from rebut.errors import InputError, RebutError
from rebut.outputs import digest_of, keep_foreign, note_written
from rebut.storage import replacing

FORMAT = "rebut-batch/1"
SUFFIXES = (".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx")
_LINE = ("id", "format", "report", "error")
_CELLS = (
    "verdict",
    "reason",
    "defeat_probability",
    "hallucination",
    "deciding_claim",
    "instead",
    "quote",
    "quote_place",
    "questions",
    "error",
)


class Output:
    def __init__(self, path: Path) -> None:
        self.path, self._suffix = path, path.suffix.lower()
        if self._suffix not in SUFFIXES or path.is_dir():
            raise InputError(f"cannot write {path}: name a file that ends in .jsonl, .csv, .tsv or .xlsx")
        if self._suffix == ".xlsx":
            require("openpyxl", extra="docs", purpose=f"writing {path}")
        self.journal = path.with_name(f"{path.name}.journal")
        self.draft = Path(f"{path.resolve() if path.is_symlink() else path}.partial")

    def write(self, results: Iterable[Result], names: Sequence[str], rows: int) -> None:
        """`names` are the user's columns. Only the run that holds the journal may call this."""
        if self._suffix == ".xlsx" and rows > excel.MAX_ROWS:
            raise InputError(f"cannot write {self.path}: Excel holds {excel.MAX_ROWS:,} rows; use CSV")
        try:
            with replacing(self.path, draft=self.draft) as draft:
                if self._suffix == ".xlsx":
                    excel.write_excel(draft, _table(results, names))
                elif self._suffix in (".csv", ".tsv"):
                    write_delimited(draft, _table(results, names), "," if self._suffix == ".csv" else "\t")
                else:
                    write_jsonl(draft, _lines(results, names))
                keep_foreign(self.path, digest_of(draft))
            note_written(self.path)
        except OSError as error:
            raise RebutError(
                f"cannot write {self.path}: {error.strerror or error}. "
                "Finished rows are kept, and the same command resumes"
            ) from error


def protect(inputs: Iterable[Path], outputs: Sequence[Path]) -> None:
    for given in inputs:
        for path in outputs:
            if path.exists() and given.exists() and path.samefile(given):
                raise InputError(f"{path} is an input, and is never overwritten; write to another file")


def _kept(names: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """The user's columns by their names in the output. A name of ours gets "input_" before it."""
    kept = {}
    for name in (name for name in names if name != "id"):
        free = name
        while free in ours or (free != name and free in names):
            free = f"input_{free}"
        kept[name] = free
    return kept


def _lines(results: Iterable[Result], names: Sequence[str]) -> Iterator[dict[str, Any]]:
    kept = _kept(names, _LINE)
    for result in results:
        columns = {kept.get(name, name): value for name, value in result.columns.items() if name != "id"}
        outcome = {"report": result.report.to_dict()} if result.report else {"error": result.error}
        yield {"id": result.id, "format": FORMAT, **columns, **outcome}


def _table(results: Iterable[Result], names: Sequence[str]) -> Iterator[list[Any]]:
    kept = _kept(names, _CELLS)
    yield ["id", *kept.values(), *_CELLS]
    for result in results:
        cells = _cells(result)
        yield [result.id, *map(result.columns.get, kept), *map(cells.get, _CELLS)]


def _cells(result: Result) -> dict[str, Any]:
    if (report := result.report) is None:
        return {"error": result.error}
    cells: dict[str, Any] = {
        "verdict": report.verdict.value,
        "reason": report.reason and report.reason.value,
        "defeat_probability": report.defeat_probability,
        "hallucination": report.hallucination and report.hallucination.value,
        "questions": " ".join(dict.fromkeys(each for claim in report.claims for each in claim.questions)),
    }
    alike = [
        claim for claim in report.claims if (claim.verdict, claim.reason) == (report.verdict, report.reason)
    ]
    if claim := max(alike, key=lambda claim: claim.defeat_probability, default=None):
        cells |= {"deciding_claim": claim.text, "instead": claim.instead}
        for quote in claim.quotes[:1]:
            cells |= {"quote": quote.text, "quote_place": place(quote)}
    return cells
