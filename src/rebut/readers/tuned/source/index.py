"""Finding the passages that bear on a claim, by their meaning, their words and their place in the tree."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from rebut.discourse.parser import LONGEST
from rebut.discourse.relations import Relation
from rebut.language.words import stems
from rebut.models.runtime import Floats
from rebut.models.tuned import Tokenizer
from rebut.policy.records import Form, Quotation

Embed = Callable[[Sequence[str]], Floats]

_SATURATION, _LENGTH = 1.2, 0.75  # BM25's usual k1 and b
_ANCESTORS = 3
_LONGEST_ANCESTOR = 60
_CANDIDATES = 48
_LEAD_WORDS = 14
_MARK = re.compile(r"[⁰¹²³⁴-⁹]+|[†‡]|\*+")
#: A sentence that is tied to a chosen one by one of these comes with it, however unlike the claim it is.
_LIMITING = (Relation.EXCEPTION, Relation.CONDITION, Relation.ALTERNATIVE, Relation.OTHERWISE)


class Index:
    """`passages` are in the order of their source. Everything else names one by its place among them."""

    def __init__(self, passages: Sequence[Quotation], tokenizer: Tokenizer, embed: Embed) -> None:
        self.passages, self._embed = passages, embed
        self.texts = [tokenizer.head(each.text, LONGEST + 8) for each in passages]
        self._sizes = [tokenizer.count(text) + 1 for text in self.texts]
        places = {each.label: at for at, each in enumerate(passages)}
        self._above = [min(at, places.get(each.under, at)) for at, each in enumerate(passages)]
        self._limits: defaultdict[int, list[int]] = defaultdict(list)
        for at, each in enumerate(passages):
            if each.relation in _LIMITING and each.head in places:
                self._limits[places[each.head]].append(at)
        for marked, note in _footnotes(self.texts):
            self._limits[marked].append(note)
        self.vectors = embed(self.texts)
        self._postings = _postings(self.texts)
        self._headings = np.array([each.form is Form.HEADING for each in passages], np.float32)

    def ancestors(self, at: int) -> list[int]:
        """Its lead-in or first row, and its headings, nearest first."""
        found = [at]
        while len(found) <= _ANCESTORS and self._above[found[-1]] != found[-1]:
            found.append(self._above[found[-1]])
        return [each for each in found[1:] if self._sizes[each] <= _LONGEST_ANCESTOR or each == found[1]]

    def in_context(self, at: int) -> str:
        """The passage, after the end of its heading or lead-in."""
        above = [" ".join(self.texts[each].split()[-_LEAD_WORDS:]) for each in self.ancestors(at)[:1]]
        return " > ".join([*above, self.texts[at]])

    def features(self, claim: str, case: str) -> Floats:
        """For each passage: how like the claim and the case it is, and the same for those around it."""
        meanings = np.einsum("pi,qi->pq", self.vectors, self._embed([claim, case or claim]))
        own = np.column_stack([meanings, self._matches(claim), self._matches(case or claim)])
        edge = np.zeros((1, own.shape[1]))
        around = (np.vstack([edge, own[:-1]]), np.vstack([own[1:], edge]), own[self._above])
        siblings = np.zeros_like(own)
        np.maximum.at(siblings, self._above, own)
        return np.column_stack([own, *around, siblings[self._above], self._headings]).astype(np.float32)

    def ranked(self, claim: str, case: str, weights: Sequence[float]) -> list[int]:
        if not self.passages:
            return []
        scores = np.einsum("pf,f->p", self.features(claim, case), np.array(weights, np.float32))
        best = (-scores).argsort(kind="stable")[:_CANDIDATES].tolist()
        tied = [each for at in best[:3] for each in self._limits[at]]
        return list(dict.fromkeys([*best[:3], *tied, *(e for at in tied for e in self._limits[at]), *best]))

    def fill(self, wanted: Iterable[int], tokens: int) -> list[int]:
        """The first of `wanted` that fit in so many tokens, with their ancestors, in the source's order."""
        chosen: set[int] = set()
        for at in wanted:
            fresh = {at, *self.ancestors(at)} - chosen
            if not chosen and sum(self._sizes[each] for each in fresh) > tokens:
                fresh = {at}
            if (size := sum(self._sizes[each] for each in fresh)) <= tokens:
                chosen, tokens = chosen | fresh, tokens - size
        return sorted(chosen)

    def _matches(self, text: str) -> Floats:
        """BM25, as a share of the best passage's."""
        scores = np.zeros(len(self.passages), np.float32)
        for stem in dict.fromkeys(stems(text)):
            for at, weight in self._postings.get(stem, ()):
                scores[at] += weight
        return np.asarray(scores / max(float(scores.max()), 1.0))


def _footnotes(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Each passage with a raised mark, and the next one that starts with that mark."""
    notes: dict[str, int] = {}
    for at in reversed(range(len(texts))):
        for mark in _MARK.finditer(texts[at]):
            if not mark.start():
                notes[mark[0]] = at
            elif mark[0] in notes:
                yield at, notes[mark[0]]


def _postings(texts: Sequence[str]) -> dict[str, list[tuple[int, float]]]:
    counts = [Counter(stems(text)) for text in texts]
    usual = max(1.0, sum(each.total() for each in counts) / max(1, len(counts)))
    holding = Counter(stem for each in counts for stem in each)
    postings: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for at, each in enumerate(counts):
        damping = _SATURATION * (1 - _LENGTH + _LENGTH * each.total() / usual)
        for stem, count in each.items():
            rarity = math.log(1 + (len(texts) - holding[stem] + 0.5) / (holding[stem] + 0.5))
            postings[stem].append((at, rarity * count * (_SATURATION + 1) / (count + damping)))
    return dict(postings)
