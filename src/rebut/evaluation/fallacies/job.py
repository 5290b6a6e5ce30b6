"""One evaluation of the fallacy finder, from a set's name to its saved rows and summary."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import numpy as np

from rebut.batch.runner import run_rows
from rebut.checking.report import plain
from rebut.errors import RebutError
from rebut.evaluation.fallacies import datasets
from rebut.evaluation.fallacies.datasets import Sample
from rebut.evaluation.fallacies.scores import FallacyScores, Guess, score
from rebut.evaluation.job import resumable, saved_file
from rebut.evaluation.rows import Selection, digest
from rebut.evaluation.summary import MAJORITY
from rebut.evaluation.systems import REBUT
from rebut.fallacies.finder import Finder, chat_for, finder_for
from rebut.fallacies.finding import Kind
from rebut.fallacies.words import shipped_word_counts
from rebut.models.chat.server import Server
from rebut.models.nli import load_nli
from rebut.models.runtime import sigmoid
from rebut.storage import fingerprint

WORDS = "word_counts"


@dataclass(frozen=True, kw_only=True)
class FallacyResult:
    """One text, with Rebut's guess or its error."""

    format: Literal["rebut-fallacy-evaluation-row/1"] = "rebut-fallacy-evaluation-row/1"
    row: Sample
    guess: Guess | None
    error: str | None
    versions: dict[str, dict[str, str]]


@dataclass(frozen=True, kw_only=True)
class FallacySummary(FallacyScores):
    """The scores at the top level are Rebut's."""

    format: Literal["rebut-fallacy-evaluation/1"] = "rebut-fallacy-evaluation/1"
    versions: dict[str, dict[str, str]]
    selection: Selection
    errors: dict[str, str]  #: by the id of each row on which Rebut failed
    baselines: dict[str, FallacyScores]


class FallacyEvaluation:
    """The chosen texts of one set, and the finder to run on them."""

    def __init__(
        self, name: str, path: Path, selection: Selection, llm: str | None = None, llm_url: str | None = None
    ) -> None:
        every = datasets.load(name, path)
        self.name, self.selection, self.rows = name, selection, selection.of(every)
        self._naming = all(row.fallacious for row in every)
        self._chat = chat_for(llm, llm_url)
        ours = {"rebut": version("rebut"), "code": fingerprint("fallacies", "documents/passage.py", "models")}
        if self._chat:
            ours |= {"llm": self._chat.model, "server": Server(llm_url).address}
        self._versions = {"data": {"name": name, "sha256": digest(every)}, REBUT: ours}
        self.saved_file = partial(saved_file, name, [str(path.resolve()), ours.get("llm")])

    def run(self, *, jobs: int = 1, fresh: bool = False) -> Iterator[FallacyResult]:
        """The result of each row, in order. Rows that an earlier run finished are not done again."""
        if not self._chat:
            load_nli()  # a model that cannot be had fails here once, not on every row
        work = partial(_surest, finder_for(self._chat))
        with resumable(self.saved_file(".journal"), jobs=jobs, fresh=fresh) as (journal, pool):
            for each in run_rows(self.rows, work, journal, content=self._content, executor=pool):
                guess = None if each.error else _restored(each.result)
                yield FallacyResult(row=each.row, guess=guess, error=each.error, versions=self._versions)

    def summarize(self, results: Sequence[FallacyResult], *, baselines: bool = True) -> FallacySummary:
        """A row on which Rebut failed is left out for the baselines too, so that they stay comparable."""
        errors = {each.row.id: each.error for each in results if each.error}
        ours = [(each.row, each.guess) for each in results if each.guess]
        if not ours:
            name, error = next(iter(errors.items()))
            raise RebutError(f"every row failed, so there is nothing to score. The first, {name}: {error}")
        rows = [row for row, _ in ours]
        others = {MAJORITY: _majority(rows), **({WORDS: list(map(_by_words, rows))} if baselines else {})}
        scores = partial(score, naming=self._naming, seed=self.selection.seed)
        return FallacySummary(
            **vars(scores(ours, failed=len(errors))),
            versions=self._versions,
            selection=self.selection,
            errors=errors,
            baselines={name: scores(list(zip(rows, each, strict=True))) for name, each in others.items()},
        )

    def _content(self, row: Sample) -> object:
        return [self._versions[REBUT], row.text]


def _surest(finder: Finder, row: Sample) -> object:
    start = time.perf_counter()
    found = finder.find(row.text, 0).fallacies
    guess = Guess(found[0].confidence, Kind(found[0].kind), found[0].span) if found else Guess()
    return plain(replace(guess, seconds=round(time.perf_counter() - start, 4)))


def _restored(saved: dict[str, Any]) -> Guess:
    kind, span = saved["kind"] and Kind(saved["kind"]), saved["span"] and tuple(saved["span"])
    return Guess(saved["confidence"], kind, span, saved["seconds"])


def _majority(rows: Sequence[Sample]) -> list[Guess]:
    """The commonest answer on these very rows, placed on the whole text."""
    kinds = Counter(kind for row in rows for kind in row.kinds)
    share, kind = sum(row.fallacious for row in rows) / len(rows), max(Kind, key=kinds.__getitem__)
    return [Guess(share, kind, (0, len(row.text))) for row in rows]


def _by_words(row: Sample) -> Guess:
    start = time.perf_counter()
    logits = shipped_word_counts().logits(row.text)
    confidence, kind = float(sigmoid(np.logaddexp.reduce(logits))), list(Kind)[logits.argmax()]
    return Guess(confidence, kind, (0, len(row.text)), time.perf_counter() - start)
