"""The tuned reader's model: DeBERTa with an adapter, which gives every token a score for each head.

No result depends on what else is in the call, to the last bit.
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Protocol

from rebut.models.deberta.encoder import TokenScorer
from rebut.models.runtime import Floats, Once, softmax
from rebut.models.store import Recipe, provide
from rebut.models.tokens import CLS, SEP, Vocabulary

ADAPTER = Path(__file__).parent / "data" / "adapter.npz"
WINDOW = 512
LINK_WIDTH = 32
#: Each head's number of scores. The module that reads a head names its classes.
HEADS = {
    "verdict": 4,
    "effect": 5,
    "direction": 2,
    "fact": 4,
    "value": 2,
    "match": 4,
    "force": 6,
    "tag": 3,
    "role": 4,
    "act": 7,
    "relation": 16,
    "dependent": LINK_WIDTH,
    "governor": LINK_WIDTH,
}
COLUMNS = {
    name: slice(end - HEADS[name], end) for name, end in zip(HEADS, accumulate(HEADS.values()), strict=True)
}

#: Parts, each a run of pieces of text. The model sees the parts in order, with a separator after each.
Question = tuple[tuple[str, ...], ...]


class Tokenizer:
    def __init__(self, path: Path) -> None:
        vocabulary = Vocabulary(path)
        self.ids, self.spans = lru_cache(8192)(vocabulary.ids), lru_cache(1024)(vocabulary.spans)

    def count(self, *texts: str) -> int:
        return sum(len(self.ids(text)) for text in texts)

    def head(self, text: str, tokens: int) -> str:
        """As much of the start of `text` as has this many tokens."""
        return text if self.count(text) <= tokens else text[: self.spans(text)[tokens][0]]

    def tail(self, text: str, tokens: int) -> str:
        return text if self.count(text) <= tokens else text[self.spans(text)[-tokens][0] :]

    def encode(self, question: Question) -> tuple[list[int], list[list[slice]]]:
        """The model's input, and the rows that each piece of each part takes in it."""
        ids: list[int] = [CLS]
        rows: list[list[slice]] = []
        for part in question:
            rows.append([])
            for piece in part:
                rows[-1].append(slice(len(ids), len(ids) + self.count(piece)))
                ids += self.ids(piece)
            ids.append(SEP)
        return ids, rows


@dataclass(frozen=True, eq=False)
class Scores:
    """What the model made of one question."""

    logits: Floats  #: [tokens, the columns of all heads]
    rows: list[list[slice]]

    def whole(self, head: str) -> Floats:
        """The probabilities of a head that judges the question as a whole."""
        return softmax(self.logits[0, COLUMNS[head]])

    def tokens(self, head: str, part: int, piece: int) -> Floats:
        """A head's logits for each token of a piece."""
        return self.logits[self.rows[part][piece], COLUMNS[head]]


class Model(Protocol):
    """The tuned model, or something that stands in front of it."""

    tokenizer: Tokenizer

    def read(self, questions: Sequence[Question]) -> list[Scores]: ...


class Tuned:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer(folder / "tokenizer.json")
        self._scorer = TokenScorer(folder)

    def read(self, questions: Sequence[Question]) -> list[Scores]:
        encoded = [self.tokenizer.encode(question) for question in questions]
        logits = self._scorer.scores(ids for ids, _ in encoded)
        return [Scores(found, rows) for found, (_, rows) in zip(logits, encoded, strict=True)]


def _build(downloads: Path, folder: Path) -> None:
    from rebut.models.deberta.build import build_tuned  # imports onnx, which later runs do without

    print("Preparing the model, which takes under a minute", file=sys.stderr)
    build_tuned(downloads, ADAPTER, folder)


@cache
def recipe() -> Recipe:
    """A new adapter is a new edition, so it is never mistaken for one that is built already."""
    return Recipe(
        repository="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        commit="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        checksums={
            "config.json": "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
            "tokenizer.json": "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
            "model.safetensors": "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        },
        build=_build,
        edition=int(hashlib.sha256(ADAPTER.read_bytes()).hexdigest()[:8], 16),
    )


_tuned = Once(lambda: Tuned(provide(recipe())))


def load_tuned() -> Tuned:
    """The process's one copy of the model, fetched and built on first use."""
    return _tuned.get()
