"""The frozen models' outputs, kept on disk, since computing them is nearly all of the cost of training."""

from __future__ import annotations

import pickle
import sqlite3
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rebut.models.nli import load_nli
from rebut.storage import cache_dir

Pair = tuple[str, str]


class RememberingNLI:
    """Stands in for the NLI model, and runs it only on pairs that it has not seen."""

    def __init__(self) -> None:
        self._model = load_nli()
        self.revision, self.window, self.count = self._model.revision, self._model.window, self._model.count
        self._store = sqlite3.connect(cache_dir() / "training-features.sqlite", timeout=600)
        self._store.execute("pragma journal_mode = wal")
        self._store.execute("create table if not exists outputs (key text primary key, value blob)")

    def _remembered(self, kind: str, pairs: Sequence[Pair], run: Callable[[list[Pair]], Any]) -> list[Any]:
        keys = {pair: repr((self.revision, kind, pair)) for pair in pairs}
        query = "select value from outputs where key = ?"
        rows = {pair: self._store.execute(query, (key,)).fetchone() for pair, key in keys.items()}
        found = {pair: pickle.loads(row[0]) for pair, row in rows.items() if row}
        missing = [pair for pair in keys if pair not in found]
        for start in range(0, len(missing), 64):
            chunk = missing[start : start + 64]
            found.update(zip(chunk, run(chunk), strict=True))
            with self._store:
                stored = [(keys[pair], pickle.dumps(found[pair])) for pair in chunk]
                self._store.executemany("insert or replace into outputs values (?, ?)", stored)
        return [found[pair] for pair in pairs]

    def states(self, items: Sequence[Pair]) -> list[Any]:
        return self._remembered("states", items, self._model.states)

    def features(self, pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
        found = self._remembered("features", pairs, lambda new: zip(*self._model.features(new), strict=True))
        return np.array([logits for logits, _ in found]), np.array([vectors for _, vectors in found])

    def judge(self, pairs: Sequence[Pair]) -> np.ndarray:
        return np.array(self._remembered("judge", pairs, self._model.judge)).reshape(-1, 3)
