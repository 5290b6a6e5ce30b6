"""What each outcome is about, so that an assertion and its case can be placed before any is judged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rebut.readers.local import wording
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.network import Array
from rebut.readers.local.numbers.figures import figures

_MOST, _PER_TOPIC = 7, 2  # wordings in all, and of one outcome
# How much each likeness counts: of the assertion to the wording and to the outcome's sentences, of the case
# to those sentences, and the rare words that the assertion and the case share with them.
_SHARES = np.array([0.6, 0.4, 0.55, 0.0, 0.1], np.float32)


@dataclass(frozen=True)
class Topic:
    """One outcome: its wordings, and the sentences that decide it."""

    wordings: tuple[str, ...]
    sentences: tuple[str, ...]


@dataclass(frozen=True)
class Candidate:
    """`place` counts through the wordings of all the topics."""

    place: int
    score: float
    hints: tuple[float, ...]


class Topics:
    def __init__(self, topics: Sequence[Topic], judge: Judges) -> None:
        self._judge, self._count = judge, len(topics)
        self._texts = [text for topic in topics for text in topic.wordings]
        self._owners = np.array([at for at, topic in enumerate(topics) for _ in topic.wordings], int)
        self.vectors = judge.embed(self._texts)
        about = [(at, text) for at, topic in enumerate(topics) for text in topic.sentences or topic.wordings]
        self._sentence_owners = np.array([at for at, _ in about], int)
        self._sentence_vectors = judge.embed([text for _, text in about])
        self._users: dict[str, list[int]] = {}
        for at, topic in enumerate(topics):
            for stem in wording.stems(" ".join((*topic.wordings, *topic.sentences))):
                self._users.setdefault(stem, []).append(at)

    def _best(self, likeness: Array) -> Array:
        found = np.zeros(self._count, np.float32)
        np.maximum.at(found, self._sentence_owners, likeness)
        return found

    def _shared(self, text: str) -> Array:
        found = np.zeros(self._count, np.float32)
        for stem in sorted(wording.stems(text) & self._users.keys()):
            found[self._users[stem]] += 1 / len(self._users[stem])
        return found / (found + 2)

    def likenesses(self, text: str, sentence: str, evidence: Evidence) -> Array:
        """A row for each wording, in the order of `_SHARES`."""
        vector = np.array([0.7, 0.3], np.float32) @ self._judge.embed([text, sentence])
        by_topic = [
            self._best(self._sentence_vectors @ vector),
            self._best(evidence.likeness(self._sentence_vectors)),
            self._shared(sentence),
            self._shared(" ".join(piece.text for piece in evidence.about(text)[-1:])),
        ]
        return np.stack([self.vectors @ vector, *(each[self._owners] for each in by_topic)], axis=1)

    def shortlist(self, text: str, sentence: str, evidence: Evidence) -> list[Candidate]:
        """The wordings that an assertion may mean, likeliest first. The case says what "that" is."""
        if not self._texts:
            return []
        likenesses = self.likenesses(text, sentence, evidence)
        scores = likenesses @ _SHARES
        best, taken, found = likenesses.max(axis=0), Counter[int](), list[Candidate]()
        own = _traits(text)
        for at in map(int, np.argsort(-scores, kind="stable")[: 8 * _MOST]):
            taken[self._owners[at]] += 1
            if taken[self._owners[at]] <= _PER_TOPIC and len(found) < _MOST:
                standing = (scores[at], scores[at] - scores.max(), len(taken) == 1, bool(evidence.assertions))
                hints = (*likenesses[at], *(likenesses[at] - best), *standing, *own)
                hints += (*_traits(self._texts[at]), bool(_kinds(text) & _kinds(self._texts[at])))
                found.append(Candidate(at, float(scores[at]), tuple(map(float, hints))))
        return found


def _kinds(text: str) -> set[str]:
    return {each.kind for each in figures(text) if each.kind}


def _traits(text: str) -> tuple[float, ...]:
    return wording.leans(text), 1 / (1 + len(wording.stems(text))), "money" in _kinds(text)
