"""A summary in the terminal, and as a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rebut.evaluation import terminal
from rebut.evaluation.fallacies.job import WORDS, FallacyResult, FallacySummary
from rebut.evaluation.metrics import Estimate
from rebut.evaluation.systems import REBUT
from rebut.evaluation.tables import NAMES, Table, headline, shown
from rebut.fallacies.findings import THRESHOLD
from rebut.rendering.html.pages import page, render

_NAMES = NAMES | {WORDS: "Word counts"}
_METRICS = {
    "balanced_accuracy": ("Balanced accuracy", ".0%"),
    "false_alarm_rate": ("Sound texts with a finding", ".1%"),
    "false_confirm_rate": ("Fallacious texts with none", ".0%"),
    "kind_accuracy": ("Kind named rightly", ".0%"),
    "macro_f1": ("Macro-F1 of kinds", ".2f"),
    "span_f1": ("Span F1", ".2f"),
    "calibration_error": ("Calibration error", ".2f"),
    "seconds_per_row": ("Seconds a row", ".2f"),
}
_NOTES = (
    "In brackets: 95% intervals, resampled by source.",
    f"A finding counts from a confidence of {THRESHOLD}.",
    "Kinds and spans are the surest finding's, however unsure.",
)


def show(summary: FallacySummary) -> None:
    terminal.draw(headline(summary), _NOTES, _tables(summary), summary.errors)


def summary_page(summary: FallacySummary, results: Sequence[FallacyResult]) -> str:
    misses = [
        each
        for each in results
        if each.guess
        and (
            each.guess.flags != each.row.fallacious
            or each.guess.kind not in (each.row.kinds or [each.guess.kind])
        )
    ]
    title = f"Rebut on {summary.versions['data']['name']}"
    shared = {"title": title, "headline": headline(summary), "notes": _NOTES, "errors": summary.errors}
    return page(
        title, render(__package__, "page.html", tables=list(_tables(summary)), misses=misses, **shared)
    )


def _tables(summary: FallacySummary) -> Iterator[Table]:
    systems = {REBUT: summary, **summary.baselines}
    rows = [
        [
            title,
            *(
                shown(Estimate(each.metrics[name], None if "seconds" in name else each.intervals[name]), form)
                for each in systems.values()
            ),
        ]
        for name, (title, form) in _METRICS.items()
        if summary.metrics[name] is not None
    ]
    yield Table("Scores", ["", *(_NAMES[name] for name in systems)], rows)
    kinds = [
        [kind, str(sum(named.values())), str(named.get(kind, 0)), next((n for n in named if n != kind), "")]
        for kind, named in summary.confusion.items()
    ]
    if kinds:
        yield Table("By kind", ["", "Rows", "Named", "Most often taken for"], kinds)
