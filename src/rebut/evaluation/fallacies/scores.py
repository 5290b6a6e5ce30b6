"""How well guesses find, name and place fallacies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from rebut.evaluation.fallacies.datasets import Sample
from rebut.evaluation.metrics import BINS, Floats, Interval, estimated, mean_of_defined
from rebut.fallacies.finding import Kind
from rebut.fallacies.findings import THRESHOLD

_KINDS = list(Kind)
# The parts of a tally.
_FLAGS = slice(0, 4)  # [is fallacious, has a finding]
_PLACED, _OVERLAP, _SECONDS = 4, 5, 6
_NAMES = slice(7, 7 + 3 * len(_KINDS))  # [(right, expected, named), kind]
_CALIBRATION = slice(_NAMES.stop, _NAMES.stop + BINS)  # [bin]: confidence, less 1 if fallacious


@dataclass(frozen=True)
class Guess:
    """The surest finding in a text, however unsure."""

    confidence: float = 0.0
    kind: Kind | None = None
    span: tuple[int, int] | None = None
    seconds: float = 0.0

    @property
    def flags(self) -> bool:
        return self.confidence >= THRESHOLD


Guessed: TypeAlias = Sequence[tuple[Sample, Guess]]


@dataclass(frozen=True, kw_only=True)
class FallacyScores:
    """A metric is null where no row bears on it, and an interval where there is only one source."""

    rows: int  #: those scored
    failed: int  #: those that gave an error; no metric counts them
    sources: int
    metrics: dict[str, float | None]
    intervals: dict[str, Interval]
    confusion: dict[Kind, dict[str, int]]  #: fallacious rows by their kind, then by the kind named


def score(guessed: Guessed, *, naming: bool, seed: int = 0, failed: int = 0) -> FallacyScores:
    """With `naming`, for a set with no sound text, `accuracy` is that of the kind and not of the flag."""
    sources = {name: number for number, name in enumerate(sorted({row.source_id for row, _ in guessed}))}
    tallies = np.zeros((len(sources), _CALIBRATION.stop))
    for sample, guess in guessed:
        _add(tallies[sources[sample.source_id]], sample, guess)
    estimates = estimated(tallies, lambda sums: _metrics(sums, naming), seed)
    named = [(_expected(sample, guess), str(guess.kind or "none")) for sample, guess in guessed]
    confusion = {kind: Counter(got for expected, got in named if expected is kind) for kind in Kind}
    return FallacyScores(
        rows=len(guessed),
        failed=failed,
        sources=len(sources),
        metrics={name: estimate.value for name, estimate in estimates.items()},
        intervals={name: estimate.interval for name, estimate in estimates.items()},
        confusion={kind: dict(counts.most_common()) for kind, counts in confusion.items() if counts},
    )


def _expected(sample: Sample, guess: Guess) -> Kind | None:
    return guess.kind if guess.kind in sample.kinds else next(iter(sample.kinds), None)


def _add(tally: Floats, sample: Sample, guess: Guess) -> None:
    tally[_FLAGS][2 * sample.fallacious + guess.flags] += 1
    tally[_SECONDS] += guess.seconds
    tally[_CALIBRATION][min(int(guess.confidence * BINS), BINS - 1)] += guess.confidence - sample.fallacious
    if expected := _expected(sample, guess):
        for row, kind in enumerate((expected if guess.kind is expected else None, expected, guess.kind)):
            if kind:
                tally[_NAMES].reshape(3, -1)[row, _KINDS.index(kind)] += 1
    if marked := {at for span in sample.spans for at in range(span[0], min(span[1], len(sample.text)))}:
        found = set(range(*guess.span or (0, 0)))
        tally[_PLACED] += 1
        tally[_OVERLAP] += 2 * len(marked & found) / (len(marked) + len(found))


def _metrics(sums: Floats, naming: bool) -> dict[str, Floats]:
    passed, false_alarms, missed, found = sums[:, _FLAGS].T
    right, expected, named = sums[:, _NAMES].reshape(len(sums), 3, -1).transpose(1, 0, 2)
    rows = sums[:, _FLAGS].sum(1)
    with np.errstate(invalid="ignore"):  # 0/0 is a metric that no row bears on
        kind_accuracy = right.sum(1) / expected.sum(1)
        alarm_rate, miss_rate = false_alarms / (passed + false_alarms), missed / (missed + found)
        return {
            "accuracy": kind_accuracy if naming else (passed + found) / rows,
            "balanced_accuracy": 1 - (alarm_rate + miss_rate) / 2,
            "false_alarm_rate": alarm_rate,
            "false_confirm_rate": miss_rate,
            "kind_accuracy": kind_accuracy,
            "macro_f1": mean_of_defined(np.where(expected > 0, 2 * right / (expected + named), np.nan)),
            "span_f1": sums[:, _OVERLAP] / sums[:, _PLACED],
            # Of texts that are all of one sort, the share that are fallacious says nothing of calibration.
            "calibration_error": np.where(
                np.isfinite(alarm_rate + miss_rate), np.abs(sums[:, _CALIBRATION]).sum(1) / rows, np.nan
            ),
            "seconds_per_row": sums[:, _SECONDS] / rows,
        }
