"""A bounded queue of jobs for worker threads, each with a deadline."""

from __future__ import annotations

import asyncio
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import Context
from typing import TypeVar

from rebut.errors import RebutError
from rebut.logic.budget import DUE
from rebut.server.limits import Limits

_Result = TypeVar("_Result")


class Busy(RebutError):
    def __init__(self, retry_after: int) -> None:
        super().__init__(f"the queue is full; try again in {retry_after} s")
        self.retry_after = retry_after


class Overdue(RebutError):
    """A job's deadline has passed."""


def require_time() -> None:
    """A thread cannot be stopped from outside, so long work calls this between its steps."""
    if time.monotonic() > DUE.get():
        raise Overdue


class WorkQueue:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._threads = ThreadPoolExecutor(limits.workers, "rebut-worker")
        self._lock = threading.Lock()
        self._usual_seconds = 1.0
        self.unfinished = 0  #: running or waiting; an overdue job counts until its thread is free

    def start(self, job: Callable[[], _Result]) -> Future[_Result]:
        """Queue a job that nobody need wait for. The process finishes it before it exits."""
        limits = self._limits
        with self._lock:
            if self.unfinished >= limits.workers + limits.queue:
                raise Busy(math.ceil(self._usual_seconds))
            self.unfinished += 1
        future = self._threads.submit(Context().run, self._timed, job, time.monotonic() + limits.deadline)
        future.add_done_callback(self._release)
        return future

    async def run(self, job: Callable[[], _Result]) -> _Result:
        limits, future = self._limits, self.start(job)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(future), limits.deadline)
        except (TimeoutError, Overdue):
            raise Overdue(
                f"there was no result within the deadline of {limits.deadline:g} s. "
                "Compile a long source beforehand, or serve with a longer --deadline"
            ) from None

    def _timed(self, job: Callable[[], _Result], due: float) -> _Result:
        DUE.set(due)
        start = time.monotonic()
        try:
            return job()
        finally:
            self._usual_seconds += (time.monotonic() - start - self._usual_seconds) / 5
            require_time()  # whatever came of work that was cut short, it is not a result

    def _release(self, _: object) -> None:
        with self._lock:
            self.unfinished -= 1
