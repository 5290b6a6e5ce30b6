"""What every request passes through: who may call, how much they may send, and what is logged."""

from __future__ import annotations

import asyncio
import hmac
import ipaddress
import logging
import re
import time
import traceback

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rebut.server.problems import problem
from rebut.server.service import Service

#: These hold nothing of the operator's, and a browser or a probe has to reach them without the token.
_OPEN = re.compile(r"/(health|docs|openapi\.json|assets/[\w.-]+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_HUNG_UP = 499  # what nginx logs for a client that left before its reply
_MOST_DISCARDED = 128_000_000
_log = logging.getLogger("rebut.server")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service, self._metrics = app, service, service.metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status = time.monotonic(), 0

        async def send_guarded(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            await self._answer(Request(scope, receive), send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            # An exception's message may quote a user's text, so only its kind and place are logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            _log.error("unexpected %s\n%s", type(error).__name__, place)
            if not status:
                await problem(500, f"unexpected {type(error).__name__}")(scope, receive, send_guarded)
        route = getattr(scope.get("route"), "path", "other")
        return self._record(route, status or _HUNG_UP, time.monotonic() - start)

    async def _answer(self, request: Request, send: Send) -> None:
        admitted = self._refusal(request) or await self._body(request)
        if isinstance(admitted, Response):
            return await admitted(request.scope, request.receive, send)
        unread: list[Message] = [{"type": "http.request", "body": admitted}]

        gone = asyncio.ensure_future(request.receive())

        async def replay() -> Message:
            return unread.pop() if unread else await asyncio.shield(gone)

        # A client that hangs up gives up its place in the queue.
        answering = asyncio.ensure_future(self._app(request.scope, replay, send))
        try:
            await asyncio.wait((answering, gone), return_when=asyncio.FIRST_COMPLETED)
            return answering.result() if answering.done() else None
        finally:
            answering.cancel()
            gone.cancel()

    def _refusal(self, request: Request) -> Response | None:
        if not (token := self._service.token):
            cause = _foreignness(request.headers)
            return problem(403, cause) if cause else None
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        # A client of the proxy may need Authorization for its own key to the upstream.
        offered = (given if scheme.lower() == "bearer" else "", request.headers.get("rebut-token", ""))
        known = any(hmac.compare_digest(each.strip().encode(), token.encode()) for each in offered)
        if known or (request.method == "GET" and _OPEN.fullmatch(request.scope["path"])):
            return None
        cause = "this server needs its token, as the header Authorization: Bearer TOKEN"
        return problem(401, cause, {"WWW-Authenticate": "Bearer"})

    async def _body(self, request: Request) -> bytes | Response:
        limits, chunks, size = self._service.limits, [], 0
        try:
            async with asyncio.timeout(limits.deadline):
                # Most clients hear no reply until they have sent all, so the excess is read and dropped.
                declared = int(request.headers.get("content-length", 0))
                if declared > limits.body + (0 if "expect" in request.headers else _MOST_DISCARDED):
                    return _too_large(limits.body)
                async for chunk in request.stream():
                    size += len(chunk)
                    if size <= limits.body:
                        chunks.append(chunk)
                    elif size > limits.body + _MOST_DISCARDED:
                        break
        except TimeoutError:
            return problem(
                408, f"the body did not arrive within {limits.deadline:g} s", {"Connection": "close"}
            )
        return b"".join(chunks) if size <= limits.body else _too_large(limits.body)

    def _record(self, route: str, status: int, seconds: float) -> None:
        self._metrics.requests.labels(route, status).inc()
        self._metrics.seconds.labels(route).observe(seconds)
        if route not in ("/health", "/metrics"):
            _log.info("%s %d %.0f ms", route, status, seconds * 1000)


def _too_large(limit: int) -> Response:
    cause = f"the body is over the limit of {limit:,} bytes, which --max-body sets"
    return problem(413, cause, {"Connection": "close"})


def _foreignness(headers: Headers) -> str | None:
    """Why a request may be another site's, through the user's browser. With a token, none can be."""
    host = headers.get("host", "")
    if not is_loopback(re.sub(r":\d+\Z", "", host)):  # a site can point its own name at this machine
        return "without a token, this server answers only to localhost and loopback addresses"
    own = headers.get("origin", f"http://{host}") == f"http://{host}"
    embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if not own or (embedded and headers.get("sec-fetch-dest") != "document"):
        return "another site's page may not call this server"
    return None
