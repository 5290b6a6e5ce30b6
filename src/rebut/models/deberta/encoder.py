"""Runs the built graphs. The model is in two halves, so that the lower one can run alone."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rebut.models.runtime import Floats, Session, damaged

DEPTH = 24
LOWER_TAPS = (8, 14)
UPPER_TAPS = (18, 22, DEPTH)
BATCH_TOKENS = 256  # more is no faster, since the activations then fall out of the CPU's cache


@dataclass(frozen=True)
class Pass:
    """What the whole model makes of one sequence."""

    logits: Floats
    after_18: Floats  # [tokens, width]
    after_22: Floats
    first_after_24: Floats  # [width]: the last layer runs for the first token only


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._words, self._pooler, self._classifier = (
            _map(folder / f"{name}.npy") for name in ("words", "pooler", "classifier")
        )
        self.width: int = self._words.shape[1]
        # The graphs are written in their final form, so optimising would only slow the start.
        self._lower = Session(folder / "lower.onnx", optimize=False)
        self._upper = Session(folder / "upper.onnx", optimize=False)

    def lower_states(self, sequences: Iterable[list[int]]) -> Iterator[Floats]:
        """Each sequence's states after layers 8 and 14, [tokens, 2, width]."""
        for batch in _batches(sequences):
            starts, ends = _bounds(batch)
            states = self._lower.run({"states": self._look_up(batch), "starts": starts, "ends": ends})
            yield from np.split(np.stack(states, axis=1), starts[1:])

    def passes(self, sequences: Iterable[list[int]]) -> Iterator[Pass]:
        for batch in _batches(sequences):
            starts, ends = _bounds(batch)
            _, middle = self._lower.run({"states": self._look_up(batch), "starts": starts, "ends": ends})
            after_18, after_22, firsts = self._upper.run({"states": middle, "starts": starts, "ends": ends})
            for start, end, first in zip(starts, ends, firsts, strict=True):
                yield Pass(self._classify(first), after_18[start:end], after_22[start:end], first)

    def _look_up(self, batch: list[list[int]]) -> Floats:
        return np.asarray(self._words[np.concatenate(batch)], np.float32)

    def _classify(self, first: Floats) -> Floats:
        pooled = [x * (1 + math.erf(x / math.sqrt(2))) / 2 for x in _affine(self._pooler, first).tolist()]
        return _affine(self._classifier, np.array(pooled, np.float32))


def _map(path: Path) -> Floats:
    try:
        return np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def _affine(layer: Floats, vector: Floats) -> Floats:
    """`layer` has its bias as a last column. Unlike `@`, einsum wakes no BLAS threads, which spin."""
    return np.asarray(np.einsum("ij,j", layer[:, :-1], vector) + layer[:, -1])


def _bounds(batch: list[list[int]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    edges = np.cumsum([0, *map(len, batch)], dtype=np.int64)
    return edges[:-1], edges[1:]


def _batches(sequences: Iterable[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for sequence in sequences:
        if batch and sum(map(len, batch)) + len(sequence) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(sequence)
    if batch:
        yield batch
