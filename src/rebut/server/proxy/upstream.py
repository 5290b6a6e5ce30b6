"""Calls to the model's server, and the headers that cross the proxy in each direction."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx2
from starlette.requests import Request

from rebut.errors import ModelError
from rebut.server.proxy.settings import ProxySettings
from rebut.server.work import Overdue

MAX_REPLY_BYTES = 32_000_000  # a streamed token takes some 250 bytes
_CONNECT_SECONDS = 10.0
#: These describe one connection or one encoding of the body, or belong to one of the two sites.
_NOT_PASSED = {
    *("connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "expect", "host"),
    *("content-length", "content-encoding", "accept-encoding", "etag", "date", "server", "alt-svc"),
    *("cookie", "set-cookie", "origin", "strict-transport-security"),
}
_NOT_PASSED_PREFIXES = ("proxy-", "rebut-", "access-control-")


class Upstream:
    """`token` is this server's own, which must not travel on. `patience` is in seconds of silence."""

    def __init__(self, settings: ProxySettings, token: str | None, patience: float) -> None:
        self._base, self._key, self._token = urlsplit(settings.upstream), settings.key, token
        self._patience = patience
        self._client = httpx2.AsyncClient(
            timeout=httpx2.Timeout(patience, connect=min(patience, _CONNECT_SECONDS)),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=64),
        )

    async def open(self, request: Request, body: bytes) -> httpx2.Response:
        """The response as soon as its headers arrive. Read it with `chunks`, which closes it."""
        query = "&".join(filter(None, (self._base.query, request.url.query)))
        url = self._base._replace(path=f"{self._base.path.rstrip('/')}/chat/completions", query=query)
        # Built apart from the client, whose cookie jar would carry one caller's cookies to the next.
        sent = httpx2.Request("POST", url.geturl(), headers=self._headers(request), content=body)
        with self._faults():
            response = await self._client.send(sent, stream=True)
        if 300 <= response.status_code < 400:  # a client would follow it, and get a reply that nobody checked
            await response.aclose()
            raise ModelError("the upstream answered with a redirect; give its final address as --upstream")
        return response

    async def chunks(self, response: httpx2.Response) -> AsyncIterator[bytes]:
        try:
            with self._faults():
                async for chunk in response.aiter_bytes():
                    yield chunk
        finally:
            await response.aclose()

    async def read(self, response: httpx2.Response) -> bytes:
        body = bytearray()
        async for chunk in self.chunks(response):
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                await response.aclose()
                raise ModelError(f"the upstream's reply is over the limit of {MAX_REPLY_BYTES:,} bytes")
        return bytes(body)

    def _headers(self, request: Request) -> list[tuple[bytes, bytes]]:
        own = (self._token or "").encode()
        kept = [
            (name, value)
            for name, value in request.headers.raw
            if _crosses(name)
            and not (own and own in value.split())
            and not (self._key and name == b"authorization")
        ]
        return [*kept, (b"authorization", f"Bearer {self._key}".encode())] if self._key else kept

    @contextmanager
    def _faults(self) -> Iterator[None]:
        """The library's own messages can hold the URL or a header, and so a key."""
        try:
            yield
        except httpx2.TimeoutException:
            raise Overdue(
                f"the upstream was silent for too long; --deadline is {self._patience:g} s"
            ) from None
        except httpx2.HTTPError as error:
            raise ModelError(f"the call to the upstream failed: {type(error).__name__}") from None


def passed_back(response: httpx2.Response) -> dict[str, str]:
    """The upstream's headers that the client should see, such as its rate limits and request id."""
    crossing = ((name, value) for name, value in response.headers.raw if _crosses(name))
    return {name.decode("latin-1").lower(): value.decode("latin-1") for name, value in crossing}


def _crosses(header: bytes) -> bool:
    name = header.decode("latin-1").lower()
    return name not in _NOT_PASSED and not name.startswith(_NOT_PASSED_PREFIXES)
