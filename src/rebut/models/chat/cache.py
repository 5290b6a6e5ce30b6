"""Validated replies on disk, one file for each request."""

from __future__ import annotations

import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path

from rebut.errors import RebutError
from rebut.storage import cache_dir, write_atomically

_FORMAT = "rebut-reply/1"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CachedReply:
    """The place of one request's reply. Of the request itself, only a hash is kept."""

    path: Path

    @classmethod
    def of(cls, request: object) -> CachedReply:
        key = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return cls(cache_dir() / "replies" / f"{key}.json")

    def load(self) -> str | None:
        """The reply, or None if there is none or its file is damaged."""
        try:
            entry = json.loads(self.path.read_text("utf-8"))
        except (OSError, ValueError):
            return None
        text = entry.get("text") if isinstance(entry, dict) and entry.get("format") == _FORMAT else None
        return text if isinstance(text, str) else None

    def save(self, text: str) -> None:
        try:
            # Replies quote the case, which may be personal.
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self.path, json.dumps({"format": _FORMAT, "text": text}))
        except (OSError, RebutError) as error:
            _log.warning("the LLM's reply was not cached: %s", error)
