"""The routes with which the page shows, contests and reopens reports."""

from __future__ import annotations

from fastapi import APIRouter, Response

from rebut.checking.report import Report
from rebut.documents.conversation import Conversation
from rebut.policy.policy import Policy
from rebut.rendering.html.report import report_html, report_page
from rebut.server.service import Service, reply
from rebut.server.workbench import records, requests
from rebut.server.workbench.contests import contested
from rebut.server.workbench.controls import controls_html


def report_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/workbench")

    @router.post("/view")
    async def view(body: requests.Shown) -> Response:
        def job() -> object:
            found, case = contested(Report.from_dict(body.report), body.changes), Conversation.of(body.case)
            is_chat = [turn.text for turn in case.turns] != [body.case]  # plain text is in its own box
            html = report_html(found.report, case if is_chat else None)
            return {"report": found.report.to_dict(), "html": html, "controls": controls_html(found)}

        return await reply(service.reasoning, job)

    @router.post("/page")
    async def page(body: requests.Shown) -> Response:
        return await reply(
            service.reasoning, lambda: report_page(Report.from_dict(body.report), Conversation.of(body.case))
        )

    @router.post("/rows")
    async def rows(body: requests.Rows) -> Response:
        return await reply(service.reasoning, lambda: [records.read_row(v, k) for k, v in body.rows.items()])

    @router.post("/recorded")
    async def recorded(body: requests.Shown) -> Response:
        return await reply(
            service.reasoning, lambda: records.policy_in(Report.from_dict(body.report)).to_text()
        )

    @router.post("/replay")
    async def replay(body: requests.Replaying) -> Response:
        def job() -> object:
            return records.replayed(Report.from_dict(body.report), Policy.parse(body.rules)).to_dict()

        return await reply(service.reasoning, job)

    @router.post("/test")
    async def test(body: requests.Testing) -> Response:
        def job() -> object:
            report, policy = Report.from_dict(body.report), Policy.parse(body.rules)
            return str(records.as_test(body.name, report, body.expected, policy) or "")

        return await reply(service.reasoning, job)

    return router
