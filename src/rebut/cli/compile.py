"""`rebut compile`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rebut.cli import options
from rebut.errors import InputError
from rebut.outputs import back_up
from rebut.storage import write_atomically


def compile(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="Documents or folders.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The .delp file to write; stdout if left out.")
    ] = None,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    weights: Annotated[
        Path | None, typer.Option(help="Relation coefficients, as `rebut eval --fit` writes them.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the output if it exists, and keep a backup of it.")
    ] = False,
) -> None:
    """Turn a source into a policy file to review and keep."""
    from rebut.checking import checker
    from rebut.policy.weighing import load_weights, reweigh

    options.require_output(output, [*sources, weights], overwrite=True)
    if output and output.suffix.lower() != ".delp":
        raise InputError(f"cannot write {output}: only a file that ends in .delp is read back as a policy")
    _require_free(output, overwrite)
    table = load_weights(weights) if weights else None
    policy = checker.compile(sources, llm=llm, llm_url=llm_url)
    policy = reweigh(policy, table) if table else policy
    if output is None:
        typer.echo(policy.to_text(), nl=False)
    else:
        _require_free(output, overwrite)  # compiling can take minutes
        backup = back_up(output)
        write_atomically(output, policy.to_text(), private=False)
        if backup:
            typer.echo(f"The earlier {output} is kept as {backup}", err=True)
    counts = f"{_count(len(policy.rules), 'rule')}; {_count(len(policy.unread), 'sentence')} gave no rule"
    typer.echo(f"{output}: {counts}" if output else counts, err=True)


def _require_free(output: Path | None, overwrite: bool) -> None:
    if output and not overwrite and output.is_file() and output.stat().st_size:
        raise InputError(
            f"{output} exists, and compiling would lose its edits. Write to a new file and compare the two "
            "with `rebut policy diff`, or give --overwrite, which keeps a backup"
        )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
