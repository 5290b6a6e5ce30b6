"""The workbench's files, and the fragments of HTML that it asks for. None of this is public API."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse

from rebut.checking.report import Report
from rebut.policy.policy import Policy
from rebut.rendering.html.pages import stylesheet
from rebut.rendering.html.report import report_html, report_page
from rebut.server.batching import shared_nli
from rebut.server.bodies import Body, Text, documents
from rebut.server.service import Service, reply
from rebut.server.workbench.controls import controls_html
from rebut.server.workbench.discourse import discourse_html
from rebut.server.workbench.editor import editor_html

_TYPES = {".css": "text/css", ".js": "text/javascript", ".json": "application/json", ".svg": "image/svg+xml"}


class Named(Body):
    policy: str


class Shown(Body):
    report: dict[str, Any]


class Reviewed(Body):
    rules: str
    source: list[Text]


def routes(service: Service) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    async def workbench() -> HTMLResponse:
        return HTMLResponse(files(__package__).joinpath("index.html").read_bytes())

    @router.get("/assets/{name}")
    async def asset(name: str) -> Response:
        if name not in _assets():
            raise HTTPException(404)
        return Response(_assets()[name], media_type=_TYPES[PurePath(name).suffix])

    @router.post("/workbench/policy")
    async def policy(body: Named) -> Response:
        def job() -> object:
            entry = service.library.find(policy=body.policy)
            source = [Text.of(each).model_dump() for each in entry.documents]
            return {"rules": entry.checker.policy.to_text(), "source": source}

        return await reply(service.reasoning, job)

    @router.post("/workbench/view")
    async def view(body: Shown) -> Response:
        def job() -> object:
            report = Report.from_dict(body.report)
            return {"report": report_html(report), "controls": controls_html(report)}

        return await reply(service.reasoning, job)

    @router.post("/workbench/page")
    async def page(body: Shown) -> Response:
        return await reply(service.reasoning, lambda: report_page(Report.from_dict(body.report)))

    @router.post("/workbench/editor")
    async def editor(body: Reviewed) -> Response:
        return await reply(service.reasoning, lambda: editor_html(body.rules, documents(body.source)))

    @router.post("/workbench/discourse")
    async def discourse(body: Reviewed) -> Response:
        return await reply(
            service.reading,
            lambda: discourse_html(documents(body.source), Policy.parse(body.rules), shared_nli()),
        )

    return router


@cache
def _assets() -> dict[str, bytes]:
    found = files(__package__).joinpath("assets").iterdir()
    own = {each.name: each.read_bytes() for each in found if PurePath(each.name).suffix in _TYPES}
    return own | {"report.css": stylesheet().encode()}
