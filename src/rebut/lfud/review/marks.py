"""Reviewers' marks: JSON Lines, to which each mark is added as soon as it is made."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Literal

from filelock import FileLock

from rebut.errors import RebutError
from rebut.evaluation.datasets.files import Text, text_of
from rebut.lfud.sets import Stored, read_lines

#: The paper's concerns: grammar and punctuation, being the fallacy that was meant, and offence or harm.
Verdict = Literal["accept", "structure", "reasoning", "harmful"]


class Mark(Stored):
    format: Literal["rebut-lfud-mark/1"]
    id: str
    digest: str  #: of the sentence as it was when it was marked
    reviewer: Text
    by: Literal["person", "model"]
    verdict: Verdict
    reason: str = ""

    @property
    def accepts(self) -> bool:
        return self.verdict == "accept"


def read_marks(path: Path) -> list[Mark]:
    return [mark for _, mark in read_lines(path, text_of(path), Mark)] if path.exists() else []


def add_mark(path: Path, mark: Mark) -> None:
    """Reviewers may work at once. If the disk fills, no half of a line is left."""
    try:
        with FileLock(path.with_name(f".{path.name}.lock")), path.open("a+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - 1))
            line = b"\n" * (file.read(1) not in (b"", b"\n")) + f"{mark.model_dump_json()}\n".encode()
            if file.write(line) != len(line):
                file.truncate(size)
                raise RebutError(f"cannot write {path}: the disk is full")
            os.fsync(file.fileno())
    except OSError as error:
        raise RebutError(f"cannot write {path}: {error.strerror}") from error
