"""A file or a folder as documents."""

from __future__ import annotations

from pathlib import Path

from rebut.documents.document import Document
from rebut.documents.files import read_text


def read_document(path: Path) -> Document:
    return Document(str(path), read_text(path))


def read_documents(path: Path) -> list[Document]:
    return [read_document(path)]
