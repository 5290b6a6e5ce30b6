"""The routes with which the page compiles, shows and changes a policy."""

from __future__ import annotations

from fastapi import APIRouter, HTTPException, Request, Response

from rebut.authoring.fixing import fix
from rebut.models.chat.client import Chat
from rebut.policy.policy import Policy
from rebut.server import uploads
from rebut.server.bodies import Text, documents
from rebut.server.service import Service, reply
from rebut.server.workbench import forms, requests
from rebut.server.workbench.edits import carried_out
from rebut.server.workbench.outline import Outline
from rebut.server.workbench.rules import lint_html, rules_html
from rebut.server.workbench.sources import rules_of, source_html, updated

_FORMS = {"rule": forms.rule_form, "sentence": forms.sentence_form, "exception": forms.exception_form}


def policy_routes(service: Service) -> APIRouter:
    router, library = APIRouter(prefix="/workbench"), service.library

    @router.post("/file")
    async def file(name: str, request: Request) -> Response:
        """The body is the file itself: Base64 would take a quarter of the limit on its size."""
        data = await request.body()
        return await reply(
            service.reading, lambda: Text.of(uploads.read_file(name[-255:], data)).model_dump()
        )

    @router.post("/source")
    async def source(body: requests.Sourced) -> Response:
        return await reply(service.reasoning, lambda: source_html(documents(body.source)))

    @router.post("/policy")
    async def policy(body: requests.Named) -> Response:
        def job() -> object:
            entry = library.find(policy=body.policy)
            return {
                "rules": rules_of(entry).to_text(),
                "source": [Text.of(d).model_dump() for d in entry.documents],
            }

        return await reply(service.reasoning, job)

    @router.post("/compile")
    async def compile(body: requests.Compiling) -> Response:
        def job() -> object:
            given = documents(body.source)
            if body.rules is None:
                return {
                    "rules": rules_of(library.find(source=given)).to_text(),
                    "names": [d.name for d in given],
                }
            found, named = updated(library, Policy.parse(body.rules), given, documents(body.earlier))
            counts = {"read": found.read, "flagged": len({each.rule for each in found.flags})}
            return {"rules": found.policy.to_text(), "names": [each.name for each in named], **counts}

        return await reply(service.reading, job)

    @router.post("/rules")
    async def rules(body: requests.Reviewed) -> Response:
        return await reply(
            service.reasoning, lambda: rules_html(_outline(body), has_llm=bool(service.answerer))
        )

    @router.post("/lint")
    async def lint(body: requests.Reviewed) -> Response:
        return await reply(
            service.reasoning, lambda: lint_html(Policy.parse(body.rules), documents(body.source))
        )

    @router.post("/form")
    async def form(body: requests.Opening) -> Response:
        return await reply(service.reasoning, lambda: _FORMS[body.form](_outline(body), body.at))

    @router.post("/edit")
    async def edit(body: requests.Editing) -> Response:
        return await reply(service.reasoning, lambda: carried_out(_outline(body), body.edit).to_text())

    @router.post("/fix")
    async def fixed(body: requests.Fixing) -> Response:
        if not (answerer := service.answerer):
            raise HTTPException(409, "a change in English needs an LLM: start the server with --llm MODEL")

        def job() -> object:
            old = Policy.parse(body.rules)
            found = fix(old, body.request, Chat(answerer.model, url=answerer.url))
            return {"rules": found.policy.to_text(), "html": forms.fix_form(old, found)}

        return await reply(service.reading, job)

    return router


def _outline(body: requests.Reviewed) -> Outline:
    return Outline(Policy.parse(body.rules), documents(body.source))
