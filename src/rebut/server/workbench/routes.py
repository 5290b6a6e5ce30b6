"""The workbench's files, and the fragments of HTML that it asks for. None of this is public API."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse

from rebut.policy.policy import Policy
from rebut.rendering.html.pages import stylesheet
from rebut.server.batching import shared_nli
from rebut.server.bodies import documents
from rebut.server.service import Service, reply
from rebut.server.workbench.discourse import discourse_html
from rebut.server.workbench.policy_routes import policy_routes
from rebut.server.workbench.report_routes import report_routes
from rebut.server.workbench.requests import Reviewed

_TYPES = {".css": "text/css", ".js": "text/javascript", ".json": "application/json", ".svg": "image/svg+xml"}


def routes(service: Service) -> APIRouter:
    router = APIRouter()
    router.include_router(policy_routes(service))
    router.include_router(report_routes(service))

    @router.get("/")
    async def workbench() -> HTMLResponse:
        return HTMLResponse(files(__package__).joinpath("index.html").read_bytes())

    @router.get("/assets/{name}")
    async def asset(name: str) -> Response:
        if name not in _assets():
            raise HTTPException(404)
        return Response(_assets()[name], media_type=_TYPES[PurePath(name).suffix])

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
