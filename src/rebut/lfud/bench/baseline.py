"""What word counts alone score: naive Bayes over words and word pairs, which cannot follow an argument."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from rebut.lfud.items import Item
from rebut.lfud.splits import By, rank, unit_of

_FOLDS = 4
_SMOOTHING = 1.0


class WordCounts:
    """For each thing that is asked, how much more often a word is in the right text than in a wrong one."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._counts: dict[tuple[Hashable, bool], Counter[str]] = defaultdict(Counter)
        for item in items:
            for place, (asked, text) in enumerate(_candidates(item)):
                self._counts[asked, place == item.answer].update(_features(text))
        self._words = {word for counts in self._counts.values() for word in counts}
        self._totals = {key: counts.total() for key, counts in self._counts.items()}

    def credit(self, item: Item) -> float:
        """1 if it picks the right option, and a share of that in a tie."""
        scores = [self._score(asked, text) for asked, text in _candidates(item)]
        best = [place for place, score in enumerate(scores) if math.isclose(score, max(scores), abs_tol=1e-9)]
        return (item.answer in best) / len(best)

    def _score(self, asked: Hashable, text: str) -> float:
        known = self._words.intersection(_features(text))
        return math.fsum(
            math.log(self._rate(word, (asked, True)) / self._rate(word, (asked, False))) for word in known
        )

    def _rate(self, word: str, key: tuple[Hashable, bool]) -> float:
        return (self._counts[key][word] + _SMOOTHING) / (
            self._totals.get(key, 0) + _SMOOTHING * len(self._words)
        )


def held_out(train: Sequence[Item], scored: Sequence[Item]) -> float | None:
    """Accuracy on `scored`, of one task, after learning from `train`."""
    if not (train and scored):
        return None
    return sum(map(WordCounts(train).credit, scored)) / len(scored)


def cross_validated(items: Sequence[Item], scored: Sequence[Item], by: By, seed: int) -> float | None:
    """Accuracy on `scored`, each judged after learning from the other folds of `items`."""
    units = {item.id: unit_of(item, by) for item in items}
    shuffled = sorted(set(units.values()), key=lambda unit: rank(unit, seed))
    if len(shuffled) < 2 or not scored:
        return None
    folds, credit = {unit: place % _FOLDS for place, unit in enumerate(shuffled)}, 0.0
    for fold in range(_FOLDS):
        learnt = WordCounts(item for item in items if folds[units[item.id]] != fold)
        credit += sum(learnt.credit(item) for item in scored if folds[units[item.id]] == fold)
    return credit / len(scored)


def by_length(items: Sequence[Item]) -> float | None:
    """The accuracy of always picking the shortest option, or the longest if that does better."""
    sizes = [([len(text) for text in item.options], item.answer) for item in items if item.task in (2, 3, 4)]
    if not sizes:
        return None
    credits = (
        sum((own[at or 0] == pick(own)) / own.count(pick(own)) for own, at in sizes) for pick in (min, max)
    )
    return max(credits) / len(sizes)


def _candidates(item: Item) -> Iterator[tuple[Hashable, str]]:
    """For each option, what is asked of which text. In tasks 3 and 4 the given half is not even read."""
    for option in item.options:
        yield (option, item.sentence) if item.task == 1 else (item.kind, option)


@lru_cache(maxsize=20_000)
def _features(text: str) -> frozenset[str]:
    words = re.findall(r"\w+|[^\w\s]", text.casefold())
    return frozenset([*words, *map(" ".join, pairwise(["", *words]))])
