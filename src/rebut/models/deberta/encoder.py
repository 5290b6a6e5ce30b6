"""Runs the built graphs."""

from __future__ import annotations

import math
import platform
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rebut.models.deberta.batches import Batch, map_batches
from rebut.models.runtime import Floats, Session, damaged, thread_count

DEPTH = 24
LOWER_TAPS = (8, 14)
UPPER_TAPS = (18, 22, DEPTH)
LANES = 2  # on two cores, two batches side by side beat one batch on both by about a quarter


@dataclass(frozen=True)
class Pass:
    """What the whole model makes of one sequence."""

    logits: Floats
    after_18: Floats  # [tokens, width]
    after_22: Floats
    first_after_24: Floats  # [width]: the last layer runs for the first token only


class Encoder:
    """The large model. It is in two halves, so that the lower one can run alone."""

    def __init__(self, folder: Path) -> None:
        self._words, self._pooler, self._classifier = (
            _map(folder / f"{name}.npy") for name in ("words", "pooler", "classifier")
        )
        self.width: int = self._words.shape[1]
        self._lanes = min(thread_count(), LANES)
        self._lower, self._upper = (_session(folder, half, self._lanes) for half in ("lower", "upper"))

    def lower_states(self, sequences: Iterable[list[int]]) -> Iterator[Floats]:
        """Each sequence's states after layers 8 and 14, [tokens, 2, width]."""
        return map_batches(self._run_lower, sequences, lanes=self._lanes)

    def passes(self, sequences: Iterable[list[int]]) -> Iterator[Pass]:
        return map_batches(self._run_both, sequences, lanes=self._lanes)

    def _run_lower(self, batch: Batch) -> list[Floats]:
        inputs = _inputs(self._words, batch)
        return np.split(np.stack(self._lower.run(inputs), axis=1), inputs["starts"][1:])

    def _run_both(self, batch: Batch) -> list[Pass]:
        inputs = _inputs(self._words, batch)
        _, middle = self._lower.run(inputs)
        after_18, after_22, firsts = self._upper.run(inputs | {"states": middle})
        return [
            Pass(self._classify(first), after_18[start:end], after_22[start:end], first)
            for start, end, first in zip(inputs["starts"], inputs["ends"], firsts, strict=True)
        ]

    def _classify(self, first: Floats) -> Floats:
        pooled = [x * (1 + math.erf(x / math.sqrt(2))) / 2 for x in _affine(self._pooler, first).tolist()]
        return _affine(self._classifier, np.array(pooled, np.float32))


class TokenScorer:
    """A tuned model, whose one graph ends in a row of scores for each token."""

    def __init__(self, folder: Path) -> None:
        self._words, self._lanes = _map(folder / "words.npy"), min(thread_count(), LANES)
        self._session = _session(folder, "tuned", self._lanes)

    def scores(self, sequences: Iterable[list[int]]) -> Iterator[Floats]:
        return map_batches(self._run, sequences, lanes=self._lanes)

    def _run(self, batch: Batch) -> list[Floats]:
        inputs = _inputs(self._words, batch)
        return np.split(self._session.run(inputs)[0], inputs["starts"][1:])


def _session(folder: Path, name: str, lanes: int) -> Session:
    """The lanes share its helper threads. The graph is in its final form, and needs no optimising."""
    kind = "-signed" if prefers_signed(folder) else ""
    return Session(folder / f"{name}{kind}.onnx", threads=thread_count() - lanes + 1, optimize=False)


def _inputs(words: Floats, batch: Batch) -> dict[str, NDArray[Any]]:
    edges = np.cumsum([0, *map(len, batch)], dtype=np.int64)
    return {
        "states": words[np.concatenate(batch)].astype(np.float32),
        "starts": edges[:-1],
        "ends": edges[1:],
    }


def prefers_signed(folder: Path) -> bool:
    """Whether this is an x86 processor that sums products of signed weights without saturating."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    return not Session(folder / "probe.onnx", threads=1, optimize=False).run({})[0].any()


def _map(path: Path) -> Floats:
    try:
        return np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def _affine(layer: Floats, vector: Floats) -> Floats:
    """`layer` has its bias as a last column. Unlike `@`, einsum wakes no BLAS threads, which spin."""
    return np.asarray(np.einsum("ij,j", layer[:, :-1], vector) + layer[:, -1])
