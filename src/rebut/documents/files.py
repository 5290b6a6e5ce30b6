"""Read a text file, or say plainly why it cannot be read."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from rebut.documents.document import Document
from rebut.errors import InputError

MAX_FILE_BYTES = 20_000_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_SIGNATURES = {b"%PDF-": "a PDF", b"PK\x03\x04": "a Word, Excel or zip file", b"{\\rtf": "an RTF file"}


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    return data


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with a byte-order mark. Line ends are kept, so spans count the file's characters."""
    data = _bytes(path)
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{path}: this is {kind}, not text; save it as plain text or Markdown")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not wide and b"\0" in data:
        raise InputError(f"{path}: a binary file, not text (a NUL at byte {data.index(0)})")
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    if control := _CONTROL.search(text):
        raise InputError(f"{path}: a binary file, not text (a control code at character {control.start()})")
    return text


def read_document(path: Path) -> Document:
    return Document(str(path), read_text(path))
