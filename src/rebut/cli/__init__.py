"""The `rebut` command: parse, call, show."""

from __future__ import annotations

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from rebut.cli.exits import failures_as_exit_codes, output_faults_as_failures

#: Each command's name, and the function or `typer.Typer` that it is. All are imported for `--help`,
#: so they import the rest of Rebut inside their bodies.
COMMANDS: dict[str, str] = {
    "check": "rebut.cli.check:check",
    "ask": "rebut.cli.ask:ask",
    "contest": "rebut.cli.contest:contest",
    "compile": "rebut.cli.compile:compile",
    "query": "rebut.cli.query:query",
    "policy": "rebut.cli.policy:app",
    "batch": "rebut.cli.batch:batch",
    "serve": "rebut.cli.serve:serve",
    "mcp": "rebut.cli.mcp:mcp",
    "cache": "rebut.cli.cache:app",
    "models": "rebut.cli.models:app",
    "fallacies": "rebut.cli.fallacies:fallacies",
    "eval": "rebut.cli.eval:evaluate",
    "lfud": "rebut.cli.lfud:app",
}


class _Group(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with failures_as_exit_codes():
            return super().invoke(ctx)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"rebut {version('rebut')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check an answer against a policy: confirmed, defeated or undecided, with the argument."""


def application() -> typer.Typer:
    app = typer.Typer(
        name="rebut",
        cls=_Group,
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, place in COMMANDS.items():
        module, _, attribute = place.partition(":")
        command = getattr(import_module(module), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command, and exit with its code."""
    for stream in (sys.stdout, sys.stderr):
        # A terminal that cannot show a character must not cost the user the verdict.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    with output_faults_as_failures():
        # Expanding arguments on Windows would turn the negation ~flies(tweety) into a home folder.
        application()(args=arguments, prog_name="rebut", windows_expand_args=False)
