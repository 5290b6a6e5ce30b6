"""What Rebut keeps in the cache folder, each kind private to its owner and kept for a limited time."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rebut.errors import RebutError
from rebut.storage import PRIVATE, cache_dir

_DAY = 86_400
_SWEEP_SECONDS = 3600
#: Every entry is named with a hash. Other files are the user's, if `REBUT_CACHE_DIR` is a folder of theirs.
_ENTRY = re.compile(r"(?:^|[.-])[0-9a-f]{12,}(?:\.|$)")
_swept: dict[Path, float] = {}


@dataclass(frozen=True)
class Cache:
    name: str
    holds: str
    days: int = 30

    @property
    def folder(self) -> Path:
        return cache_dir() / self.name

    def create(self) -> Path:
        """The folder, ready to be written to."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise RebutError(f"cannot write {self.folder}: {error.strerror}; set REBUT_CACHE_DIR") from None
        expire()
        return self.folder

    def entries(self) -> dict[Path, os.stat_result]:
        found = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            for path in self.folder.iterdir():
                with suppress(FileNotFoundError):  # another process may be deleting it
                    if _ENTRY.search(path.name) and path.is_file():
                        found[path] = path.stat()
        return found

    def has_expired(self, status: os.stat_result) -> bool:
        return time.time() - status.st_mtime > self.days * _DAY

    def clear(self) -> int:
        """Delete every entry, and say how many there were."""
        try:
            entries = self.entries()
            for path in entries:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise RebutError(f"cannot clear {self.folder}: {error.strerror}") from None
        return len(entries)


REPLIES = Cache("replies", "an LLM's replies, which quote your cases")
EVALUATIONS = Cache("evaluations", "the rows and reports of `rebut eval`")
LFUD = Cache("lfud", "a model's replies in `rebut lfud`")
POLICIES = Cache("policies", "compiled rules, which quote their sources")
WRITTEN = Cache("written", "checksums of output files, to notice edits", days=400)
CACHES = (REPLIES, EVALUATIONS, LFUD, POLICIES, WRITTEN)


def expire() -> None:
    """Delete the old entries of every kind. A process that runs for long does so once an hour."""
    if time.time() - _swept.get(cache_dir(), 0) < _SWEEP_SECONDS:
        return
    _swept[cache_dir()] = time.time()
    for cache in CACHES:
        with suppress(OSError):
            for path, status in cache.entries().items():
                if cache.has_expired(status):
                    path.unlink(missing_ok=True)
                elif status.st_mode & 0o077:
                    path.chmod(PRIVATE)
