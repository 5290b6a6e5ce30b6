"""Fit the relation coefficients on half of the sources, and test them on the other half."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from rebut.discourse.relations import Relation
from rebut.discourse.weights import Weights
from rebut.errors import InputError
from rebut.evaluation.metrics import Estimate, gain, is_wrong_answer
from rebut.evaluation.replay import Replay, replays
from rebut.evaluation.rows import Label, Part, Row, part_of
from rebut.evaluation.running import Result

_STEPS = (0.16, 0.16, 0.08, 0.04, 0.02)
#: What moving one coefficient by 1 costs, in rows of the worst error: few rows move it only a little.
_SHRINKAGE = 1.0
_FEWEST_SOURCES = 4


@dataclass(frozen=True)
class Fit:
    """The changes are on the test rows, from the shipped coefficients to the fitted ones."""

    nucleus: float
    satellite: float
    relations: dict[Relation, float]
    fitted_on: int
    tested_on: int
    brier_change: Estimate
    f1_change: Estimate
    helps: bool  #: the Brier score falls, its whole interval is below 0, and F1 does not fall

    @property
    def weights(self) -> Weights:
        return Weights(self.nucleus, self.satellite, self.relations)


def fit(results: Sequence[Result], seed: int = 0) -> Fit:
    """Coordinate descent on the Brier score. F1 itself is flat almost everywhere, so it cannot guide one."""
    checked = [each for each in replays(results) if each.row.expected is not Label.UNDECIDED]
    rows = [each.row for each in checked]
    require_enough(rows)
    tuning = {row.source_id for row in part_of(rows, Part.TUNING)}
    training = [each for each in checked if each.row.source_id in tuning]
    test = [each for each in checked if each.row.source_id not in tuning]
    best = _descend(training)
    before, after = ([(each.row, each.under(w)) for each in test] for w in (Weights.default(), best))
    brier, f1 = (gain(before, after, name, seed=seed) for name in ("brier_score", "hallucination_f1"))
    helps = brier.interval is not None and brier.interval[1] < 0 and (f1.value or 0) >= 0
    return Fit(best.nucleus, best.satellite, dict(best.relations), len(training), len(test), brier, f1, helps)


def require_enough(rows: Sequence[Row]) -> None:
    sources = len({row.source_id for row in rows if row.expected is not Label.UNDECIDED})
    if sources < _FEWEST_SOURCES:
        raise InputError(
            f"fitting needs right or wrong answers from at least {_FEWEST_SOURCES} sources, not {sources}"
        )


def _descend(training: Sequence[Replay]) -> Weights:
    def loss(weights: Weights) -> float:
        errors = (
            each.under(weights).defeat_probability - is_wrong_answer(each.row.expected) for each in training
        )
        return fmean(error**2 for error in errors) + _SHRINKAGE * _distance(weights) / len(training)

    used = {relation for each in training for rule in each.rules for relation in rule.relations}
    best = Weights.default()
    for step in _STEPS:
        for name in ("nucleus", "satellite", *sorted(used)):
            best = min((best, *_neighbours(best, name, step)), key=loss)
    return best


def _neighbours(weights: Weights, name: str, step: float) -> Iterator[Weights]:
    for change in (step, -step):
        if isinstance(name, Relation):
            shift = round(weights.relations.get(name, 0.0) + change, 2)
            yield replace(weights, relations={**weights.relations, name: shift})
        else:
            base = min(1.0, max(0.05, round(getattr(weights, name) + change, 2)))
            yield replace(weights, nucleus=base) if name == "nucleus" else replace(weights, satellite=base)


def _distance(weights: Weights) -> float:
    """Squared, from the shipped coefficients."""
    start = Weights.default()
    shifts = (shift - start.relations.get(name, 0.0) for name, shift in weights.relations.items())
    return sum(d**2 for d in (weights.nucleus - start.nucleus, weights.satellite - start.satellite, *shifts))
