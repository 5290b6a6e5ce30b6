"""Where Rebut keeps files, and how it writes them without ever leaving half of one."""

from __future__ import annotations

import hashlib
import os
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from rebut.errors import InputError, RebutError

PRIVATE = 0o600


def cache_dir() -> Path:
    """`REBUT_CACHE_DIR`, else the platform's cache folder. It is not created here."""
    if chosen := os.environ.get("REBUT_CACHE_DIR"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("rebut", appauthor=False)


def write_atomically(path: Path, text: str, *, private: bool = True) -> None:
    """Replace `path` with `text` in one step, so a reader sees the old file or the new one."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_text(text, encoding="utf-8", newline="")
            return
        with replacing(path, private=private) as draft:
            draft.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise RebutError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def replacing(path: Path, *, private: bool = True, draft: Path | None = None) -> Iterator[Path]:
    """An empty draft to fill, which then takes the place of `path`, or of the file that it links to.

    A file that exists keeps its mode and owner. A new one is for its owner alone, unless not `private`.
    """
    target = path.resolve()
    if target.exists() and not target.stat().st_mode & 0o222:
        raise InputError(f"cannot write {path}: it is read-only")
    draft = draft or target.with_name(f".{target.name}.{uuid.uuid4().hex}.tmp")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(PRIVATE if private or target.exists() else 0o666, exist_ok=False)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            copy_access(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def copy_access(original: Path, copy: Path) -> None:
    """Give the copy the original's mode, and its group and owner where the system allows that."""
    status = original.stat()
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(copy, -1, status.st_gid)
            os.chown(copy, status.st_uid, -1)
    with suppress(PermissionError):  # a FAT or network drive may have no modes
        copy.chmod(stat.S_IMODE(status.st_mode))


@cache
def fingerprint(*parts: str) -> str:
    """A hash of these files and folders of the installed package, weights and word lists included."""
    root, total = Path(__file__).parent, hashlib.sha256()
    for part in parts:
        for path in sorted([root / part, *(root / part).rglob("*")]):
            if path.is_file() and "__pycache__" not in path.parts:
                total.update(path.read_bytes())
    return total.hexdigest()[:16]
