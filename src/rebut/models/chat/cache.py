"""Validated replies on disk, one file for each request."""

from __future__ import annotations

import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rebut.caches import REPLIES, expire
from rebut.errors import RebutError
from rebut.storage import write_atomically

_FORMAT = "rebut-reply/2"
_log = logging.getLogger(__name__)


class Entry(NamedTuple):
    text: str
    prompt_tokens: int = 0  #: as the server counted them, or 0 if that is not known


@dataclass(frozen=True)
class CachedReply:
    """The place of one request's reply. Of the request itself, only a hash is kept."""

    path: Path

    @classmethod
    def of(cls, request: object) -> CachedReply:
        key = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return cls(REPLIES.folder / f"{key}.json")

    def load(self) -> Entry | None:
        """The reply, or None if there is none, it has expired or its file is damaged."""
        expire()
        try:
            if REPLIES.has_expired(self.path.stat()):
                self.path.unlink()
            stored = json.loads(self.path.read_text("utf-8"))
        except (OSError, ValueError):
            return None
        match stored:
            case {"format": version, "text": str(text), "prompt_tokens": int(tokens)} if version == _FORMAT:
                return Entry(text, tokens)
        return None

    def save(self, entry: Entry) -> None:
        try:
            REPLIES.create()
            write_atomically(self.path, json.dumps({"format": _FORMAT, **entry._asdict()}))
        except RebutError as error:
            _log.warning("the LLM's reply was not cached: %s", error)
