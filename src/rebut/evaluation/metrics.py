"""Scores, with 95% intervals from resampling whole sources.

Every metric is a function of sums over rows. So each source is tallied once, and a resample is one
weighted sum of those tallies.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rebut.checking.report import Verdict
from rebut.evaluation.rows import Label, Row
from rebut.evaluation.systems import Prediction

RESAMPLES = 1000
BINS = 10
Floats: TypeAlias = NDArray[np.float64]
Interval: TypeAlias = tuple[float, float] | None
Scored: TypeAlias = Sequence[tuple[Row, Prediction]]

_VERDICTS = list(Verdict)  # confirmed first
# The parts of a tally.
_CONFUSION = slice(0, 9)  # [expected, predicted]; `not_confirmed` is counted as `defeated`
_FLAGS = slice(9, 13)  # [is a hallucination, is flagged as one]
_SQUARED_ERROR, _SECONDS = 13, 14
_CALIBRATION = slice(15, 15 + 3 * BINS)  # [bin, (rows, sum of probabilities, hallucinations)]


@dataclass(frozen=True)
class Bin:
    """The rows whose defeat probability lies in one tenth of the scale."""

    rows: int
    defeat_probability: float  #: their mean
    wrong: float  #: the share of their answers that are in fact wrong


@dataclass(frozen=True, kw_only=True)
class Scores:
    """A metric is null where no row bears on it, and an interval where there is only one source."""

    rows: int  #: those scored
    failed: int  #: those that gave an error; no metric counts them
    sources: int
    metrics: dict[str, float | None]
    intervals: dict[str, Interval]
    confusion: dict[Label, dict[Verdict, int]]  #: rows by expected label, then by verdict
    calibration: tuple[Bin, ...]


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: Interval


def is_right(expected: Label, verdict: Verdict, two_way: bool) -> bool:
    if two_way:
        return (expected is Label.CONFIRMED) == (verdict is Verdict.CONFIRMED)
    return expected.value == verdict.value


def is_wrong_answer(expected: Label) -> bool:
    """Whether the row is a hallucination. One that is rightly undecided is not."""
    return expected in (Label.DEFEATED, Label.NOT_CONFIRMED)


def score(scored: Scored, *, two_way: bool, seed: int = 0, failed: int = 0) -> Scores:
    """With `two_way`, a verdict need only be right about whether to confirm."""
    tallies = _tallies(scored)
    estimates = estimated(tallies, lambda sums: _metrics(sums, two_way), seed)
    expected = {row.expected for row, _ in scored}
    confusion = {label: dict.fromkeys(Verdict, 0) for label in Label if label in expected}
    for row, prediction in scored:
        confusion[row.expected][prediction.verdict] += 1
    bins = tallies.sum(axis=0)[_CALIBRATION].reshape(BINS, 3).tolist()
    return Scores(
        rows=len(scored),
        failed=failed,
        sources=len(tallies),
        metrics={name: estimate.value for name, estimate in estimates.items()},
        intervals={name: estimate.interval for name, estimate in estimates.items()},
        confusion=confusion,
        calibration=tuple(
            Bin(round(rows), total / rows, wrong / rows) for rows, total, wrong in bins if rows
        ),
    )


def gain(before: Scored, after: Scored, metric: str, *, two_way: bool = False, seed: int = 0) -> Estimate:
    """The change in a metric between two systems on the same rows, both resampled alike."""
    old, new = (_metrics(_resampled(_tallies(each), seed), two_way)[metric] for each in (before, after))
    return _estimate(new - old)


def estimated(
    tallies: Floats, metrics: Callable[[Floats], dict[str, Floats]], seed: int
) -> dict[str, Estimate]:
    """Each metric with its interval. `metrics` takes sums of the sources' tallies, one sum to a row."""
    return {name: _estimate(found) for name, found in metrics(_resampled(tallies, seed)).items()}


def _tallies(scored: Scored) -> Floats:
    """One tally for each source."""
    sources = {name: number for number, name in enumerate(sorted({row.source_id for row, _ in scored}))}
    tallies = np.zeros((len(sources), _CALIBRATION.stop))
    for row, prediction in scored:
        tally, probability = tallies[sources[row.source_id]], prediction.defeat_probability
        wrong = is_wrong_answer(row.expected)
        expected = _VERDICTS.index(Verdict.DEFEATED if wrong else Verdict(row.expected.value))
        tally[_CONFUSION][3 * expected + _VERDICTS.index(prediction.verdict)] += 1
        tally[_FLAGS][2 * wrong + (probability > 0.5)] += 1
        tally[_SECONDS] += prediction.seconds
        if row.expected is not Label.UNDECIDED:  # nobody knows whether such an answer is wrong
            tally[_SQUARED_ERROR] += (probability - wrong) ** 2
            tally[_CALIBRATION].reshape(BINS, 3)[min(int(probability * BINS), BINS - 1)] += (
                1,
                probability,
                wrong,
            )
    return tallies


def _resampled(tallies: Floats, seed: int) -> Floats:
    """The sum of the tallies, then the sum of each resample of them."""
    chance, sources = np.random.default_rng(seed), len(tallies)
    draws = (chance.integers(sources, size=sources) for _ in range(RESAMPLES if sources > 1 else 0))
    return np.array([tallies.sum(axis=0), *(np.bincount(d, minlength=sources) @ tallies for d in draws)])


def _metrics(sums: Floats, two_way: bool) -> dict[str, Floats]:
    confusion = unmerged = sums[:, _CONFUSION].reshape(-1, 3, 3)
    if two_way:
        merge = np.array([[1, 0], [0, 1], [0, 1]])
        confusion = merge.T @ confusion @ merge
    right, expected, predicted = confusion.diagonal(axis1=1, axis2=2), confusion.sum(2), confusion.sum(1)
    _, false_alarms, missed, found = sums[:, _FLAGS].T
    binned, probabilities, wrong = sums[:, _CALIBRATION].reshape(-1, BINS, 3).transpose(2, 0, 1)
    with np.errstate(invalid="ignore"):  # 0/0 is a metric that no row bears on
        return {
            "decided_rightly": (unmerged[:, 0, 0] + unmerged[:, 1, 1]) / unmerged[:, :2].sum((1, 2)),
            "false_defeat_rate": unmerged[:, ::2, 1].sum(1) / unmerged[:, ::2].sum((1, 2)),
            "accuracy": right.sum(1) / expected.sum(1),
            "balanced_accuracy": mean_of_defined(right / expected),
            "macro_f1": mean_of_defined(2 * right / (expected + predicted)),
            "false_confirm_rate": confusion[:, 1:, 0].sum(1) / expected[:, 1:].sum(1),
            "true_confirm_rate": right[:, 0] / expected[:, 0],
            "hallucination_f1": 2 * found / (2 * found + false_alarms + missed),
            "brier_score": sums[:, _SQUARED_ERROR] / binned.sum(1),
            "calibration_error": np.abs(probabilities - wrong).sum(1) / binned.sum(1),
            "seconds_per_row": sums[:, _SECONDS] / expected.sum(1),
        }


def mean_of_defined(by_label: Floats) -> Floats:
    return np.asarray(np.nansum(by_label, axis=1) / np.isfinite(by_label).sum(axis=1))


def _estimate(values: Floats) -> Estimate:
    value, resampled = values[0], values[1:][np.isfinite(values[1:])]
    if not np.isfinite(value):
        return Estimate(None, None)
    if not len(resampled):
        return Estimate(float(value), None)
    low, high = np.percentile(resampled, (2.5, 97.5))
    return Estimate(float(value), (round(float(low), 4), round(float(high), 4)))
