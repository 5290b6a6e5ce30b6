"""`rebut batch`: many checks, from a file of rows."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from rebut.cli.exits import FAILURE, FINDINGS
from rebut.cli.options import (
    AsJson,
    AsOf,
    Assume,
    Escalate,
    Fallacies,
    Llm,
    LlmUrl,
    RequireComplete,
    Samples,
    print_json,
    require_output,
    require_outside,
)
from rebut.errors import InputError

_LOG_SECONDS = 30


def batch(
    rows: Annotated[
        Path, typer.Argument(metavar="ROWS", help="JSON Lines, JSON, CSV, TSV, Excel or Parquet.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The results: .jsonl, .csv, .tsv or .xlsx.")],
    source: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="A document, folder or .delp file for all rows. Repeatable."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=NAME", help="The column for id, source, case, answer, facts or as_of."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet to read.")] = None,
    html: Annotated[Path | None, typer.Option(help="Also write the summary as a page.")] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OUTCOME", help="Exit 1 on: defeated, undecided (or worse), error, or a reason."
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Check in this many local processes.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Check on this Dask cluster.")
    ] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Check every row again; do not resume.")] = False,
    as_of: AsOf = None,
    assume: Assume = "exceptions",
    require_complete: RequireComplete = False,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    samples: Samples = 1,
    escalate: Escalate = None,
    fallacies: Fallacies = None,
    as_json: AsJson = False,
) -> None:
    """Check every row of a file. Run it again to resume.

    Exits with 1 if --fail-on is met, else with 4 if any row has an error, else with 0.
    """
    from rebut.batch.job import check_many
    from rebut.batch.results import gate
    from rebut.batch.summary import summary_page, summary_text
    from rebut.outputs import save_output

    failing = gate(fail_on or ())
    if html:
        _check_page(html, output, [rows, *(source or ())])
    found = check_many(
        rows,
        source=source or None,
        output=output,
        columns=dict(map(_pair, column or ())),
        sheet=sheet,
        as_of=as_of,
        workers=workers,
        scheduler=scheduler,
        restart=restart,
        progress=_progress(),
        assume=assume,
        require_complete=require_complete,
        llm=llm,
        llm_url=llm_url,
        samples=samples,
        escalate=escalate,
        fallacies=fallacies,
    )
    if html:
        save_output(html, summary_page(found, rows.name))
    if as_json:
        print_json(found.to_dict())
    else:
        typer.echo(summary_text(found))
    raise typer.Exit(FINDINGS if found.count(failing) else FAILURE if found.errors else 0)


def _pair(text: str) -> tuple[str, str]:
    field, equals, name = text.partition("=")
    if not equals:
        raise InputError(f"--column takes FIELD=NAME, such as answer=Reply, not {text!r}")
    return field.strip().lower(), name.strip()


def _check_page(page: Path, output: Path, inputs: list[Path]) -> None:
    from rebut.batch.output import protect

    protect(inputs, [page])
    require_output(page, [output])
    require_outside(page, inputs)


def _progress() -> Callable[[int, int], None]:
    """One line that is rewritten on a terminal, or a line now and then in a log."""
    live, shown = sys.stderr.isatty(), time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - shown > (0.2 if live else _LOG_SECONDS) or (live and done == total):
            shown = time.monotonic()
            end = "\r" if live and done < total else "\n"
            print(f"{done:,} of {total:,} rows", end=end, file=sys.stderr, flush=True)

    return show
