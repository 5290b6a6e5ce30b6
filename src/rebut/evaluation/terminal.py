"""A summary in the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Column, Table

from rebut.evaluation.summary import Summary
from rebut.evaluation.tables import Table as TextTable
from rebut.evaluation.tables import headline, notes, tables

_ERRORS_SHOWN = 5


def show(summary: Summary) -> None:
    draw(headline(summary), notes(summary), tables(summary), summary.errors)


def draw(title: str, remarks: Iterable[str], shown: Iterable[TextTable], errors: Mapping[str, str]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(title, style="bold")
    for note in remarks:
        console.print(note, style="dim")
    for table in shown:
        first, *others = table.header
        columns = [Column(name, justify="right", overflow="fold") for name in others]
        drawn = Table(
            Column(first, overflow="fold"),
            *columns,
            box=box.SIMPLE_HEAD,
            show_edge=False,
            padding=(0, 0, 0, 1),
        )
        for row in table.rows:
            drawn.add_row(*map(_printable, row))
        console.print(f"\n{table.title}", style="bold")
        console.print(drawn)
    if errors:
        console.print(f"\nFailed rows ({len(errors)}), which the same command tries again", style="bold")
    for name, error in islice(errors.items(), _ERRORS_SHOWN):
        console.print(_printable(f" {name}: {error}"))


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
