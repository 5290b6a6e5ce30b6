"""The MCP server, with which an agent checks its own answer."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, BeforeValidator, Field

from rebut.checking.checker import Checker
from rebut.checking.correction import correction
from rebut.checking.report import Reason, Verdict
from rebut.errors import RebutError
from rebut.policy.records import Kind, Predicate
from rebut.rendering.terminal import as_text
from rebut.server.bodies import CLAIM, Facts, Records, documents
from rebut.server.library import Library

_INSTRUCTIONS = (
    "Before you give an answer that rests on a policy or a document, call `check` with your draft. "
    "Send it if it is confirmed. If there is a correction, follow it and check again. If there are "
    "questions, ask the user. Undecided is not a pass, and neither is an error."
)
_READS_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)


class Outcome(BaseModel):
    """The part of a report that an agent can act on. The whole would crowd its context."""

    verdict: Verdict
    reason: Reason | None = Field(description="Why it is undecided.")
    defeat_probability: float
    questions: list[str] = Field(description="What to ask the user, the most decisive first.")
    correction: str | None = Field(description="What to change in the answer, if a rewrite could help.")
    argument: str = Field(description="The verdict on each claim, with its quotes and its tree.")


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK skips an unknown argument, and a misspelt `facts` would then change the verdict."""
        for tool in await self.list_tools():
            known = list(tool.input_schema.get("properties", ()))
            if tool.name == name and (unknown := [each for each in arguments if each not in known]):
                raise ToolError(
                    f"{name} has no argument {unknown[0]!r}; it takes {', '.join(known) or 'none'}"
                )
        return await super().call_tool(name, arguments, context)


def _case(given: object) -> object:
    """The SDK parses any text that is JSON. As text again, a record is a record and a chat is a chat."""
    return json.dumps(given, ensure_ascii=False) if isinstance(given, dict | list) else given


def _source(given: object) -> object:
    """A list of strings is a list of passages, and any other JSON is one text."""
    return given if isinstance(given, list) and all(isinstance(each, str) for each in given) else _case(given)


def mcp_server(library: Library) -> MCPServer:
    server = _Server("rebut", instructions=_INSTRUCTIONS, version=version("rebut"), log_level="WARNING")

    @server.tool(annotations=_READS_ONLY)
    def check(
        answer: Annotated[
            str | dict[str, Any],
            Field(description="Your draft, as the user would read it, or a message with tool calls."),
        ] = "",
        case: Annotated[
            str | list[dict[str, Any]],
            BeforeValidator(_case),
            Field(description="The user's own words, or the chat's messages."),
        ] = "",
        source: Annotated[
            str | list[str] | None,
            BeforeValidator(_source),
            Field(description="The text to check against, or a list of passages."),
        ] = None,
        policy: Annotated[
            str | None,
            Field(description="Instead of `source`: a name from `policies`, if there are several."),
        ] = None,
        claim: Annotated[str, Field(description=f"Instead of `answer`: {CLAIM}")] = "",
        facts: Facts = None,
        records: Records = None,
        as_of: Annotated[
            str | None, Field(description="Today's date, as YYYY-MM-DD or YYYY-MM-DDTHH:MM.")
        ] = None,
        fallacies: Annotated[
            bool | None, Field(description="Whether to look for faults in the answer's reasoning too.")
        ] = None,
    ) -> Outcome:
        """Check an answer against a policy or a text: confirmed, defeated or undecided, with the argument."""
        source, policy = source or None, policy or None  # models often fill an unused argument with ""
        if source is None and policy is None and len(library.named) == 1:
            [policy] = library.named
        if (source is None) == (policy is None):
            raise ToolError("give either `source`, a text, or `policy`, a name that `policies` lists")
        with _failures_as_tool_errors():
            entry = library.find(source=None if source is None else documents(source), policy=policy)
            report = Checker(entry.checker.policy, reader=library.reader, fallacies=fallacies).check(
                case=case,
                answer=(answer or None) if claim else answer,
                claim=claim or None,
                facts=facts,
                records=records or None,
                as_of=as_of or None,
            )
        return Outcome(
            verdict=report.verdict,
            reason=report.reason,
            defeat_probability=report.defeat_probability,
            questions=list(dict.fromkeys(each for claim in report.claims for each in claim.questions)),
            correction=correction(report),
            argument=as_text(report),
        )

    @server.tool(annotations=_READS_ONLY)
    def policies() -> dict[str, dict[str, str]]:
        """List the server's policies, each with the names and meanings of the `facts` that it takes."""
        with _failures_as_tool_errors():
            return {
                name: {
                    each.name: _described(each)
                    for each in entry.checker.policy.vocabulary.values()
                    if each.kind not in (Kind.OUTCOME, Kind.AMOUNT, Kind.SWITCH)
                }
                for name, entry in library.named.items()
            }

    return server


def _described(term: Predicate) -> str:
    notes = [term.unit, " or ".join(term.option), term.of and f"of each {term.of}"]
    notes += ["a list of records"] * (term.kind is Kind.ENTITY)
    return term.meaning + "".join(f" ({each})" for each in notes if each)


@contextmanager
def _failures_as_tool_errors() -> Iterator[None]:
    try:
        yield
    except RebutError as error:
        raise ToolError(str(error)) from None
