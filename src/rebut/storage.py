"""Where Rebut keeps files, and how it writes them without ever leaving half of one."""

from __future__ import annotations

import os
import uuid
from pathlib import Path

from rebut.errors import InputError, RebutError


def cache_dir() -> Path:
    """`REBUT_CACHE_DIR`, else the platform's cache folder. It is not created here."""
    if chosen := os.environ.get("REBUT_CACHE_DIR"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("rebut", appauthor=False)


def write_atomically(path: Path, text: str) -> None:
    """Replace `path` with `text` in one step, so a reader sees the old file or the new one."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise RebutError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
