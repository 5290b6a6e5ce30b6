"""The lines of a text file of any size."""

from __future__ import annotations

import io
from collections.abc import Iterator
from pathlib import Path

import webencodings

from rebut.batch.formats.records import MAX_ROW_CHARACTERS
from rebut.documents.files import opened, refuse_binary
from rebut.errors import InputError


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """A byte that is not text becomes a lone surrogate, so that it spoils only its own row."""
    with opened(path) as file:
        start = file.read(100)
        refuse_binary(path, start)
        encoding = webencodings.decode(start, "utf-8")[1].name  # UTF-16 if a byte-order mark says so
        file.seek(0)
        number = 0
        with io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="") as text:
            try:
                while line := text.readline(MAX_ROW_CHARACTERS + 1):
                    number += 1
                    rest = line
                    while len(rest) > MAX_ROW_CHARACTERS and not rest.endswith(("\n", "\r")):
                        rest = text.readline(
                            MAX_ROW_CHARACTERS + 1
                        )  # its reader refuses the line by its length
                    yield number, line.lstrip("\ufeff")
            except UnicodeError:
                raise InputError(f"{path}: damaged UTF-16 after line {number}; save it as UTF-8") from None
