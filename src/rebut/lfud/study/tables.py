"""A summary as Markdown."""

from __future__ import annotations

from rebut.lfud.study.downstream import TITLES
from rebut.lfud.study.summary import Estimate, Experiment, Summary, Table

HEADINGS: dict[Experiment, str] = {
    "arms": "Training with LOGIC or LFUD",
    "scale": "The share of LFUD",
    "tasks": "Leaving out a task",
    "types": "Leaving out a type",
    "transfer": "From tasks 1–4 to task 5",
}


def title_of(table: Table) -> str:
    return TITLES.get(table.dataset, "Task 5")


def markdown(summary: Summary) -> str:
    lines = [
        "# Study",
        "",
        f"{summary.scored} of {summary.runs} runs are scored. Accuracy is in percent and gain in points, "
        "each with a 95% interval.",
    ]
    for table in summary.tables:
        lines += [
            "",
            f"## {HEADINGS[table.experiment]}: {table.model} on {title_of(table)}",
            "",
            *_rows(table),
        ]
    if summary.notes:
        lines += ["", "## Notes", "", *(f"- {note}" for note in summary.notes)]
    return "\n".join(lines) + "\n"


def _rows(table: Table) -> list[str]:
    cells = [["Arm", "Examples", "Accuracy", f"Gain over {table.against}", "By seed", "Commonest reply"]]
    cells += [
        [
            row.arm,
            str(row.examples),
            _figure(row.accuracy, ".1f"),
            _figure(row.gain, "+.1f") if row.gain else "",
            ", ".join(f"{100 * each:.1f}" for each in row.by_seed),
            f"{row.commonest_reply:.0%}",
        ]
        for row in table.rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    guess = f" Always giving one letter scores up to {100 * table.majority:.1f}." if table.majority else ""
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells]
    return [*lines, "", f"{table.questions} test questions.{guess}"]


def _figure(estimate: Estimate, style: str) -> str:
    bounds = " to ".join(format(100 * each, style) for each in estimate.interval or ())
    return format(100 * estimate.value, style) + (f" ({bounds})" if bounds else "")
