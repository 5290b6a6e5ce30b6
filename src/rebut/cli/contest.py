"""`rebut contest`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from rebut.cli import options
from rebut.cli.check import conclude
from rebut.errors import InputError


def _repeated(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, show_default=False)


def contest(
    report: Annotated[Path, typer.Argument(metavar="REPORT.json", help="What `check --json` wrote.")],
    stated: Annotated[list[str] | None, _repeated("--set", "NAME=VALUE", "Set a fact.")] = None,
    facts: options.FactsFile = None,
    retract: Annotated[list[str] | None, _repeated("--retract", "NAME", "Make a fact unknown.")] = None,
    weight: Annotated[list[str] | None, _repeated("--weight", "RULE=0.5", "Change a rule's weight.")] = None,
    prefer: Annotated[list[str] | None, _repeated("--prefer", "'A over B'", "Rank one rule higher.")] = None,
    unprefer: Annotated[list[str] | None, _repeated("--unprefer", "'A over B'", "Drop a priority.")] = None,
    add: Annotated[list[str] | None, _repeated("--add", "TEXT", "Add a rule, as in a policy file.")] = None,
    remove: Annotated[list[str] | None, _repeated("--remove", "RULE", "Remove a rule.")] = None,
    assume: Annotated[str | None, typer.Option(metavar="exceptions|none", help="As for check.")] = None,
    criterion: Annotated[str | None, typer.Option(metavar="NAME", help="As for check.")] = None,
    semantics: Annotated[str | None, typer.Option(metavar="NAME", help="As for check.")] = None,
    allow: options.Allow = "",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the new report.")] = None,
    as_json: options.AsJson = False,
    html: options.HtmlFile = None,
) -> None:
    """Change a fact, weight or argument, and see the new verdict.

    It needs no model. Options may be repeated; with none, the report is replayed. Exits as check does.
    """
    from rebut.checking import contesting
    from rebut.checking.report import reasons
    from rebut.outputs import save_output

    reasons(allow)
    options.require_output(output, [report, facts])
    options.require_output(html, [report, facts])
    if output and html and output.resolve() == html.resolve():
        raise InputError(f"cannot write {html} twice: give -o and --html different files")
    values = {name: _items(value) for name, value in (_sides("--set", "=", each) for each in stated or ())}
    contested = contesting.contest(
        report,
        facts=(options.read_facts(facts) or {}) | values,
        retract=retract or (),
        weights=dict(map(_weight, weight or ())),
        prefer=[_sides("--prefer", " over ", each) for each in prefer or ()],
        unprefer=[_sides("--unprefer", " over ", each) for each in unprefer or ()],
        add=add or (),
        remove=remove or (),
        assume=assume,
        criterion=criterion,
        semantics=semantics,
    )
    if output:
        save_output(output, contested.to_json() + "\n")
    conclude(contested, as_json=as_json, html=html, allow=allow)


def _sides(flag: str, joint: str, given: str) -> tuple[str, str]:
    left, _, right = (part.strip() for part in given.partition(joint))
    if not (left and right):
        raise InputError(f"{flag} {given!r}: write it as {flag} 'A{joint}B'")
    return left, right


def _items(value: str) -> str | list[str]:
    """`[20 kg, 31 kg]` is several items."""
    if not (listed := re.fullmatch(r"\[(.*)\]", value)):
        return value
    return [item.strip(" \"'") for item in re.split(r",(?!\d{3}\b)", listed[1]) if item.strip()]


def _weight(given: str) -> tuple[str, float]:
    label, number = _sides("--weight", "=", given)
    try:
        return label, float(number)
    except ValueError:
        raise InputError(f"--weight {given!r}: a weight is a number from 0 to 1") from None
