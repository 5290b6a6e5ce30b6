"""The routes under /v1. Their docstrings are the API's reference."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter, HTTPException, Response, Security
from fastapi.security import HTTPBearer

from rebut.checking import asking, contesting
from rebut.checking.brief import Brief, brief
from rebut.checking.checker import Checker
from rebut.checking.report import Report, plain
from rebut.errors import InputError
from rebut.fallacies.findings import Findings
from rebut.policy.policy import Policy
from rebut.server import bodies, uploads
from rebut.server.library import Entry
from rebut.server.problems import RESPONSES
from rebut.server.service import Service, reply

_NO_LLM = "This server has no LLM to answer with. Start it with --llm MODEL."


def routes(service: Service) -> APIRouter:
    # The guard tests the token. This only puts it in the description.
    described = [Security(HTTPBearer(auto_error=False))] if service.token else []
    router = APIRouter(prefix="/v1", responses=RESPONSES, dependencies=described)
    library = service.library

    def find(body: bodies.Inquiry) -> Entry:
        source = None if body.source is None else bodies.documents(body.source)
        return library.find(source=source, policy=body.policy, rules=body.rules)

    def counted(report: Report, body: bodies.Inquiry, policy: Policy) -> Report:
        service.metrics.count(report, body.policy, policy)
        return report

    @router.post("/check", response_model=Report | Brief)
    async def check(body: bodies.Check) -> Response:
        """Check an answer. Every verdict, `defeated` too, has the status 200."""

        def job() -> object:
            checker = Checker(find(body).checker.policy, reader=library.reader, **body.settings)
            asked = body.model_dump(include={"case", "answer", "claim", "facts", "records", "as_of"})
            report = counted(checker.check(**asked), body, checker.policy)
            return plain(brief(report)) if body.brief else report.to_dict()

        needs_no_model = body.claim is not None and not body.case and body.source is None
        return await reply(service.reasoning if needs_no_model else service.reading, job)

    @router.post(
        "/ask", response_model=Report, responses={409: {"model": bodies.Problem, "description": _NO_LLM}}
    )
    async def ask(body: bodies.Ask) -> Response:
        """Have the server's LLM answer the case, and correct itself until its answer holds."""
        if not (answerer := service.answerer):
            raise HTTPException(409, _NO_LLM)

        def job() -> object:
            policy = find(body).checker.policy
            report = asking.ask(
                policy,
                llm=answerer.model,
                llm_url=answerer.url,
                local=answerer.local,
                **body.model_dump(include={"case", "facts", "as_of", "attempts"}),
                **body.settings,
            )
            return counted(report, body, policy).to_dict()

        return await reply(service.reading, job)

    @router.post("/contest", response_model=Report)
    async def contest(body: bodies.Changes) -> Response:
        """Change a report's facts, weights or rules, and decide again with no model."""

        def job() -> object:
            changes: dict[str, Any] = dict(body) | {"report": _report(body.report)}
            return contesting.contest(**changes).to_dict()

        return await reply(service.reasoning, job)

    @router.post("/compile", response_model=bodies.Compiled)
    async def compile(body: bodies.Compile) -> Response:
        """Turn a source into a policy file, to review and keep."""

        def job() -> object:
            return {"rules": library.find(source=bodies.documents(body.source)).checker.policy.to_text()}

        return await reply(service.reading, job)

    @router.post("/fallacies", response_model=Findings)
    async def fallacies(body: bodies.Search) -> Response:
        """Name the informal fallacies in a text, the surest first."""
        return await reply(service.reading, lambda: service.finder.find(body.text, body.threshold).to_dict())

    @router.post("/extract", response_model=bodies.Text)
    async def extract(body: bodies.Upload) -> Response:
        """Get the text of a PDF, Word, HTML or text file, as an item for `source`."""
        return await reply(service.reading, lambda: bodies.Text.of(uploads.extract(body)).model_dump())

    @router.get("/policies")
    async def policies() -> bodies.Names:
        """List the names that `policy` takes."""
        return bodies.Names(policies=list(library.named))

    return router


def _report(data: dict[str, Any]) -> Report:
    report = Report.from_dict(data)
    try:
        report.to_json()
    except ValueError:
        raise InputError("the report holds a number that is not finite") from None
    return report
