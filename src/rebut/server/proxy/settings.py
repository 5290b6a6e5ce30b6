"""What the operator chooses for the proxy. No request can change any of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from rebut.errors import InputError

HANDOVER = "I'm sorry, I can't help with that here. Please ask for a human agent."


@dataclass(frozen=True)
class ProxySettings:
    policy: str  #: its name in the server's library
    upstream: str = field(repr=False)  #: the base URL that clients used before
    key: str | None = field(default=None, repr=False)  #: sent upstream in place of the client's own
    corrections: int = 2
    handover: str = HANDOVER
    allow: tuple[str, ...] = ()
    shadow: bool = False
    calls_only: bool = False
    require_complete: bool = False
    as_of: str | None = None
    audit: Path | None = None

    def __post_init__(self) -> None:
        if not _is_address(self.upstream):
            raise InputError("--upstream must be a base URL, such as https://api.openai.com/v1")
        if self.key and not (self.key.isascii() and self.key.isprintable()):
            raise InputError("REBUT_UPSTREAM_KEY holds a character that no key has")
        if not self.handover.strip():
            raise InputError("--handover is empty; give the message that a client gets for a held reply")


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https")
            and bool(parts.hostname)
            and parts.port != 0
            and url.isprintable()
        )
    except ValueError:
        return False
