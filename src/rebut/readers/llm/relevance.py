"""Which lines to show the model, when a policy has more than a prompt can hold."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence


def most_relevant(lines: Sequence[str], text: str, budget: int) -> list[str]:
    """All the lines if they fit `budget` characters, else those that share most rare words with `text`."""
    if sum(map(len, lines)) <= budget:
        return list(lines)
    wanted = _stems(text)
    shared = [sorted(_stems(each) & wanted) for each in lines]
    counts = Counter(stem for stems in shared for stem in stems)
    scores = [sum(math.log(len(lines) / counts[stem]) for stem in stems) for stems in shared]
    kept = []
    for index in sorted(range(len(lines)), key=lambda index: -scores[index]):
        if len(lines[index]) <= budget:
            budget -= len(lines[index])
            kept.append(index)
    return [lines[index] for index in sorted(kept)]


def scores(texts: Sequence[str], topics: Sequence[str]) -> list[list[float]]:
    """For each topic, how well each text matches it: BM25, with each word counted once."""
    held = [_stems(each) for each in texts]
    counts = Counter(stem for stems in held for stem in stems)
    rarity = {stem: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for stem, n in counts.items()}
    mean = counts.total() / len(texts) if counts else 1
    return [
        [
            math.fsum(rarity[stem] for stem in stems & wanted) / (0.6 + 0.4 * len(stems) / mean)
            for stems in held
        ]
        for wanted in map(_stems, topics)
    ]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in re.findall(r"[^\W_]+", text.lower())}
