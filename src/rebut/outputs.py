"""Writing the files that users ask for, without losing what a person put there."""

from __future__ import annotations

import hashlib
import logging
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from rebut.caches import WRITTEN
from rebut.errors import InputError, RebutError
from rebut.storage import PRIVATE, copy_access, write_atomically

_log = logging.getLogger("rebut")


def save_output(path: Path, text: str, *, private: bool = True) -> None:
    """Write a file. What it held is kept in a backup, unless that is just what Rebut wrote last time."""
    keep_foreign(path, hashlib.sha256(text.encode(errors="replace")).hexdigest())
    write_atomically(path, text, private=private)
    note_written(path)


def require_unedited(path: Path) -> None:
    """Refuse a file that Rebut wrote and that has changed since, such as verdicts with a person's notes."""
    if _has_content(path) and (written := _last_written(path)) and written != digest_of(path):
        raise InputError(f"{path} was edited after Rebut wrote it; move or delete it, or name another file")


def keep_foreign(path: Path, new_digest: str) -> None:
    """Back up a file that is about to be replaced, unless nothing would be lost."""
    if _has_content(path) and digest_of(path) not in (new_digest, _last_written(path)):
        _log.warning("The earlier %s is kept as %s", path, back_up(path))


def note_written(path: Path) -> None:
    with suppress(OSError, RebutError):  # without the note, the next run only keeps a needless backup
        if path.is_file():
            WRITTEN.create()
            write_atomically(_note(path), digest_of(path))


def back_up(path: Path) -> Path | None:
    """Copy a file to NAME.bak, or to NAME.2.bak and so on, so that no earlier backup is replaced."""
    if not _has_content(path):
        return None
    names = (Path(f"{path}.bak" if number == 1 else f"{path}.{number}.bak") for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    try:
        backup.touch(PRIVATE, exist_ok=False)
        with path.open("rb") as original, backup.open("wb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
        copy_access(path, backup)
    except OSError as error:
        raise RebutError(f"cannot keep a backup of {path}, so it stays as it is: {error.strerror}") from error
    return backup


def digest_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _note(path: Path) -> Path:
    return WRITTEN.folder / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def _last_written(path: Path) -> str | None:
    try:
        return _note(path).read_text("ascii")
    except (OSError, ValueError):
        return None
