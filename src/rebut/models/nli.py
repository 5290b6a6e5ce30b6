"""Natural language inference: does a premise entail a hypothesis, contradict it, or neither?

No result depends on what else is in the call, to the last bit.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rebut.errors import InputError
from rebut.models.deberta.encoder import Encoder, Pass
from rebut.models.runtime import Floats, Once, softmax
from rebut.models.store import Recipe, provide
from rebut.models.tokens import CLS, SEP, Vocabulary, parts

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
WINDOW = 512
ROOM = WINDOW - 3  # for the two texts of "[CLS] first [SEP] second [SEP]"
SMALLEST_PART = 64  # of a premise: anything shorter is scraps of sentences


def _build(downloads: Path, folder: Path) -> None:
    from rebut.models.deberta.build import build  # imports onnx, which later runs do without

    print("Preparing the model, which takes under a minute", file=sys.stderr)
    build(downloads, folder)


DEBERTA = Recipe(
    repository="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    commit="b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    checksums={
        "config.json": "7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d",
        "tokenizer.json": "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a",
        "model.safetensors": "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
    },
    build=_build,
    edition=2,
)


@dataclass(frozen=True, eq=False)
class TokenStates:
    offsets: NDArray[np.int64]  # [tokens, 2]: character spans, without leading space
    vectors: Floats  # [tokens, 2, width]: after layers 8 and 14


class NLI:
    window = WINDOW

    def __init__(self, folder: Path, revision: str) -> None:
        self.revision = revision
        self._vocabulary = Vocabulary(folder / "tokenizer.json")
        self._encoder = Encoder(folder)

    def count(self, text: str) -> int:
        """The tokens in `text`. A pair takes three more than its two texts."""
        return len(self._vocabulary.ids(text))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Entailment, neutral and contradiction for each (premise, hypothesis): probabilities, [n, 3]."""
        scores = [_combine(logits) for logits, _ in self._read(pairs)]
        return np.array(scores, np.float32).reshape(-1, 3)

    def features(self, pairs: Sequence[tuple[str, str]]) -> tuple[Floats, Floats]:
        """The logits, [n, 3], and four vectors for each pair, [n, 4, width].

        They are the first token's state after layers 18 and 24, and the mean state of the hypothesis's
        tokens after layers 18 and 22. A long premise gives those of its least neutral part.
        """
        logits = np.empty((len(pairs), 3), np.float32)
        vectors = np.empty((len(pairs), 4, self._encoder.width), np.float32)
        for row, (part_logits, part_vectors) in enumerate(self._read(pairs)):
            chosen = softmax(part_logits)[:, NEUTRAL].argmin()
            logits[row], vectors[row] = part_logits[chosen], part_vectors[chosen]
        return logits, vectors

    def states(self, items: Sequence[tuple[str, str]]) -> list[TokenStates]:
        """For each (context, text), the states of the text's tokens after layers 8 and 14.

        What does not fit the window is read in parts, and a token gets its mean over those that hold it.
        """
        ids = [(self._vocabulary.ids(context), self._vocabulary.ids(text)) for context, text in items]
        views = [_views(len(context), len(text)) for context, text in ids]
        outputs = self._encoder.lower_states(
            [CLS, *context[of_context], SEP, *text[of_text], SEP]
            for (context, text), item_views in zip(ids, views, strict=True)
            for of_context, of_text in item_views
        )
        results = []
        for (_, text), item_views in zip(items, views, strict=True):
            offsets = np.array(self._vocabulary.spans(text), np.int64).reshape(-1, 2)
            total = np.zeros((len(offsets), 2, self._encoder.width), np.float32)
            seen = np.zeros((len(offsets), 1, 1), np.float32)
            for _, part in item_views:
                total[part] += _second_text(next(outputs), part.stop - part.start)
                seen[part] += 1
            results.append(TokenStates(offsets, total / seen))
        return results

    def _read(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[Floats, Floats]]:
        """For each pair, the logits and vectors of every part of its premise."""
        plans = [self._sequences(premise, hypothesis) for premise, hypothesis in pairs]
        passes = self._encoder.passes(sequence for sequences, _ in plans for sequence in sequences)
        for sequences, length in plans:
            found = [(one.logits, _summarize(one, length)) for one in islice(passes, len(sequences))]
            logits, vectors = zip(*found, strict=True)
            yield np.stack(logits), np.stack(vectors)

    def _sequences(self, premise: str, hypothesis: str) -> tuple[list[list[int]], int]:
        """The model's inputs for a pair, and the length of the hypothesis in each."""
        first, second = self._vocabulary.ids(premise), self._vocabulary.ids(hypothesis)
        room, needed = ROOM - len(second), min(len(first), SMALLEST_PART)
        if room < needed:
            raise InputError(
                f"the statement starting {hypothesis[:60]!r} is too long to judge: it has {len(second)} "
                f"tokens, and the model takes {ROOM - needed}. Split it into shorter sentences"
            )
        slices = parts(len(first), room, overlap=room // 4)
        return [[CLS, *first[part], SEP, *second, SEP] for part in slices], len(second)


def _views(context: int, text: int) -> list[tuple[slice, slice]]:
    """Every part of a context with every part of a text, given their lengths. The longer is split first."""
    context_room = min(context, max(ROOM - text, ROOM // 2))
    text_room = ROOM - context_room
    return list(
        product(parts(context, context_room, overlap=0), parts(text, text_room, overlap=text_room // 4))
    )


def _second_text(states: Floats, length: int) -> Floats:
    return states[-1 - length : -1]


def _summarize(one: Pass, length: int) -> Floats:
    means = [
        _second_text(layer, length).sum(axis=0) / max(length, 1) for layer in (one.after_18, one.after_22)
    ]
    return np.stack([one.after_18[0], one.first_after_24, *means])


def _combine(logits: Floats) -> Floats:
    """A premise says what any of its parts says, so parts that disagree leave neither label sure."""
    by_part = softmax(logits)
    scores = by_part.max(axis=0)
    scores[NEUTRAL] = by_part[:, NEUTRAL].min()
    return np.asarray(scores / scores.sum())


_nli = Once(lambda: NLI(provide(DEBERTA), DEBERTA.revision))


def load_nli() -> NLI:
    """The process's one NLI model, fetched and built on first use."""
    return _nli.get()
