"""A classifier of words and word pairs. It is weak, and costs next to nothing."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from rebut.fallacies.weights import Weights, shipped
from rebut.models.runtime import Floats

BUCKETS = 1 << 16
_WORD = re.compile(r"\w+|[?!]")


def counted(text: str) -> Counter[int]:
    """Words are hashed, so the weights hold nothing of the texts that trained them."""
    words = _WORD.findall(text.lower())
    return Counter(crc32(term.encode()) % BUCKETS for term in (*words, *map(" ".join, pairwise(words))))


def weighted(text: str, rarity: Floats) -> tuple[NDArray[np.int64], Floats]:
    """The text's buckets and their TF-IDF values, of unit length."""
    counts = counted(text)
    buckets = np.fromiter(counts, np.int64)
    values = (1 + np.log(np.fromiter(counts.values(), np.float32))) * rarity[buckets]
    return buckets, values / (np.linalg.norm(values) or 1)


@dataclass(frozen=True)
class WordCounts:
    weights: Weights

    def scores(self, text: str, head: str) -> Floats:
        """What a head's bias and the words add to its logits."""
        buckets, values = weighted(text, self.weights["rarity"])
        by_words = np.einsum("i,ik->k", values, self.weights[f"{head}.words"][buckets])
        return np.asarray(by_words + self.weights[f"{head}.bias"])

    def logits(self, text: str) -> Floats:
        """For each kind, its log odds against a sound text, by the words alone."""
        return self.scores(text, "gate")

    def suspects(self, text: str) -> bool:
        return bool(np.logaddexp.reduce(self.logits(text)) >= self.weights["gate.cut"])


@cache
def shipped_word_counts() -> WordCounts:
    return WordCounts(shipped())
