"""The trained discourse parser: a small recurrent network on the NLI model's own token states."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

import numpy as np

from rebut.discourse.relations import Relation
from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.models.runtime import sigmoid, softmax, standardise
from rebut.readers.local.network import Array, Parameters

if TYPE_CHECKING:
    from rebut.models.nli import TokenStates

ROLES = (None, *Role)
RELATIONS = (None, *Relation)
FLAGS = ("begins", "alternative", "breaks", "plain", "new_unit")
_WORD = re.compile(r"\w+(?:['.,:-]\w+)*|\S")
_SWITCH_COST = 1.5
_CAUTION = 0.5  # a condition that is missed does more harm than one too many
_RESTRICTING = (Role.CONDITION, Role.SCOPE, Role.EXCEPTION)
_CONTEXT_CHARACTERS = 240


def words(text: str) -> list[tuple[int, int]]:
    return [word.span() for word in _WORD.finditer(text)]


def contexts(sentences: Sequence[Sentence]) -> list[str]:
    """What each sentence is read after: the stem that a list item completes, else the sentence before."""
    found = []
    for before, sentence in pairwise([None, *sentences]):
        assert sentence is not None
        opens_item = sentence.kind is Kind.ITEM and (not before or before.paragraph != sentence.paragraph)
        if opens_item and sentence.stem and not sentence.stem.text.endswith("."):
            found.append(sentence.stem.text[-_CONTEXT_CHARACTERS:] + " -")
        else:
            found.append(before.text[-_CONTEXT_CHARACTERS:] if before and not before.cells else "")
    return found


def word_vectors(text: str, states: TokenStates) -> Array:
    """Each word's vector is the mean over the tokens that overlap it."""
    spans = np.array(words(text))
    starts, ends = np.asarray(states.offsets).T
    overlap = ((starts < spans[:, 1:]) & (ends > spans[:, :1])).astype(np.float32)
    tokens = standardise(states.vectors).reshape(len(starts), -1)
    return np.asarray(overlap @ tokens / np.maximum(overlap.sum(1, keepdims=True), 1))


def _recur(inputs: Array, member: Parameters, suffix: str) -> Array:
    """One direction of a GRU, as PyTorch defines it."""
    gates = inputs @ member[f"gru.weight_ih_l0{suffix}"].T + member[f"gru.bias_ih_l0{suffix}"]
    weight, bias = member[f"gru.weight_hh_l0{suffix}"], member[f"gru.bias_hh_l0{suffix}"]
    state = np.zeros(weight.shape[1], np.float32)
    states = []
    for given in gates.reshape(len(gates), 3, -1):
        carried = (weight @ state + bias).reshape(3, -1)
        reset, keep = sigmoid(given[:2] + carried[:2])
        state = (1 - keep) * np.tanh(given[2] + reset * carried[2]) + keep * state
        states.append(state)
    return np.array(states)


def _scores(vectors: Array, member: Parameters) -> Array:
    inputs = np.maximum(vectors @ member["project.weight"].T + member["project.bias"], 0)
    states = [inputs, _recur(inputs, member, ""), _recur(inputs[::-1], member, "_reverse")[::-1]]
    return np.asarray(np.concatenate(states, 1) @ member["out.weight"].T + member["out.bias"])


def _likeliest_roles(chances: Array, begins: Array) -> list[int]:
    """Viterbi decoding, in which a change of role costs something except where a unit is seen to begin."""
    scores = np.log(chances + 1e-9) + [_CAUTION * (role in _RESTRICTING) for role in ROLES]
    best, steps = scores[0], []
    for score, begin in zip(scores[1:], begins[1:], strict=True):
        cost = np.full(len(best), _SWITCH_COST * (1 - begin))
        cost[0] = _SWITCH_COST / 3
        switched = best.max() - cost
        steps.append(np.where(best >= switched, np.arange(len(best)), best.argmax()))
        best = np.maximum(best, switched) + score
    path = [int(best.argmax())]
    for step in reversed(steps):
        path.append(int(step[path[-1]]))
    return path[::-1]


@dataclass(frozen=True)
class Tagger:
    members: Sequence[Parameters]

    def segments(self, sentence: Sentence, vectors: Array) -> list[Segment]:
        scores = np.mean([_scores(vectors, member) for member in self.members], axis=0)
        role_scores, relation_scores, flag_scores = np.split(scores, [len(ROLES), -len(FLAGS)], axis=1)
        chances, relations = softmax(role_scores), softmax(relation_scores)
        begins, alternative, breaks, plain, _ = sigmoid(flag_scores).T
        roles = _likeliest_roles(chances, begins)
        spans = words(sentence.text)
        bracketed = np.cumsum([(sentence.text[a] == "(") - (sentence.text[a] == ")") for a, _ in spans]) > 0
        cuts = _cuts(roles, breaks * ~bracketed)
        segments = []
        for first, last in pairwise(cuts):
            runs = _runs(roles, begins, first, last)
            units = tuple(
                Unit(sentence, role, spans[a][0], spans[b - 1][1], float(alternative[a]))
                for role, a, b in runs
                if re.search(r"\w", sentence.text[spans[a][0] : spans[b - 1][1]])
            )
            nucleus = [at for at in range(first, last) if ROLES[roles[at]] is Role.OUTCOME]
            judged = nucleus or list(range(first, last))
            segments.append(
                Segment(
                    sentence,
                    spans[first][0],
                    spans[last - 1][1],
                    units,
                    RELATIONS[int(relations[judged].mean(0).argmax())],
                    float(plain[judged].mean()),
                    float(chances[range(first, last), roles[first:last]].mean()),
                )
            )
        return segments


def _cuts(roles: list[int], breaks: Array) -> list[int]:
    """Where segments start. Each must hold a unit."""
    cuts = [0]
    for at in range(1, len(roles)):
        near = breaks[max(1, at - 1) : at + 2]
        if near.sum() > 0.5 and breaks[at] == near.max() and any(roles[cuts[-1] : at]) and any(roles[at:]):
            cuts.append(at)
    return [*cuts, len(roles)]


def _runs(roles: list[int], begins: Array, first: int, last: int) -> list[tuple[Role, int, int]]:
    runs = []
    for index, group in groupby(range(first, last), roles.__getitem__):
        places = list(group)
        starts = [places[0], *(at for at in places[2:] if begins[at] > 0.5), places[-1] + 1]
        if role := ROLES[index]:
            runs += [(role, start, end) for start, end in pairwise(starts)]
    return runs
