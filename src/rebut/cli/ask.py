"""`rebut ask`."""

from __future__ import annotations

from typing import Annotated

import typer

from rebut.cli import options
from rebut.cli.check import conclude
from rebut.errors import InputError


def ask(
    context: typer.Context,
    sources: options.Sources = None,
    case: options.CaseText = None,
    case_file: options.CaseFile = None,
    llm: Annotated[
        str | None, typer.Option("--llm", metavar="MODEL", envvar="REBUT_LLM", help="The LLM that answers.")
    ] = None,
    llm_url: options.LlmUrl = None,
    attempts: Annotated[int, typer.Option("--attempts", help="The most answers to try.")] = 3,
    local: Annotated[bool, typer.Option("--local", help="Check each answer with the local reader.")] = False,
    samples: options.Samples = 1,
    facts: options.FactsFile = None,
    as_of: options.AsOf = None,
    assume: options.Assume = "exceptions",
    require_complete: options.RequireComplete = False,
    fallacies: options.Fallacies = True,
    allow: options.Allow = "",
    as_json: options.AsJson = False,
    html: options.HtmlFile = None,
) -> None:
    """Have an LLM answer the case, check its answer, and let it correct itself.

    Exits 0 if the last answer is confirmed, 1 if defeated, 3 if undecided, 2 for bad input and 4 for a
    failure.
    """
    from rebut.checking import asking
    from rebut.checking.report import reasons

    reasons(allow)
    if not llm:
        raise InputError("there is no LLM to ask: give --llm MODEL, or set REBUT_LLM")
    options.require_source(context, sources)
    options.require_output(html, [*(sources or ()), case_file, facts])
    options.require_outside(html, sources)
    report = asking.ask(
        sources or None,
        case=options.read_case(case, case_file),
        llm=llm,
        llm_url=llm_url,
        attempts=attempts,
        local=local,
        samples=samples,
        facts=options.read_facts(facts),
        as_of=as_of,
        assume=assume,
        require_complete=require_complete,
        fallacies=fallacies,
    )
    conclude(report, as_json=as_json, html=html, allow=allow)
