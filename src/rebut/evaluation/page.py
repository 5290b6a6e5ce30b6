"""A summary as one HTML file, with plots, where each miss opens to its tree."""

from __future__ import annotations

from collections.abc import Sequence

from rebut.checking.report import Verdict
from rebut.evaluation.details import is_wholly_right
from rebut.evaluation.running import Result
from rebut.evaluation.summary import MAJORITY, Summary
from rebut.evaluation.systems import REBUT
from rebut.evaluation.tables import METRICS, NAMES, headline, notes, tables
from rebut.rendering.html.pages import page, render
from rebut.rendering.html.report import report_html


def summary_page(summary: Summary, results: Sequence[Result]) -> str:
    checked = [(each.row, each.predictions[REBUT].report) for each in results if REBUT in each.predictions]
    misses = [
        (row, report)
        for row, report in checked
        if report and not is_wholly_right(row, report, summary.two_way)
    ]
    body = render(
        __package__,
        "page.html",
        summary=summary,
        headline=headline(summary),
        notes=list(notes(summary)),
        tables=list(tables(summary)),
        names=NAMES,
        metrics=METRICS,
        calibrated={name: scores for name, scores in summary.systems.items() if name != MAJORITY},
        misses=sorted(misses, key=lambda miss: miss[1].verdict is not Verdict.CONFIRMED),
        view=report_html,
    )
    return page(f"Rebut on {summary.versions['data']['name']}", body)
