"""Every system on every row, through the resumable runner."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import astuple, dataclass, replace
from itertools import islice, product
from typing import Any, Literal

from rebut.batch.journal import Journal
from rebut.batch.runner import run_rows
from rebut.checking.report import Report, Verdict, plain
from rebut.evaluation.rows import Row
from rebut.evaluation.systems import Prediction, System


@dataclass(frozen=True, kw_only=True)
class Result:
    """One row, and from each system a prediction or an error."""

    format: Literal["rebut-evaluation-row/1"] = "rebut-evaluation-row/1"
    row: Row
    predictions: dict[str, Prediction]
    errors: dict[str, str]
    versions: dict[str, dict[str, str]]  #: of each system, and of the data


def run(
    rows: Sequence[Row],
    systems: Sequence[System],
    journal: Journal,
    *,
    data: Mapping[str, str],
    executor: Executor | None = None,
) -> Iterator[Result]:
    """Each system's prediction is saved apart, so a baseline's outlives a change to the reader."""
    versions = {"data": dict(data), **{system.name: dict(system.versions) for system in systems}}
    finished = run_rows(product(rows, systems), _timed, journal, content=_content, executor=executor)
    for row in rows:
        done = {each.row[1].name: each for each in islice(finished, len(systems))}
        yield Result(
            row=row,
            predictions={name: _restored(each.result) for name, each in done.items() if each.error is None},
            errors={name: each.error for name, each in done.items() if each.error is not None},
            versions=versions,
        )


def _content(task: tuple[Row, System]) -> object:
    row, system = task
    return [system.name, dict(system.versions), astuple(row)]


def _timed(task: tuple[Row, System]) -> object:
    row, system = task
    start = time.perf_counter()
    prediction = system.predict(row)
    return plain(replace(prediction, seconds=round(time.perf_counter() - start, 4)))


def _restored(saved: dict[str, Any]) -> Prediction:
    report = Report.from_dict(saved["report"]) if saved["report"] else None
    return Prediction(Verdict(saved["verdict"]), saved["defeat_probability"], saved["seconds"], report)
