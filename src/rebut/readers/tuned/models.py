"""The reader's two models, with a memory of their answers, so that a further turn costs only that turn."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rebut.models.embedding import WIDTH, Embedder
from rebut.models.runtime import Floats
from rebut.models.tuned import Model, Question, Scores
from rebut.readers.memory import Memory

_SCORES_KEPT, _VECTORS_KEPT = 256, 16_384  # about 30 MB each


class Models:
    def __init__(self, tuned: Model, embedder: Embedder) -> None:
        self.tuned, self.tokenizer, self._embedder = tuned, tuned.tokenizer, embedder
        self._scores: Memory[Question, Scores] = Memory(_SCORES_KEPT)
        self._vectors: Memory[str, Floats] = Memory(_VECTORS_KEPT)

    def read(self, questions: Sequence[Question]) -> list[Scores]:
        return self._scores.recall(questions, self.tuned.read)

    def embed(self, texts: Sequence[str]) -> Floats:
        return np.array(self._vectors.recall(texts, self._embedder.embed), np.float32).reshape(-1, WIDTH)

    def forget(self) -> None:
        self._scores, self._vectors = Memory(_SCORES_KEPT), Memory(_VECTORS_KEPT)
