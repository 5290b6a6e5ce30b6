"""A file or a folder as documents."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

import webencodings

from rebut.documents.document import Document
from rebut.documents.files import MAX_FILE_BYTES, OLE, PDF, ZIP, decode, read_bytes, too_large
from rebut.errors import InputError

MAX_SOURCE_BYTES = 100_000_000  # PDF and Word files are mostly pictures
MAX_FOLDER_FILES = 5000
_WEB = {".html", ".htm", ".xhtml"}
_READABLE = {".txt", ".text", ".md", ".markdown", ".mdx", ".rst", ".pdf", ".docx", *_WEB}
_UNREADABLE = {".doc", ".rtf", ".odt", ".pages", ".mht", ".mhtml"}
_WEB_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.I)
_CHARSET = re.compile(rb"""<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.I)

_log = logging.getLogger(__name__)


def read_document(path: Path) -> Document:
    """Text and Markdown as they are; HTML, PDF and Word as the Markdown that is extracted from them."""
    data, suffix = read_bytes(path, MAX_SOURCE_BYTES), path.suffix.lower()
    if data.startswith(PDF) or (suffix == ".pdf" and PDF in data[:1024]):
        from rebut.documents.formats.pdf.reading import read_pdf

        return _with_text(read_pdf(path, data))
    if data.startswith(OLE) and suffix == ".docx":
        raise InputError(f"{path}: this Word file is locked with a password; save a copy without one")
    is_page = _WEB_START.match(webencodings.decode(data[:2000], "utf-8")[0])
    if suffix in _UNREADABLE and not is_page:
        raise InputError(f"{path}: {suffix} files cannot be read; save it as .docx, PDF, HTML or text")
    if data.startswith(ZIP):
        from rebut.documents.formats.word.reading import read_word

        return _with_text(read_word(path, data))
    if len(data) > MAX_FILE_BYTES:
        raise too_large(path, MAX_FILE_BYTES)
    if suffix in _WEB or is_page:
        from rebut.documents.formats.html.reading import read_html

        return _with_text(read_html(str(path), decode(path, data, _charset(data)), path.parent))
    if suffix in (".pdf", ".docx"):
        raise InputError(f"{path}: damaged, or not a {suffix} file")
    return Document(str(path), decode(path, data))


def _charset(page: bytes) -> str:
    """The one that a web page declares, as a browser takes it."""
    declared = _CHARSET.search(re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", page[:65536]))
    encoding = declared and webencodings.lookup(declared[1].decode())
    return str(encoding.name) if encoding and not encoding.name.startswith("utf-16") else "utf-8"


def read_documents(path: str | os.PathLike[str]) -> list[Document]:
    """A file, or every document in and below a folder. Quotes refer to their `name` and `text`."""
    path = Path(path)
    if not path.is_dir():
        return [read_document(path)]
    files: list[Path] = []
    others: list[str] = []
    for file in _files(path, set()):
        if file.suffix.lower() in _READABLE | _UNREADABLE:
            files.append(file)
        else:
            others.append(file.name)
        if len(files) + len(others) > MAX_FOLDER_FILES:
            raise InputError(f"{path}: holds more than the limit of {MAX_FOLDER_FILES} files")
    if not files:
        raise InputError(f"{path}: the folder holds no text, Markdown, HTML, PDF or Word file")
    if others:
        more = f" and {len(others) - 5} more" if len(others) > 5 else ""
        _log.warning("%s: not documents, so not read: %s%s", path, ", ".join(others[:5]), more)
    return [read_document(file) for file in files]


def _files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Leaves out hidden files, Word's lock files, and the pictures and scripts of a saved web page."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None
    assets = {f"{entry.stem}_files" for entry in entries if entry.suffix.lower() in _WEB} | {"__MACOSX"}
    seen.add(folder.resolve())
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name in assets:
            continue
        if not entry.is_dir():
            yield entry
        elif entry.resolve() not in seen:
            yield from _files(entry, seen)


def _with_text(document: Document) -> Document:
    if not document.text.strip():
        raise InputError(
            f"{document.name}: holds no text; it may be only pictures, or be filled in by a script"
        )
    return document
