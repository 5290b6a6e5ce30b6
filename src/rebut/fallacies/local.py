"""Fallacies found by linear models over the inner states of the frozen NLI model.

The model's lower half reads every part. The whole model reads only those that may hold a fallacy.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rebut.fallacies import weights
from rebut.fallacies.anatomy import dissect
from rebut.fallacies.finding import Fallacy, Kind
from rebut.fallacies.findings import THRESHOLD, Findings
from rebut.fallacies.kinds import descriptions
from rebut.fallacies.parts import Part, Span
from rebut.fallacies.words import shipped_word_counts
from rebut.language.english import is_foreign, refusal
from rebut.models.nli import DEBERTA, NLI, ROOM, TokenStates, load_nli
from rebut.models.runtime import Floats, sigmoid, standardise

DOUBT = 0.15  #: below this, the lower half's confidence stands
_SURE = 0.8  # a part's further findings are read without their context, so they must be surer
_FEWEST_WORDS = 8  # of what is left of a part, for it to be read again
_AT_A_TIME = 8


def lower_tokens(states: TokenStates) -> Floats:
    """Each token after layer 14."""
    return standardise(states.vectors[:, 1])


def means(tokens: Floats, features: Floats) -> Floats:
    """A text's mean token after layers 14, 18 and 22. The last two are of what `NLI.features` gives."""
    return np.concatenate([tokens.mean(0), *features[2:]])


class LocalSpotter:
    def __init__(self, nli: Callable[[], NLI] = load_nli) -> None:
        self._nli = nli

    def spot(self, text: str, parts: Sequence[Part], threshold: float) -> Findings:
        if is_foreign(text):
            raise refusal("the text", text.strip())
        worded = [part for part in parts if any(map(str.isalpha, part.text))]
        found = tuple(each for each in self._spot(text, worded, threshold) if each.confidence >= threshold)
        models = ((DEBERTA.repository, DEBERTA.commit), ("rebut-fallacies", weights.revision()))
        return Findings(found, models=models)

    def _spot(self, text: str, parts: Sequence[Part], threshold: float) -> Iterator[Fallacy]:
        for start in range(0, len(parts), _AT_A_TIME):
            some = parts[start : start + _AT_A_TIME]
            for part, states in zip(
                some, self._nli().states([("", each.text) for each in some]), strict=True
            ):
                if len(states.offsets) and (found := self._surest(text, part, states, threshold)):
                    yield found
                    yield from self._further(text, part, found) if found.confidence >= THRESHOLD else ()

    def _surest(self, text: str, part: Part, states: TokenStates, threshold: float) -> Fallacy | None:
        trained, tokens = weights.shipped(), lower_tokens(states)
        by_token = np.einsum("ti,ik->tk", tokens, trained["lower.states"])
        confidence = _confidence(by_token.mean(0) + _by_words(part, "lower"), "lower")
        if confidence < min(threshold, DOUBT):
            return None
        vector = means(tokens, self._upper(part.text))
        logits, kinds = (
            np.einsum("i,ik->k", vector, trained[f"{head}.states"]) + _by_words(part, head)
            for head in ("upper", "kinds")
        )
        number = int(kinds.argmax())
        kind, step = list(Kind)[number], dissect(part, states, by_token[:, number])

        def quoted(span: Span | None) -> str | None:
            return text[slice(*part.place(span))] if span else None

        return Fallacy(
            kind.value,
            part.place(step.span),
            confidence if confidence < DOUBT else _confidence(logits, "upper"),
            text=quoted(step.span),
            premise=quoted(step.premise),
            conclusion=quoted(step.conclusion),
            why=descriptions()[kind].why,
        )

    def _upper(self, text: str) -> Floats:
        """A run of figures or symbols can have more tokens than the model takes. It is read in halves."""
        if self._nli().count(text) <= ROOM:
            return np.asarray(self._nli().features([("", text)])[1][0])
        middle = len(text) // 2
        return (self._upper(text[:middle]) + self._upper(text[middle:])) / 2

    def _further(self, text: str, part: Part, first: Fallacy) -> Iterator[Fallacy]:
        """Fallacies of other kinds in the sentences before and after the first."""
        rest = [each for each in part.around(first.span) if len(each.text.split()) >= _FEWEST_WORDS]
        for each in self._spot(text, rest, _SURE):
            if each.confidence >= _SURE and each.kind != first.kind:
                yield replace(each, confidence=round(each.confidence * first.confidence, 4))


def _by_words(part: Part, head: str) -> Floats:
    return shipped_word_counts().scores(part.text, head)


def _confidence(logits: Floats, head: str) -> float:
    """The probability of any fallacy, from each kind's log odds against a sound text."""
    slope, shift = weights.shipped()[f"{head}.calibration"]
    return round(float(sigmoid(slope * np.logaddexp.reduce(logits) + shift)), 4)
