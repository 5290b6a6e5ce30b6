"""`POST /v1/chat/completions`: hold each reply until it is checked or, in shadow mode, only watch."""

from __future__ import annotations

import json
import logging
from collections.abc import AsyncIterator
from concurrent.futures import Future
from functools import partial

import httpx2
from fastapi import APIRouter, Request, Response
from starlette.responses import StreamingResponse

from rebut.errors import InputError, ModelError, RebutError
from rebut.server.problems import status_of
from rebut.server.proxy.audit import AuditLog
from rebut.server.proxy.completions import Completion, Json
from rebut.server.proxy.exchange import Exchange
from rebut.server.proxy.settings import ProxySettings
from rebut.server.proxy.upstream import MAX_REPLY_BYTES, Upstream, passed_back
from rebut.server.service import Service
from rebut.server.work import Busy

_log = logging.getLogger("rebut.server")


def routes(service: Service, settings: ProxySettings) -> APIRouter:
    router = APIRouter(prefix="/v1")
    router.add_api_route("/chat/completions", _Proxy(service, settings).complete, methods=["POST"])
    return router


class _Proxy:
    def __init__(self, service: Service, settings: ProxySettings) -> None:
        self._service, self._settings = service, settings
        self._upstream = Upstream(settings, service.token, service.limits.deadline)
        self._audit = AuditLog(settings.audit) if settings.audit else None

    async def complete(self, request: Request) -> Response:
        body = await request.body()
        try:
            exchange = Exchange(self._service, self._settings, self._audit, _parsed(body))
            return await (self._watch if self._settings.shadow else self._guard)(exchange, request, body)
        except RebutError as error:
            return _failure(error, self._done("failed"))

    async def _guard(self, exchange: Exchange, request: Request, body: bytes) -> Response:
        held: list[Completion] = []
        messages = list(exchange.asked["messages"])
        while True:
            response = await self._upstream.open(request, body)
            raw, headers = await self._upstream.read(response), passed_back(response)
            if not response.is_success:
                return Response(raw, response.status_code, headers | self._done("upstream_error"))
            completion, correction = await self._service.reading.run(partial(_reviewed, exchange, raw))
            if not completion.messages:  # an error that came with the status 200, without any words before it
                return Response(completion.encode(), 200, headers | self._done("upstream_error"))
            if not correction or len(held) == self._settings.corrections:
                break
            held.append(completion)
            messages += correction
            body = json.dumps({**exchange.asked, "messages": messages}).encode()
        action = "handed_over" if correction else "corrected" if held else "passed"
        if action != "passed":
            sent = completion.replaced_by(self._settings.handover) if correction else completion
            raw = sent.costing_also(held).encode()
        headers |= {**exchange.headers, **self._done(action), "Rebut-Attempts": str(len(held) + 1)}
        return Response(raw, response.status_code, headers)

    async def _watch(self, exchange: Exchange, request: Request, body: bytes) -> Response:
        response = await self._upstream.open(request, body)
        headers = passed_back(response)
        if response.is_success:
            headers |= {**exchange.headers, **self._done("shadowed"), "Rebut-Report-Id": f"{exchange.id}-1"}
        else:
            headers |= self._done("upstream_error")
        return StreamingResponse(self._relayed(exchange, response), response.status_code, headers)

    async def _relayed(self, exchange: Exchange, response: httpx2.Response) -> AsyncIterator[bytes]:
        """An SDK hangs up as soon as it has read the last event, so the check starts however this ends."""
        seen = bytearray()
        try:
            async for chunk in self._upstream.chunks(response):
                seen += chunk if len(seen) <= MAX_REPLY_BYTES else b""
                yield chunk
        finally:
            if response.is_success:
                self._check_later(exchange, bytes(seen))
            await response.aclose()

    def _check_later(self, exchange: Exchange, raw: bytes) -> None:
        try:
            self._service.reading.start(partial(_reviewed, exchange, raw)).add_done_callback(self._checked)
        except Busy as error:
            self._missed(error)

    def _checked(self, job: Future[tuple[Completion, list[Json]]]) -> None:
        if error := job.exception():
            self._missed(error)

    def _missed(self, error: BaseException) -> None:
        _log.warning("a reply passed in shadow mode with no verdict: %s", type(error).__name__)
        self._service.metrics.missed.labels(self._settings.policy).inc()

    def _done(self, action: str) -> dict[str, str]:
        self._service.metrics.replies.labels(self._settings.policy, action).inc()
        return {"Rebut-Action": action}


def _parsed(body: bytes) -> Json:
    try:
        asked: Json = json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("the body is not JSON in UTF-8, or is nested too deeply") from None
    return asked


def _reviewed(exchange: Exchange, raw: bytes) -> tuple[Completion, list[Json]]:
    completion = Completion.parse(raw)
    try:
        return completion, exchange.review(completion)
    except ModelError:
        # Its message can quote the reply, which nobody has checked.
        raise ModelError("the reply is held, because the model that reads it failed") from None


def _failure(error: RebutError, headers: dict[str, str]) -> Response:
    """In the shape that OpenAI's clients raise as an error."""
    if isinstance(error, Busy):
        headers["Retry-After"] = str(error.retry_after)
    body = {"error": {"message": str(error), "type": "rebut_error", "param": None, "code": None}}
    return Response(json.dumps(body), status_of(error), headers, "application/json")
