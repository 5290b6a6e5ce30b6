"""`rebut lfud`: logical fallacy understanding, for someone choosing or training a model."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rebut.cli.options import AsJson, LlmUrl, print_json, require_output
from rebut.errors import InputError, ModelError

if TYPE_CHECKING:
    from rebut.lfud.runs import Run

app = typer.Typer(
    no_args_is_help=True, help="Build, review and score sets of logical fallacy questions, and train on them."
)

Llm = Annotated[
    str | None, typer.Option("--llm", metavar="MODEL", envvar="REBUT_LLM", help="A model on a server.")
]
Fresh = Annotated[bool, typer.Option("--fresh", help="Start again, rather than resume.")]


@app.command()
def build(
    output: Annotated[Path, typer.Option("--output", "-o", help="The set to write, as JSON Lines.")],
    llm: Llm = None,
    llm_url: LlmUrl = None,
    propositions: Annotated[Path | None, typer.Option(help="A text file, with one to a line.")] = None,
    documents: Annotated[
        list[Path] | None, typer.Option(help="A document or folder to take propositions from.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Use a seeded sample of your propositions.")
    ] = None,
    generate: Annotated[int, typer.Option(min=0, help="Have the model make up this many more.")] = 0,
    seed: Annotated[int, typer.Option(min=0, help="The same seed and replies give the same set.")] = 0,
    allow_missing: Annotated[
        bool, typer.Option("--allow-missing", help="Write the set even if some sentences failed.")
    ] = False,
    fresh: Fresh = False,
    as_json: AsJson = False,
) -> None:
    """Have a model write fallacies, valid arguments and the five tasks. An interrupted run resumes."""
    from rebut.lfud.building import job
    from rebut.lfud.runs import Remote
    from rebut.lfud.sets import write_lines

    require_output(output, [propositions, *(documents or ())])
    if not llm:
        raise InputError("name the model that writes the set, with --llm")
    chat = Remote(llm, llm_url)
    origins = job.Origins(propositions, documents or (), limit, generate)
    entries, counts = job.build(origins, chat, _run(["build", chat.versions, seed], fresh), seed)
    if counts.missing and not allow_missing:
        raise ModelError(
            f"{len(counts.missing)} fallacies were not written; the first is {counts.missing[0]}. "
            "The same command tries them again, and --allow-missing does without them"
        )
    write_lines(output, entries)
    if as_json:
        print_json(asdict(counts))
        return
    typer.echo(f"Wrote {output}: {counts.fallacies} fallacies and {counts.valid} valid arguments")
    typer.echo(f"Propositions: {counts.propositions} ({_listed(counts.mix)})")
    typer.echo(f"Questions: {_listed(counts.questions)}")
    for each in counts.missing:
        typer.echo(f"Missing: {each}")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in counts.items())


def _run(name: object, fresh: bool) -> Run:
    from rich.console import Console
    from rich.progress import track

    from rebut.lfud.runs import Run

    def progress(rows: Iterable[Any], title: str, total: int) -> Iterable[Any]:
        return track(rows, title, total, console=Console(stderr=True))

    return Run(name, fresh, progress)
