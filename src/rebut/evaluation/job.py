"""One evaluation, from a set's name to its saved rows and summary."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rebut.batch.journal import Journal
from rebut.caches import EVALUATIONS
from rebut.checking.report import plain
from rebut.evaluation import datasets
from rebut.evaluation.baselines import LlmJudge, WholeTextNli
from rebut.evaluation.rows import Selection, digest
from rebut.evaluation.running import Result, run
from rebut.evaluation.summary import Summary, is_two_way, summarize
from rebut.evaluation.systems import Rebut, System
from rebut.models.chat.server import Server
from rebut.models.nli import load_nli
from rebut.outputs import save_output
from rebut.policy.policy import Policy
from rebut.readers.llm.reader import LlmReader
from rebut.readers.local.reader import LocalReader


class Evaluation:
    """The chosen rows of one data set."""

    def __init__(self, name: str, path: Path, selection: Selection) -> None:
        self.name, self.selection = datasets.canonical(name), selection
        self.all_rows = datasets.load(self.name, path, selection.seed)
        self.rows = selection.of(self.all_rows)
        self._path = path.resolve()

    def keep_sources(self, source_ids: Iterable[str]) -> None:
        """Choose again, among these sources alone."""
        self.rows = self.selection.of(self.all_rows, among=set(source_ids))

    def run(self, systems: Sequence[System], *, jobs: int = 1, fresh: bool = False) -> Iterator[Result]:
        """The result of each row, in order. Rows that an earlier run finished are not done again."""
        data = {"name": self.name, "sha256": digest(self.all_rows)}
        with resumable(self.saved_file(systems, ".journal"), jobs=jobs, fresh=fresh) as (journal, pool):
            yield from run(self.rows, systems, journal, data=data, executor=pool)

    def summarize(self, results: Sequence[Result]) -> Summary:
        return summarize(results, self.selection, two_way=is_two_way(self.all_rows))

    def saved_file(self, systems: Sequence[System], suffix: str) -> Path:
        """A place in the cache. Runs that differ only in their choice of rows share it."""
        ours = systems[0].versions
        return saved_file(self.name, [str(self._path), ours.get("llm"), "policies" in ours], suffix)


def saved_file(name: str, identity: object, suffix: str) -> Path:
    folder = EVALUATIONS.create()
    return folder / f"{name}-{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:12]}{suffix}"


@contextmanager
def resumable(path: Path, *, jobs: int, fresh: bool) -> Iterator[tuple[Journal, ThreadPoolExecutor | None]]:
    """The journal of a run, and its threads if it has several."""
    with ExitStack() as stack:
        journal = stack.enter_context(Journal(path, {}))
        if fresh:
            journal.clear()
        pool = ThreadPoolExecutor(jobs) if jobs > 1 else None
        if pool:
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        yield journal, pool


def systems_for(
    *,
    llm: str | None = None,
    llm_url: str | None = None,
    samples: int = 1,
    baselines: bool = True,
    policies: Mapping[str, Policy] | None = None,
    **options: Any,
) -> list[System]:
    """Rebut, then its baselines. A model or server that cannot be had fails here once, not on every row."""
    if not llm:
        load_nli()
        return [Rebut(LocalReader(), policies, **options), *([WholeTextNli()] if baselines else [])]
    reader, server = LlmReader(llm, url=llm_url, samples=samples), Server(llm_url).address
    ours = Rebut(reader, policies, **options)
    ours.versions |= {"llm": llm, "server": server, "samples": str(samples)}
    if not baselines:
        return [ours]
    load_nli()
    return [ours, WholeTextNli(), LlmJudge(reader.chat, server)]


def save_lines(path: Path, records: Iterable[object]) -> None:
    save_output(path, "".join(json.dumps(plain(each), allow_nan=False) + "\n" for each in records))
