"""Small trained networks that read the NLI model's inner states to answer the reader's three questions.

The NLI model alone calls unstated facts false and unrelated rules contradictory. These correct for that, and
their outputs are calibrated chances.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from rebut.models.embedding import WIDTH
from rebut.models.runtime import softmax, standardise
from rebut.readers.local import wording
from rebut.readers.local.network import Array, Parameters, members
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.memory import Memory

if TYPE_CHECKING:
    from rebut.models.embedding import Embedder
    from rebut.models.nli import NLI

YES, UNKNOWN, NO = SAME, UNRELATED, OPPOSITE = range(3)
_HINTS = 8
_BATCH = 64
_REMEMBERED = 4096


@dataclass(frozen=True)
class Question:
    """A pair for the NLI model, and hints that it cannot see."""

    premise: str
    hypothesis: str
    hints: tuple[float, ...] = ()


def fact_question(case: str, condition: str) -> Question:
    """Does the case say that the condition holds, that it does not, or neither?"""
    return Question(case, wording.in_voice_of(case, condition))


def value_question(case: str, meaning: str, figure: Figure, limit: Figure, rivals: int) -> Question:
    """Is this figure of the case the value that fills the blank in the meaning?"""
    if figure.per and limit.per and figure.per != limit.per:  # code converts a month's pay to a year's
        meaning = re.sub(rf"\b(?:an?|per|each|every) {re.escape(limit.per)}\b", f"per {figure.per}", meaning)
    filled = meaning.replace(wording.BLANK, case[figure.start : figure.end], 1)
    distance = 0.0
    if isinstance(figure.value, Fraction) and isinstance(limit.value, Fraction) and figure.unit == limit.unit:
        distance = min(3.0, abs(math.log((abs(figure.value) + 1) / (abs(limit.value) + 1))))
    common = not limit.kind or limit.kind in ("time", "money")
    hints = (
        1,
        rivals == 1,
        figure.unit == limit.unit,
        figure.kind == limit.kind,
        distance,
        common,
        figure.per == limit.per,
    )
    return Question(case, wording.in_voice_of(case, filled), hints)


def outcome_question(outcome: str, other: str, nearness: tuple[float, ...] = ()) -> Question:
    """Is the other the same outcome, its opposite, or neither? Amounts are made alike: code compares them."""
    own = {figure.kind: outcome[figure.start : figure.end] for figure in reversed(figures(outcome))}
    for figure in reversed(figures(other)):
        if figure.kind in own and figure.kind:
            other = other[: figure.start] + own[figure.kind] + other[figure.end :]
    differs = wording.is_negative(outcome) != wording.is_negative(other)
    return Question(outcome, other, (differs, bool(nearness), *nearness))


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())}


def _scores(states: Array, hints: Array, member: Parameters) -> Array:
    states = (states - member["centre"]) / member["spread"]
    hidden = states @ member["read.weight"].T + member["read.bias"] + hints @ member["hint.weight"].T
    scores = np.maximum(hidden, 0) @ member["out.weight"].T + member["out.bias"]
    return np.asarray((scores + hints @ member["direct.weight"].T) / member["temperature"])


def _chances(name: str, states: Array, hints: Array) -> Array:
    """Of one question at a time, so that not even rounding depends on what else is asked."""
    return softmax(np.mean([_scores(states, hints, member) for member in members(name)], axis=0))


def as_evidence(chances: Array) -> Array:
    return np.asarray(np.log(chances + 1e-3) / 2 + 1, np.float32)


def weighed(name: str, chances: Array, surroundings: Sequence[float]) -> Array:
    """An outcome question's chances, in the light of where its two texts stand: for "links" or "claims"."""
    return _chances(name, np.array(surroundings, np.float32), as_evidence(chances))


class Judges:
    def __init__(self, nli: NLI, embedder: Embedder) -> None:
        self.nli, self.embedder = nli, embedder
        self.forget()

    def forget(self) -> None:
        self._vectors: Memory[str, Array] = Memory(_REMEMBERED)
        self._answers: Memory[tuple[str, Question], Array] = Memory(_REMEMBERED)

    def embed(self, texts: Sequence[str]) -> Array:
        return np.array(self._vectors.recall(texts, self.embedder.embed), np.float32).reshape(-1, WIDTH)

    def inputs(self, questions: Sequence[Question]) -> tuple[Array, Array]:
        logits, vectors = self.nli.features([(each.premise, each.hypothesis) for each in questions])
        texts = list(dict.fromkeys(text for each in questions for text in (each.premise, each.hypothesis)))
        embedded = dict(zip(texts, self.embed(texts), strict=True))
        hints = np.zeros((len(questions), 3 + _HINTS), np.float32)
        for row, each in zip(hints, questions, strict=True):
            given, asked = _stems(each.premise), _stems(each.hypothesis)
            row[0] = 5 * (embedded[each.premise] @ embedded[each.hypothesis]) - 2
            row[1:3] = [3 * len(given & asked) / (len(words) + 1) for words in (given, asked)]
            row[3 : 3 + len(each.hints)] = each.hints
        return standardise(vectors).reshape(len(questions), -1), np.concatenate([logits / 2, hints], 1)

    def _asked(self, name: str, questions: Sequence[Question]) -> Array:
        def answer(keys: Sequence[tuple[str, Question]]) -> Iterator[Array]:
            for start in range(0, len(keys), _BATCH):
                batch = self.inputs([question for _, question in keys[start : start + _BATCH]])
                yield from (_chances(name, states, hints) for states, hints in zip(*batch, strict=True))

        return np.array(self._answers.recall([(name, each) for each in questions], answer)).reshape(-1, 3)

    def facts(self, questions: Sequence[Question]) -> Array:
        """The chances of YES, UNKNOWN and NO for each fact question or value question."""
        return self._asked("facts", questions)

    def outcomes(self, questions: Sequence[Question]) -> Array:
        """The chances of SAME, UNRELATED and OPPOSITE for each outcome question."""
        return self._asked("outcomes", questions)
