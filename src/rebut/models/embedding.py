"""Sentence embeddings, for finding the passages that are about the same thing."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from shutil import copyfile

import numpy as np

from rebut.models.runtime import Floats, Once, Session, thread_count
from rebut.models.store import Recipe, provide
from rebut.models.tokens import Vocabulary, parts

WIDTH = 384
WINDOW = 256  # the longest input that the model's authors run it on
CLS, SEP = 101, 102


def _build(downloads: Path, folder: Path) -> None:
    copyfile(downloads / "onnx/model.onnx", folder / "model.onnx")
    copyfile(downloads / "tokenizer.json", folder / "tokenizer.json")


MINILM = Recipe(
    repository="Xenova/all-MiniLM-L6-v2",
    commit="751bff37182d3f1213fa05d7196b954e230abad9",
    checksums={
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    },
    build=_build,
    edition=1,
)


class Embedder:
    def __init__(self, folder: Path, revision: str) -> None:
        self.revision = revision
        self._vocabulary = Vocabulary(folder / "tokenizer.json")
        self._session = Session(folder / "model.onnx", threads=thread_count(), optimize=True)

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each text, [n, 384]. A long text gets the mean over its parts."""
        return np.array([self._embed(text) for text in texts], np.float32).reshape(-1, WIDTH)

    def _embed(self, text: str) -> Floats:
        ids = self._vocabulary.ids(text)
        states = [self._states(ids[part]) for part in parts(len(ids), WINDOW - 2, overlap=0)]
        mean: Floats = np.mean([part.mean(axis=0) for part in states], axis=0)
        return mean / np.linalg.norm(mean)

    def _states(self, ids: list[int]) -> Floats:
        # One text a run: padding would make a vector depend on its neighbours.
        row = np.array([[CLS, *ids, SEP]], np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        return self._session.run(inputs)[0].reshape(-1, WIDTH)


_embedder = Once(lambda: Embedder(provide(MINILM), MINILM.revision))


def load_embedder() -> Embedder:
    """The process's one embedder, fetched on first use."""
    return _embedder.get()
