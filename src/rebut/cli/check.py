"""`rebut check`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from rebut.cli import options
from rebut.cli.exits import VERDICT_CODES
from rebut.errors import InputError

if TYPE_CHECKING:
    from rebut.checking.report import Report


def check(
    context: typer.Context,
    sources: options.Sources = None,
    case: options.CaseText = None,
    case_file: options.CaseFile = None,
    answer: Annotated[str | None, typer.Option("--answer", help="The answer to check.")] = None,
    answer_file: Annotated[
        Path | None, typer.Option("--answer-file", help="The answer, or a .json message; - is stdin.")
    ] = None,
    claim: Annotated[
        list[str] | None,
        typer.Option("--claim", help="Instead of an answer: a claim in the policy's terms. Repeatable."),
    ] = None,
    facts: options.FactsFile = None,
    records: options.RecordFiles = None,
    as_of: options.AsOf = None,
    assume: options.Assume = "exceptions",
    require_complete: options.RequireComplete = False,
    fallacies: options.Fallacies = None,
    allow: options.Allow = "",
    criterion: Annotated[
        str, typer.Option(metavar="specificity|priority|weight|none", help="How arguments are compared.")
    ] = "specificity",
    semantics: Annotated[
        str, typer.Option(metavar="grounded|preferred|delp", help="What must agree with DeLP's warrant.")
    ] = "grounded",
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    samples: options.Samples = 1,
    escalate: options.Escalate = None,
    as_json: options.AsJson = False,
    html: options.HtmlFile = None,
) -> None:
    """Check an answer against a source.

    Exits 0 if it is confirmed, 1 if defeated, 3 if undecided, 2 for bad input and 4 for a failure.
    """
    from rebut.checking.checker import Checker
    from rebut.checking.report import reasons

    reasons(allow)
    if str(case_file) == str(answer_file) == "-":
        raise InputError("only one of the case and the answer can come from stdin")
    if (text := options.text_or_file("answer", answer, answer_file)) is None and not claim:
        raise InputError("there is no answer to check: give --answer or --answer-file, or a --claim")
    options.require_source(context, sources)
    options.require_output(html, [*(sources or ()), case_file, answer_file, facts, *(records or ())])
    options.require_outside(html, sources)
    checker = Checker(
        sources or None,
        llm=llm,
        llm_url=llm_url,
        samples=samples,
        escalate=escalate,
        assume=assume,
        criterion=criterion,
        semantics=semantics,
        require_complete=require_complete,
        fallacies=fallacies,
    )
    report = checker.check(
        case=options.read_case(case, case_file),
        answer=options.as_message(text, answer_file),
        claim=claim or None,
        facts=options.read_facts(facts),
        records=options.read_records(records),
        as_of=as_of,
    )
    conclude(report, as_json=as_json, html=html, allow=allow)


def conclude(report: Report, *, as_json: bool, html: Path | None, allow: str = "") -> NoReturn:
    """Show a report, and exit with its verdict's code."""
    if html:
        from rebut.outputs import save_output
        from rebut.rendering.html.report import report_page

        save_output(html, report_page(report))
    if as_json:
        typer.echo(report.to_json())
    else:
        from rebut.rendering.terminal import show

        show(report)
    raise typer.Exit(0 if report.passes(allow=allow) else VERDICT_CODES[report.verdict])
