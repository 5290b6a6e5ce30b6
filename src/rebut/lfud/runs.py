"""Calls to a model, through the resumable runner."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from rebut.batch.journal import Journal
from rebut.batch.runner import Finished, run_rows
from rebut.caches import LFUD
from rebut.errors import ModelError
from rebut.models.chat.client import Chat, Message

Row = TypeVar("Row")
_GIVE_UP_AFTER = 40  # failures in a row


class Remote(Chat):
    """A model on a server. A run's journal keeps its replies, so the reply cache is off."""

    def __init__(self, model: str, url: str | None = None) -> None:
        super().__init__(model, url=url, cache=False)
        self.versions = {"model": model, "server": self._server.address}

    def once(self, prompt: str) -> str:
        """The first reply, even an empty one: a model under test gets no second try."""
        return self._call(self._request([Message("user", prompt)]))[0]


def _unseen(rows: Iterable[Any], title: str, total: int) -> Iterable[Any]:
    return rows


@dataclass
class Run:
    """`name` is any JSON value that tells this run from others that may go on beside it."""

    name: object
    fresh: bool = False
    progress: Callable[[Iterable[Any], str, int], Iterable[Any]] = _unseen
    resumed: int = 0  #: rows whose result came from an earlier run

    def each(
        self,
        title: str,
        rows: Sequence[Row],
        work: Callable[[Row], object],
        content: Callable[[Row], object],
        *,
        jobs: int = 8,
    ) -> list[Finished[Row]]:
        """`content` is all that a row's result depends on. Finished rows are kept, whatever ends the run."""
        if not rows:
            return []
        folder = LFUD.create()
        name = hashlib.sha256(json.dumps([self.name, title]).encode()).hexdigest()[:20]
        done, failures = [], 0
        pool = ThreadPoolExecutor(jobs) if jobs > 1 else None
        try:
            with Journal(folder / f"{name}.journal", {}) as journal:
                if self.fresh:
                    journal.clear()
                running = run_rows(rows, work, journal, content=content, executor=pool)
                for row in self.progress(running, title, len(rows)):
                    done.append(row)
                    self.resumed += row.resumed
                    failures = failures + 1 if row.error else 0
                    if failures == min(_GIVE_UP_AFTER, len(rows)):
                        raise ModelError(f"{row.error}. Finished work is kept, and the same command resumes")
        finally:
            if pool:
                pool.shutdown(wait=False, cancel_futures=True)
        return done
