"""How much a server takes on."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    workers: int = 4  #: requests that are worked on at once
    queue: int = 64  #: requests that may wait for a worker
    deadline: float = 120.0  #: seconds for a request, its wait included
    body: int = 4_000_000  #: bytes
