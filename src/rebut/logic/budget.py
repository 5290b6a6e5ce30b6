"""The limit on how much work one question may take."""

from __future__ import annotations

import math
import time
from contextvars import ContextVar

from rebut.errors import InputError, LimitError

STEPS = 5_000_000
SECONDS = 30.0
_STEPS_BETWEEN_CLOCK_READS = 5_000

#: A time on the monotonic clock after which the caller wants no answer, however many questions it asks.
DUE: ContextVar[float] = ContextVar("due", default=math.inf)


class Budget:
    """Steps and seconds. Each outermost `with` block starts with the full allowance."""

    def __init__(self, steps: int = STEPS, seconds: float = SECONDS) -> None:
        if not (steps > 0 and seconds > 0):
            raise InputError(f"steps and seconds must be above 0, not {steps} and {seconds}")
        self._steps, self._seconds = steps, seconds
        self._interrupted = False
        self._spent = self._next_check = self._depth = 0
        self._deadline = time.monotonic() + seconds

    def spend(self, steps: int = 1) -> None:
        self._spent += steps
        if self._spent <= self._next_check:
            return
        if self._spent > self._steps:
            raise LimitError(f"reasoning stopped at its limit of {self._steps:,} steps, with no answer")
        if time.monotonic() > self._deadline:
            raise LimitError(f"reasoning stopped at its limit of {self._seconds:g} seconds, with no answer")
        if time.monotonic() > DUE.get():
            raise LimitError("reasoning stopped at its caller's deadline, with no answer")
        self._next_check = min(self._spent + _STEPS_BETWEEN_CLOCK_READS, self._steps)

    def __enter__(self) -> None:
        # Work that was cut short leaves half-filled caches, which could give a wrong answer.
        if self._interrupted:
            raise LimitError("reasoning on this query was stopped earlier; ask the program again")
        if not self._depth:
            self._spent = self._next_check = 0
            self._deadline = time.monotonic() + self._seconds
        self._depth += 1

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._depth -= 1
        self._interrupted = failure is not None
