"""Loading the labels that LABELS.md describes, and the texts that their spans point into."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rebut.discourse.parser import bounded
from rebut.documents.conversation import Case, Conversation
from rebut.documents.document import Document
from rebut.documents.outline import Sentence, outline
from rebut.documents.sources import read_document
from rebut.models.embedding import WIDTH, load_embedder
from rebut.models.runtime import Floats
from rebut.models.tuned import Tokenizer
from rebut.readers.tuned.case.evidence import Evidence
from rebut.readers.tuned.source.index import Index
from rebut.readers.tuned.source.quotations import quoted
from training.reader import corpus

FOLDER = Path(__file__).parent / "labels"
Record = dict[str, Any]


def records(pattern: str) -> Iterator[Record]:
    for path in sorted(FOLDER.glob(pattern)):
        yield from map(json.loads, path.read_text("utf-8").splitlines())


def name_of(source: Mapping[str, str]) -> str:
    return source.get("file") or source.get("corpus") or source["text"]


def is_held(name: str) -> bool:
    """Whether a source is kept out of training, to calibrate and to measure on."""
    return zlib.crc32(name.encode()) % (8 if name.startswith("unlabelled/") else 16) == 0


class Sources:
    def __init__(self, data: Path) -> None:
        self.data = data

    @cached_property
    def corpus(self) -> dict[str, corpus.Example]:
        return {each.id: each for path in sorted(corpus.FOLDER.glob("*.txt")) for each in corpus.read(path)}

    def document(self, source: Mapping[str, str]) -> Document:
        if "file" not in source:
            return Document("source", source.get("text") or self.corpus[source["corpus"]].source.text)
        document = read_document(self.data / "real_policies" / source["file"])
        if source.get("sha256", document.sha256) != document.sha256:
            raise ValueError(f"{document.name} is not the text that was labelled")
        return document


@dataclass(frozen=True)
class Text:
    """A source as the reader sees it."""

    sentences: list[Sentence]
    index: Index

    def at(self, span: Sequence[int]) -> list[int]:
        """The sentences that a span touches."""
        spans = (each.passage.span for each in self.sentences)
        return [at for at, (start, end) in enumerate(spans) if start < span[1] and span[0] < end]


class Workshop:
    """The reader's own steps before its model, with every embedding kept in `folder` for the next run."""

    def __init__(self, data: Path, folder: Path) -> None:
        self.sources, self.tokenizer = Sources(data), Tokenizer(folder / "tokenizer.json")
        self._file, self._texts = folder / "embeddings.npz", dict[str, Text]()
        self._vectors: dict[str, Floats] = {}
        if self._file.exists():
            with np.load(self._file) as stored:
                self._vectors = dict(
                    zip(json.loads(stored["texts"].tobytes()), stored["vectors"], strict=True)
                )

    def embed(self, texts: Sequence[str]) -> Floats:
        if fresh := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(fresh, load_embedder().embed(fresh), strict=True))
        return np.array([self._vectors[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def save(self) -> None:
        texts = np.frombuffer(json.dumps(list(self._vectors)).encode(), np.uint8)
        np.savez(self._file, texts=texts, vectors=np.array(list(self._vectors.values())))

    def text(self, source: Mapping[str, str]) -> Text:
        if (name := name_of(source)) not in self._texts:
            document = self.sources.document(source)
            sentences = bounded(outline(document), self.tokenizer)
            self._texts[name] = Text(
                sentences, Index(quoted(document, sentences), self.tokenizer, self.embed)
            )
        return self._texts[name]

    def evidence(self, case: Case) -> Evidence:
        return Evidence(Conversation.of(case), self.tokenizer, self.embed)
