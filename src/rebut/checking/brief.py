"""A report in a few hundred bytes: the verdict, and the one claim, rule and sentence that decide it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from rebut.checking.report import ClaimReport, Node, Reason, Report, Verdict
from rebut.checking.trees import walk
from rebut.policy.formulas import split

_LONGEST = 200


@dataclass(frozen=True, kw_only=True)
class Brief:
    """Each text is cut to 200 characters."""

    format: Literal["rebut-brief/1"] = "rebut-brief/1"
    verdict: Verdict
    reason: Reason | None
    defeat_probability: float
    claim: str | None = None  #: the claim that gives the answer its verdict
    rule: str | None = None  #: the label of the deciding rule, or `closing:NAME` if no rule for NAME applies
    quote: str | None = None
    instead: str | None = None
    question: str | None = None


def brief(report: Report) -> Brief:
    alike = (each for each in report.claims if (each.verdict, each.reason) == (report.verdict, report.reason))
    claim = max(alike, key=lambda each: each.defeat_probability, default=None)
    if claim is None:
        return Brief(
            verdict=report.verdict, reason=report.reason, defeat_probability=report.defeat_probability
        )
    step = _deciding_step(claim)
    quotes = [*(quote for node in (walk(step) if step else ()) for quote in node.quotes), *claim.quotes]
    return Brief(
        verdict=report.verdict,
        reason=report.reason,
        defeat_probability=report.defeat_probability,
        claim=_cut(claim.text),
        rule=_label(step) if step else None,
        quote=_cut(quotes[0].text if quotes else None),
        instead=_cut(claim.instead),
        question=_cut(next(iter(claim.questions), None)),
    )


def _deciding_step(claim: ClaimReport) -> Node | None:
    if claim.tree is None or claim.verdict is Verdict.UNDECIDED:
        return None
    side = "supports" if claim.verdict is Verdict.CONFIRMED else "attacks"
    steps = (node for node in walk(claim.tree) if node.kind in ("rule", "closing"))
    return next((node for node in steps if node.role == side and node.holds), None)


def _label(step: Node) -> str | None:
    if step.kind == "closing":
        return "closing:" + split((step.literal or "").lstrip("~").strip('"'))[0]
    return step.rule


def _cut(text: str | None) -> str | None:
    return text if text is None or len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
