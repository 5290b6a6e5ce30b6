"""A summary in the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Column, Table

from rebut.lfud.bench.scores import Score
from rebut.lfud.bench.summary import Summary
from rebut.lfud.items import TASKS, printable
from rebut.lfud.kinds import Kind, name_of

_SHOWN = 10


def _percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1%}"


_ROWS: dict[str, Callable[[Score], object]] = {
    "Accuracy": lambda s: _percent(s.accuracy),
    "  95% interval": lambda s: s.interval and f"{s.interval[0] * 100:.0f}–{s.interval[1]:.0%}",
    "Chance": lambda s: _percent(s.chance),
    "Word counts": lambda s: _percent(s.word_counts),
    "Option length": lambda s: _percent(s.option_length),
    "Right on valid sentences": lambda s: _percent(s.valid_accuracy),
    "Balanced accuracy": lambda s: _percent(s.balanced_accuracy),
    "Changed by option order": lambda s: s.order and _percent(s.order.changed),
    "Right in every order": lambda s: s.order and _percent(s.order.always_right),
    "Questions": lambda s: str(s.questions),
    "  unparsed": lambda s: s.chance and str(s.unparsed),
    "  unchanged": lambda s: s.unchanged,
    "  emptied": lambda s: s.emptied,
    "  unjudged": lambda s: s.unjudged,
    "Too long, left out": lambda s: s.too_long,
    "Failed, left out": lambda s: s.failed,
}


def show(summary: Summary) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    names, scores = list(summary.metrics), list(summary.metrics.values())
    header = [f"Task {name[-1]}" for name in names]

    def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        if listed := [row for row in rows if set(row[1:]) != {"–"}]:
            columns = (Column(name, justify="right") for name in header)
            drawn = Table(title, *columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
            for row in listed:
                drawn.add_row(*row)
            console.print("", drawn)

    def lines(title: str, found: Sequence[str]) -> None:
        if found:
            console.print(f"\n{title}", style="bold")
        for each in islice(found, _SHOWN):
            console.print(f" {printable(each)}")
        if len(found) > _SHOWN:
            console.print(f" and {len(found) - _SHOWN} more, which --json lists")

    model = " with ".join(summary.model[part] for part in ("model", "adapter") if part in summary.model)
    console.print(f"{model}: {summary.data['style']} set, split {summary.selection.split}", style="bold")
    console.print(", ".join(f"{task} {TASKS[task]}" for task in summary.selection.tasks), style="dim")
    table("Scores", header, ([name, *(str(of(s) or "–") for s in scores)] for name, of in _ROWS.items()))
    table("By type", header, ([name_of(k), *(_percent(s.by_type.get(k)) for s in scores)] for k in Kind))
    columns = [*names, "valid"] if "task1" in names else names
    rows = ([name, *(_percent(row[column]) for column in columns)] for name, row in summary.paper.items())
    table("The paper, on its set", [*header, "Valid"][: len(columns)], rows)
    lines("Task 5 was judged by", [judge for each in scores for judge in each.judges])
    lines("Broken questions", [f"{each.place}, task {each.task}: {each.problem}" for each in summary.broken])
    shortened = {name: reply[:100] + "…" * (len(reply) > 100) for name, reply in summary.unparsed.items()}
    lines("The first unparsed replies", [f"{name}: {reply!r}" for name, reply in shortened.items()])
    lines("Failures", [f"{name}: {error}" for name, error in summary.errors.items()])
    lines("Notes", summary.notes)
