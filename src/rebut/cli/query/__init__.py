"""`rebut query`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rebut.cli import options
from rebut.errors import InputError, ProgramError

if TYPE_CHECKING:
    from rebut.logic import Priority, Rule
    from rebut.policy.policy import Policy

_FORMATS = ("text", "json", "dot", "mermaid")


def query(
    file: Annotated[Path, typer.Argument(metavar="FILE.delp", help="A DeLP program or a policy file.")],
    literal: Annotated[str, typer.Argument(metavar="LITERAL", help="Such as 'flies(tina)' or '~flies(X)'.")],
    fact: Annotated[
        list[str] | None,
        typer.Option(metavar="LITERAL", help="Add a fact; for a policy file, also NAME=VALUE. Repeatable."),
    ] = None,
    semantics: Annotated[
        str | None,
        typer.Option(
            metavar="delp|grounded|preferred", help="By default delp, or grounded for a policy file."
        ),
    ] = None,
    criterion: Annotated[
        str, typer.Option(metavar="specificity|priority|weight|none", help="How arguments are compared.")
    ] = "specificity",
    output: Annotated[
        str, typer.Option("--format", metavar="|".join(_FORMATS), help="What to print.")
    ] = "text",
    as_json: options.AsJson = False,
    steps: Annotated[int | None, typer.Option(min=1, help="A program's budget of steps.")] = None,
    seconds: Annotated[float | None, typer.Option(help="A program's budget of time.")] = None,
) -> None:
    """Ask the reasoner alone, with no model: yes, no, undecided or unknown, and the trees that prove it."""
    from rebut.cli.query.program import ask_program
    from rebut.cli.query.replies import Question, show

    if output not in _FORMATS:
        raise InputError(f"unknown format {output!r}; choose one of {', '.join(_FORMATS)}")
    if as_json and output not in ("text", "json"):
        raise InputError(f"give --json or --format {output}, not both")
    budget = {name: given for name, given in (("steps", steps), ("seconds", seconds)) if given is not None}
    try:
        if not (rules := _read(file)):
            raise InputError(f"{file}: the file has no rules and no facts")
        if not isinstance(rules, list):
            from rebut.cli.query.policy import ask_policy

            if budget:
                raise InputError(f"{file} is a policy file; --steps and --seconds are for plain programs")
            question = Question(literal, fact or [], criterion, semantics or "grounded")
            reply = ask_policy(rules, question)
        else:
            question = Question(literal, fact or [], criterion, semantics or "delp")
            reply = ask_program(rules, question, budget)
    except ProgramError as error:
        raise ProgramError(error.problem, error.line, error.column, error.file or str(file)) from None
    show(question, reply, "json" if as_json else output)


def _read(file: Path) -> list[Rule | Priority] | Policy:
    """What a file holds says which it is. A `format` line makes no difference."""
    from rebut.policy.plain import plain_program
    from rebut.policy.policy import Policy

    policy = Policy.load(file)
    plain = plain_program(policy)
    return policy if plain is None else plain
