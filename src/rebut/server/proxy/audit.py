"""The audit log: one JSON line for each reply that was checked."""

from __future__ import annotations

import json
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from rebut.checking.report import Report, plain
from rebut.errors import InputError, RebutError
from rebut.storage import PRIVATE


@dataclass(frozen=True, kw_only=True)
class AuditEntry:
    format: Literal["rebut-audit/1"] = "rebut-audit/1"
    id: str  #: the request's id, a hyphen, and the number of the check within that request
    time: str
    policy: str
    passed: bool  #: in shadow mode, whether it would have
    shadow: bool
    case: list[Any]
    answer: dict[str, Any]
    report: Report


class AuditLog:
    """The file is opened for each entry, so it can be rotated by renaming it."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        try:
            self._append(b"")
        except OSError as error:
            raise InputError(f"cannot write the audit log {path}: {error.strerror}") from None

    def write(self, entry: AuditEntry) -> None:
        try:
            self._append(json.dumps(plain(entry), separators=(",", ":")).encode() + b"\n")
        except OSError as error:
            raise RebutError(f"cannot write the audit log: {error.strerror}") from None

    def _append(self, data: bytes) -> None:
        with self._lock, open(self._path, "a+b", opener=_private) as file:
            if file.seek(
                0, os.SEEK_END
            ):  # a full disk may have left half a line, which must not spoil this one
                file.seek(-1, os.SEEK_END)
                data = data if file.read(1) == b"\n" else b"\n" + data
            file.write(data)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, PRIVATE)
