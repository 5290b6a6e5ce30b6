"""Sharing sequences out between batches that run side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import TypeVar

Batch = list[list[int]]
T = TypeVar("T")

BATCH_TOKENS = 192  # larger batches are no faster, and take more memory


def map_batches(
    run: Callable[[Batch], list[T]], sequences: Iterable[list[int]], *, lanes: int
) -> Iterator[T]:
    """The result for each sequence, in order, with up to `lanes` batches running at once."""
    for wave in _waves(sequences, lanes):
        shares = _share(wave, lanes)
        batches = [[wave[index] for index in share] for share in shares]
        with ThreadPoolExecutor(lanes) as pool:
            others = pool.map(run, batches[1:])
            results = dict(zip(chain(*shares), chain(run(batches[0]), *others), strict=True))
        yield from (results[index] for index in range(len(wave)))


def _waves(sequences: Iterable[list[int]], lanes: int) -> Iterator[Batch]:
    """Runs of sequences, each with enough to fill every lane once."""
    wave: Batch = []
    for sequence in sequences:
        wave.append(sequence)
        if len(wave) % lanes == 0 and sum(map(len, wave)) >= lanes * BATCH_TOKENS:
            yield wave
            wave = []
    if wave:
        yield wave


def _share(wave: Batch, lanes: int) -> list[list[int]]:
    """The indices for each lane: the longest sequence first, to the lane with the fewest tokens."""
    shares: list[list[int]] = [[] for _ in range(min(lanes, len(wave)))]
    for index in sorted(range(len(wave)), key=lambda index: -len(wave[index])):
        min(shares, key=lambda share: sum(len(wave[taken]) for taken in share)).append(index)
    return shares
