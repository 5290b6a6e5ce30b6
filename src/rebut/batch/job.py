"""Check many rows: from a file or from memory, to a file or to memory."""

from __future__ import annotations

import logging
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from rebut.batch.columns import Columns
from rebut.batch.formats.reading import read_records
from rebut.batch.formats.records import Record, from_object
from rebut.batch.journal import Journal
from rebut.batch.output import Output, protect
from rebut.batch.results import Batch, Result, Tally
from rebut.batch.rows import Row, rows_of
from rebut.batch.runner import Finished, run_rows
from rebut.batch.work import RowChecker
from rebut.checking.checker import Checker
from rebut.checking.report import Report
from rebut.checking.sources import Source
from rebut.documents.extras import require
from rebut.errors import InputError
from rebut.outputs import require_unedited
from rebut.policy.values import read_date

MAX_COLUMNS = 16_000

_log = logging.getLogger(__name__)


def check_many(
    rows: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    *,
    source: Source | None = None,
    output: str | os.PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    as_of: date | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    restart: bool = False,
    progress: Callable[[int, int], object] | None = None,
    **options: Any,
) -> Batch:
    """Check every row, in order. A row that cannot be checked gets an error, and the rest go on.

    `rows` is a file (JSON Lines, JSON, CSV, TSV, Excel or Parquet), a list of dicts or a DataFrame.
    `source` is as for `check`, and serves all rows; without it each row has its own. `columns` names
    columns that are not known: `{"answer": "Bot reply"}`. With `output`, results go to that file and an
    interrupted run resumes, unless `restart`; without it they are returned in `Batch.results`.
    `workers` starts that many processes, and `scheduler` uses a Dask cluster. `progress` is called with
    the rows done and the rows in all. Other options, such as `llm`, are those of `Checker`.
    """
    if workers is not None and (scheduler or workers < 1):
        raise InputError("give either a number of workers, at least 1, or a scheduler")
    if distributed := bool(scheduler or (workers or 1) > 1):
        require("distributed", extra="cluster", purpose="checking on several processes")
    target = None if output is None else Output(Path(output))
    if target:
        given = [rows, *(source if isinstance(source, list | tuple) else [source])]
        files = [
            Path(each)
            for each in given
            if isinstance(each, os.PathLike) or (each is rows and isinstance(each, str))
        ]
        protect(files, [target.path, target.draft, target.journal])
        require_unedited(target.path)
    named, today = Columns(columns), None if as_of is None else read_date(as_of).isoformat()
    place, records = _records(rows, named, sheet)
    names, total = _survey(place, records(), named, with_source=source is None)
    if "reader" not in options:  # settled here, so that no worker goes by its own environment
        options["llm"] = options.get("llm") or os.environ.get("REBUT_LLM")
    checker = RowChecker(None if source is None else Checker(source, **options).policy, options, today)
    with ExitStack() as stack:
        path = (
            target.journal if target else Path(stack.enter_context(tempfile.TemporaryDirectory()), "journal")
        )
        journal = stack.enter_context(Journal(path, checker.settings() | {"date": checker.day()}))
        if restart:
            journal.clear()
        elif journal.changed:
            _log.warning("Changed since the last run: %s. Rows are checked anew.", ", ".join(journal.changed))
        if target:
            journal.keep_only(row.check for row in rows_of(records(), named, with_source=source is None))
        work: Callable[[Row], object] = checker
        executor, ahead = None, 1
        if distributed:
            from rebut.batch.cluster import on_dask

            work, executor, ahead = stack.enter_context(on_dask(checker, workers, scheduler))
        pending = rows_of(records(), named, with_source=source is None)
        finished = run_rows(
            pending, work, journal, content=lambda row: row.check, executor=executor, ahead=ahead
        )
        tally = Tally()
        results = _results(finished, tally, total, progress)
        if target is None:
            return tally.batch(list(results))
        target.write(results, names, total)
        return tally.batch()


def _records(rows: Any, columns: Columns, sheet: str | None) -> tuple[str, Callable[[], Iterator[Record]]]:
    """What to call the rows in a message, and a way to go through them more than once."""
    if isinstance(rows, str | os.PathLike):
        return str(rows), partial(read_records, Path(rows), columns, sheet)
    if isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        raise InputError(
            f"the rows must be a file, a list of dicts or a DataFrame, not {type(rows).__name__}"
        )
    listed = rows.to_dict("records") if hasattr(rows, "iterrows") and hasattr(rows, "to_dict") else list(rows)
    return "the rows", lambda: (from_object(f"row {number}", row) for number, row in enumerate(listed, 1))


def _survey(
    place: str, records: Iterable[Record], columns: Columns, *, with_source: bool
) -> tuple[list[str], int]:
    """The names of all columns and the number of rows. A fault of the whole file shows before any check."""
    names: dict[str, None] = {}
    total, fault = 0, None
    for record in records:
        total += 1
        names.update(dict.fromkeys(record.values))
        fault = fault or (record.fault and f"{place}, {record.place}: {record.fault}")
        if len(names) > MAX_COLUMNS:
            raise InputError(f"{place}: has more than the limit of {MAX_COLUMNS:,} columns")
    if not names:
        raise InputError(fault or f"{place}: has no rows")
    chosen = [field for field, name in columns.chosen.items() if name]
    for field in ["answer", *chosen, *["source"] * with_source]:
        if not columns.find(field, names):
            raise columns.missing(place, field, names)
    if not columns.find("case", names) and "case" not in columns.chosen:
        _log.warning("%s: no case column, so each case is empty; --column case=NAME names one.", place)
    return list(names), total


def _results(
    finished: Iterable[Finished[Row]], tally: Tally, total: int, progress: Callable[[int, int], object] | None
) -> Iterator[Result]:
    for done, each in enumerate(finished, 1):
        if each.error is None:
            result = Result(each.row.id, each.row.values, Report.from_dict(each.result))
        else:
            result = Result(each.row.id, each.row.values, error=f"{each.row.place}: {each.error}")
        tally.add(result, reused=each.resumed)
        if progress:
            progress(done, total)
        yield result
