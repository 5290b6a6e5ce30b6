"""A report as HTML. Steps carry `data-rule` and `data-literal`, and quotes `data-source` and `data-span`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from rebut.checking.report import ClaimReport, Node, Report
from rebut.documents.conversation import Conversation
from rebut.rendering.html.pages import page, render, stylesheet
from rebut.rendering.reasons import REASONS


class _Stretch(NamedTuple):
    text: str
    claim: ClaimReport | None = None


class _Step(NamedTuple):
    node: Node
    closes: int  #: how many lists end after it


def report_html(report: Report, case: Conversation | None = None) -> Markup:
    """A fragment, for a page that has `stylesheet()`. A report does not hold its `case`, so that is given."""
    return render(
        __package__,
        "report.html",
        report=report,
        turns=case.turns if case else (),
        reasons=REASONS,
        answer=_marked(report),
        steps=_steps,
    )


def report_page(report: Report, case: Conversation | None = None) -> str:
    return page(
        f"Rebut: {report.verdict}{', as contested' * bool(report.contests)}", report_html(report, case)
    )


def notebook_html(report: Report) -> str:
    """A fragment that brings its own style."""
    return str(Markup("<style>{}</style>{}").format(stylesheet(), report_html(report)))


def _marked(report: Report) -> list[_Stretch]:
    """The answer, cut at its claims. Words that two claims share go to the one that fares worse."""
    worst_first = sorted(report.claims, key=lambda claim: -claim.defeat_probability)
    cuts = sorted({0, len(report.answer), *(end for claim in report.claims for end in claim.span)})
    return [
        _Stretch(text, next((c for c in worst_first if c.span[0] <= start < c.span[1]), None))
        for start, end in pairwise(cuts)
        if (text := report.answer[start:end])
    ]


def _steps(tree: Node) -> Iterator[_Step]:
    """The tree below its root, in reading order, without recursion: no depth overflows the stack."""
    pending = [(child, 0) for child in reversed(tree.children)]
    while pending:
        node, depth = pending.pop()
        pending.extend((child, depth + 1) for child in reversed(node.children))
        yield _Step(node, max(0, depth - (pending[-1][1] if pending else 0)))
