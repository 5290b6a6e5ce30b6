"""A right answer and its twin with an incompatible attribute, chosen so that style tells nothing."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from rebut.evaluation.rows import Label, Row

#: How far a pair may tilt the set's word counts towards one label, in each pass over the items.
_TOLERANCES = (0, 0, 0, 0.25, 0.5, 1, 2, 4, 8, float("inf"))


@dataclass(frozen=True)
class Pair:
    """Both answers get the same source and question, so neither of those can give the label away."""

    item: str  #: a set takes one pair of each item
    source_id: str
    source: str
    question: str
    right: str
    wrong: str

    @cached_property
    def tilt(self) -> dict[str, int]:
        """The surface features that the right answer has more of, or fewer."""
        tilt = self._features(self.right)
        tilt.subtract(self._features(self.wrong))
        return {feature: count for feature, count in tilt.items() if count}

    @property
    def is_usable(self) -> bool:
        """The answers differ, and neither is copied from the source."""
        source, right, wrong = (" ".join(words(text)) for text in (self.source, self.right, self.wrong))
        return right != wrong and right not in source and wrong not in source

    def _features(self, answer: str) -> Counter[str]:
        used = words(answer)
        new = set(used) - set(words(self.source))
        counts = Counter([*used, *map(" ".join, pairwise(used))])
        return counts + Counter({"(length)": len(used), "(not in the source)": len(new)})


def balanced(candidates: Iterable[Pair], pairs: int, seed: int, *tags: str) -> Iterator[Row]:
    """The rows of up to `pairs` pairs, in which every word is about as common under each label."""
    chance = random.Random(seed)
    by_item: dict[str, list[Pair]] = {}
    for pair in candidates:
        if pair.is_usable:
            by_item.setdefault(pair.item, []).append(pair)
    items = chance.sample(sorted(by_item), len(by_item))
    for options in by_item.values():
        chance.shuffle(options)
    total: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    chosen: dict[str, Pair] = {}

    def harm(pair: Pair) -> float:
        """How well the pairs so far would teach a classifier to tell these two answers apart."""
        return sum(total[name] * count / (seen[name] + 1) ** 0.5 for name, count in pair.tilt.items())

    for tolerance in _TOLERANCES:
        for item in items:
            if item not in chosen and len(chosen) < pairs:
                best = min(by_item[item], key=harm)
                if harm(best) <= tolerance:
                    chosen[item] = best
                    total.update(best.tilt)
                    seen.update(best.tilt.keys())
    for item, pair in chosen.items():
        twins = [(pair.right, Label.CONFIRMED, ""), (pair.wrong, Label.NOT_CONFIRMED, f"Right: {pair.right}")]
        for letter, (answer, label, why) in zip("ab", chance.sample(twins, 2), strict=True):
            yield Row(
                f"{item}{letter}", pair.source_id, pair.source, pair.question, answer, label, tags, why=why
            )


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def differ_in_one_place(one: str, other: str) -> bool:
    """Whether one stretch of words, and at most half of them, is all that differs."""
    match = SequenceMatcher(None, words(one), words(other), autojunk=False)
    return match.ratio() >= 0.5 and sum(tag != "equal" for tag, *_ in match.get_opcodes()) == 1


def sentence(text: str) -> str:
    """With a capital and a full stop, so that punctuation is no cue."""
    text = re.sub(r" (?=[,.;:!?]|'s\b|n't\b)", "", " ".join(text.split())).rstrip(".")
    return f"{text[:1].upper()}{text[1:]}."
