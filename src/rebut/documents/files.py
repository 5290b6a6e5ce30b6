"""Read a file's bytes or text within limits, or say plainly why it cannot be read."""

from __future__ import annotations

import codecs
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import webencodings

from rebut.errors import InputError

MAX_FILE_BYTES = 20_000_000
PDF, ZIP, OLE = b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SIGNATURES = {
    PDF: "a PDF",
    ZIP: "a Word, Excel or zip file",
    OLE: "an old or password-protected Office file",
    b"{\\rtf": "an RTF file",
}
_CHUNK = 1 << 20
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    data = bytearray()
    with opened(path) as file:
        while len(data) <= limit and (chunk := file.read(_CHUNK)):
            data += chunk
    if len(data) > limit:
        raise too_large(path, limit)
    return bytes(data)


def too_large(path: Path, limit: int) -> InputError:
    return InputError(f"{path}: larger than the limit of {limit // 1_000_000} MB")


def refuse_binary(path: Path, start: bytes) -> None:
    """Names the kind of a file that was given as text, from its first bytes."""
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise InputError(f"{path}: this is {kind}, not text")
    if b"\0" in start[:100] and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path}: a binary file, or UTF-16 with no byte-order mark; save it as UTF-8")


def decode(path: Path, data: bytes, charset: str = "utf-8") -> str:
    """A byte-order mark outranks `charset`. Line ends are kept, so spans count the file's characters."""
    refuse_binary(path, data)
    try:
        text: str = webencodings.decode(data, charset, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: unreadable characters; save the file as UTF-8") from None
    if control := _CONTROL.search(text):
        raise InputError(f"{path}: a binary file, not text (a control code at character {control.start()})")
    return text


def read_text(path: Path) -> str:
    """A text file in UTF-8, or in UTF-16 with a byte-order mark."""
    return decode(path, read_bytes(path, MAX_FILE_BYTES))


def check_archive(path: Path, file: BinaryIO, limit: int) -> list[str]:
    """The names in a Word or Excel file, once it is known that its XML unpacks to at most `limit` bytes."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            sizes = [(each.file_size, "/media/" in each.filename) for each in members]
            if sum(size // 5 if is_picture else size for size, is_picture in sizes) > limit:
                raise InputError(f"{path}: unpacks to more than the limit of {limit // 1_000_000} MB")
            if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
                raise zipfile.BadZipFile("Office does not compress files this way")
            # A member that understates its size fails its checksum here, having been read in small pieces.
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} is not whole")
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path}: damaged, or not an Office file: {error}") from None
    return [each.filename for each in members]
