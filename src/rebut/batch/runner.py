"""The one resumable row runner: batches, evaluations and benchmarks all go through it."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from rebut.batch.journal import Journal
from rebut.errors import RebutError

Row = TypeVar("Row")


@dataclass(frozen=True)
class Finished(Generic[Row]):
    """A row with its `result` or, if the work failed, its `error`."""

    row: Row
    result: Any = None
    error: str | None = None
    resumed: bool = False  #: the result comes from an earlier run


class _Attempt(NamedTuple):
    result: str = "null"  #: as JSON
    error: str | None = None


def run_rows(
    rows: Iterable[Row],
    work: Callable[[Row], object],
    journal: Journal,
    *,
    content: Callable[[Row], object],
    executor: Executor | None = None,
    ahead: int = 32,
) -> Iterator[Finished[Row]]:
    """Every row with what `work` makes of it, in input order, whether done now or in an earlier run.

    `work` returns a JSON value, and `content` gives one that changes whenever the row does. A row whose
    work raises gets an error, and is tried again by the next run. With an `executor` (threads, processes
    or Dask's `client.get_executor()`), at most `ahead` rows are held at a time; without one, a single row.
    """
    waiting: deque[tuple[Row, Future[_Attempt], bool]] = deque()
    running: dict[Future[_Attempt], bytes] = {}

    def first() -> Finished[Row]:
        row, future, resumed = waiting.popleft()
        # Rows are saved as they end, so a slow one ahead of them does not put them at risk.
        while future in running:
            for ended in wait(running, return_when=FIRST_COMPLETED).done:
                key = running.pop(ended)
                if _outcome(ended).error is None:
                    journal.put(key, ended.result().result)
        attempt = _outcome(future)
        return Finished(row, json.loads(attempt.result), attempt.error, resumed)

    try:
        for row in rows:
            key = journal.key(content(row))
            if (saved := journal.get(key)) is not None:
                future = _ready(_Attempt(saved))
            else:
                future = executor.submit(_attempt, work, row) if executor else _ready(_attempt(work, row))
                running[future] = key
            waiting.append((row, future, saved is not None))
            while waiting and (len(waiting) >= ahead or waiting[0][1].done()):
                yield first()
        while waiting:
            yield first()
    finally:
        for future in running:
            future.cancel()


def _attempt(work: Callable[[Row], object], row: Row) -> _Attempt:
    try:
        return _Attempt(json.dumps(work(row), allow_nan=False))
    except Exception as error:  # one row's fault, even a bug that it sets off, must not end the run
        return _Attempt(error=_describe(error))


def _outcome(future: Future[_Attempt]) -> _Attempt:
    """The executor's own failures, such as a worker that dies on this row, are the row's errors too."""
    try:
        return future.result()
    except Exception as error:
        return _Attempt(error=_describe(error))


def _describe(error: Exception) -> str:
    return str(error) if isinstance(error, RebutError) else f"{type(error).__name__}: {error}"


def _ready(attempt: _Attempt) -> Future[_Attempt]:
    future: Future[_Attempt] = Future()
    future.set_result(attempt)
    return future
