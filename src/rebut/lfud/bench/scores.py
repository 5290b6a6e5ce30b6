"""One task's scores. Each is a fraction of 1, or null where no question bears on it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rebut.evaluation.metrics import RESAMPLES, Interval
from rebut.lfud.bench.baseline import by_length
from rebut.lfud.bench.results import Result
from rebut.lfud.items import LETTERS, Item
from rebut.lfud.kinds import Kind
from rebut.lfud.splits import unit_of

Pairs = Sequence[tuple[Item, Result]]


@dataclass(frozen=True)
class Order:
    """Of the questions whose reply was parsed in every order of their options."""

    questions: int
    changed: float  #: the share where the chosen option was not always the same
    always_right: float
    letters: dict[str, float]  #: how often each letter was given


@dataclass(frozen=True)
class Score:
    accuracy: float | None  #: an unparsed reply counts as wrong; null while any rewrite is unjudged
    interval: Interval  #: 95%, from resampling whole propositions
    questions: int  #: those scored, which leaves out `too_long` and `failed`
    unparsed: int
    unchanged: int
    emptied: int
    unjudged: int
    too_long: int
    failed: int
    chance: float | None
    word_counts: float | None
    option_length: float | None  #: of always picking the shortest option, or the longest
    by_type: dict[str, float | None]
    valid_sentences: int
    valid_accuracy: float | None
    balanced_accuracy: float | None  #: the mean of the accuracies on valid sentences and on fallacies
    order: Order | None
    judges: list[str]


def answered(pairs: Pairs) -> Pairs:
    return [pair for pair in pairs if pair[1].outcome not in ("too_long", "failed")]


def score(pairs: Pairs, word_counts: float | None, seed: int = 0) -> Score:
    outcomes, scored = Counter(result.outcome for _, result in pairs), answered(pairs)
    valid = [pair for pair in scored if pair[0].valid]
    accuracy, on_valid = _accuracy(scored), _accuracy(valid)
    on_fallacies = _accuracy([pair for pair in scored if not pair[0].valid])
    kinds = {kind.value: [pair for pair in scored if pair[0].kind is kind] for kind in Kind}
    return Score(
        accuracy=accuracy,
        interval=None if accuracy is None else _interval(scored, seed),
        questions=len(scored),
        unparsed=outcomes["unparsed"],
        unchanged=outcomes["unchanged"],
        emptied=outcomes["emptied"],
        unjudged=outcomes["unjudged"],
        too_long=outcomes["too_long"],
        failed=outcomes["failed"],
        chance=_mean(1 / len(item.options) for item, _ in scored if item.options),
        word_counts=word_counts,
        option_length=by_length([item for item, _ in scored]),
        by_type={kind: _accuracy(own) for kind, own in kinds.items() if own},
        valid_sentences=len(valid),
        valid_accuracy=on_valid,
        balanced_accuracy=None if on_valid is None or on_fallacies is None else (on_valid + on_fallacies) / 2,
        order=_order(scored),
        judges=sorted({f"{r.judgement.judge} ({r.judgement.by})" for _, r in scored if r.judgement}),
    )


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return sum(listed) / len(listed) if listed else None


def _accuracy(pairs: Pairs) -> float | None:
    outcomes = [result.outcome for _, result in pairs]
    return None if "unjudged" in outcomes else _mean(outcome == "right" for outcome in outcomes)


def _interval(pairs: Pairs, seed: int) -> Interval:
    units = defaultdict(list)
    for item, result in pairs:
        units[unit_of(item)].append(result.outcome == "right")
    if len(units) < 2:
        return None
    tallies = np.array([(sum(each), len(each)) for each in units.values()])
    chance = np.random.default_rng(seed)
    sums = np.array([tallies[chance.integers(len(units), size=len(units))].sum(0) for _ in range(RESAMPLES)])
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975])
    return float(low), float(high)


def _order(pairs: Pairs) -> Order | None:
    parsed = [pair for pair in pairs if len(pair[1].choices) > 1 and None not in pair[1].choices]
    if not parsed:
        return None
    letters = Counter(
        LETTERS[((choice or 0) - turn) % len(item.options)]
        for item, result in parsed
        for turn, choice in enumerate(result.choices)
    )
    return Order(
        questions=len(parsed),
        changed=sum(len(set(result.choices)) > 1 for _, result in parsed) / len(parsed),
        always_right=sum(set(result.choices) == {item.answer} for item, result in parsed) / len(parsed),
        letters={letter: letters[letter] / letters.total() for letter in sorted(letters)},
    )
