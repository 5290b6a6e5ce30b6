"""Where a faulty step stands in a part, and which of its words are the premise and the conclusion."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from rebut.fallacies.parts import Part, Span
from rebut.fallacies.weights import Weights, shipped
from rebut.models.nli import TokenStates
from rebut.models.runtime import Floats, standardise

NEITHER, PREMISE, CONCLUSION = range(3)
_SWITCH = 3.0  # what a change of role costs, in log probability
_WORD = re.compile(r"\S*\w\S*")
_CONNECTIVE = (
    r"(?:and |but )?"
    r"(?:so(?! (?:many|much|far|few)\b)|because|since|therefore|thus|hence|which (?:means|proves|shows))"
)
_BARE = re.compile(rf"(?:{_CONNECTIVE},? )?(.+?)(?:[.,;:]* {_CONNECTIVE})?[.,;:]*", re.I | re.S)


@dataclass(frozen=True)
class Step:
    """Spans in a part's text."""

    span: Span
    premise: Span | None
    conclusion: Span | None


def words_of(part: Part) -> list[Span]:
    return [word.span() for word in _WORD.finditer(part.text)]


def pooled(values: Floats, states: TokenStates, spans: Sequence[Span]) -> Floats:
    """For each span, the mean of its tokens' values."""
    starts, ends = np.array(spans).reshape(-1, 2).T
    inside = (states.offsets[:, 0] < ends[:, None]) & (states.offsets[:, 1] > starts[:, None])
    shares = (inside / np.maximum(inside.sum(1, keepdims=True), 1)).astype(np.float32)
    return np.asarray(np.einsum("st,t...->s...", shares, values))


def role_inputs(states: TokenStates) -> Floats:
    return standardise(states.vectors).reshape(len(states.vectors), -1)


def dissect(part: Part, states: TokenStates, guilt: Floats, weights: Weights | None = None) -> Step:
    """The step around the sentence whose tokens add most to the fallacy, given each token's `guilt`."""
    weights, words, sentences = weights or shipped(), words_of(part), part.sentences
    sizes = np.array([end - start for start, end in sentences])
    # A short sentence has an extreme mean by chance more often than a long one.
    worst = int(((pooled(guilt, states, sentences) - guilt.mean()) * np.sqrt(sizes)).argmax())
    by_token = np.einsum("ti,ir->tr", role_inputs(states), weights["roles.states"]) + weights["roles.bias"]
    runs: dict[int, list[Span]] = {NEITHER: [], PREMISE: [], CONCLUSION: []}
    for role, run in groupby(
        zip(_roles(pooled(by_token, states, words)), words, strict=True), lambda p: p[0]
    ):
        spans = [span for _, span in run]
        runs[role].append(_trimmed(part.text, (spans[0][0], spans[-1][1])))
    near = (sentences[max(worst - 1, 0)][0], sentences[min(worst + 1, len(sentences) - 1)][1])
    premise, conclusion = (_nearest(runs[role], sentences[worst], near) for role in (PREMISE, CONCLUSION))
    held = [span for span in (sentences[worst], premise, conclusion) if span]
    touched = [each for each in sentences if any(_gap(each, span) < 0 for span in held)]
    return Step((touched[0][0], touched[-1][1]), premise, conclusion)


def _roles(logits: Floats) -> list[int]:
    """Each word's role on the likeliest path (Viterbi)."""
    switching = _SWITCH * (1 - np.eye(3))
    best, origins = np.zeros(3), []
    for word in logits:
        arriving = best[:, None] - switching
        origins.append(arriving.argmax(0))
        best = arriving.max(0) + word
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[-2::-1]


def _trimmed(text: str, span: Span) -> Span:
    """Without a closing mark, or the word that joins it to the rest of the step."""
    bare = _BARE.fullmatch(text, *span)
    return bare.span(1) if bare else span


def _gap(one: Span, other: Span) -> int:
    """The characters between two spans; below 0, those that they share."""
    return max(one[0], other[0]) - min(one[1], other[1])


def _nearest(runs: Sequence[Span], sentence: Span, within: Span) -> Span | None:
    return min(
        (run for run in runs if _gap(run, within) < 0), key=lambda run: _gap(run, sentence), default=None
    )
