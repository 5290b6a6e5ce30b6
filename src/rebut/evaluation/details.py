"""Scores for what a report says beside its verdict: the reason, the omissions, the right amount."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from rebut.checking.report import Report
from rebut.evaluation.metrics import Scored, is_right
from rebut.evaluation.rows import Row


@dataclass(frozen=True)
class Share:
    """`rows` out of the `of` whose labels bear on it."""

    rows: int
    of: int


def _reason(row: Row, report: Report) -> bool | None:
    return None if row.reason is None else report.reason == row.reason


def _omissions(row: Row, report: Report) -> bool | None:
    return {each.literal for each in report.omitted} == set(row.omitted) if row.omitted else None


def _flagged(row: Row, report: Report) -> bool | None:
    return bool(report.omitted) if row.omitted == () else None


def _instead(row: Row, report: Report) -> bool | None:
    if row.instead is None:
        return None
    whole = re.compile(rf"(?<!\w){re.escape(row.instead)}(?!\w|[.,]\d)", re.I)  # $8 is not in $85
    return any(whole.search(claim.instead or "") for claim in report.claims)


def _disagreements(row: Row, report: Report) -> bool | None:
    reported = {each.predicate for each in report.disagreements}
    return None if row.disagreements is None else reported == set(row.disagreements)


#: Each test gives None for a row that has no label for it.
_TESTS: dict[str, Callable[[Row, Report], bool | None]] = {
    "reason_right": _reason,
    "omissions_right": _omissions,
    "complete_flagged": _flagged,
    "instead_right": _instead,
    "disagreements_right": _disagreements,
}


def is_wholly_right(row: Row, report: Report, two_way: bool) -> bool:
    """Whether the verdict and every other label of the row are met."""
    wrong = (test(row, report) is (test is _flagged) for test in _TESTS.values())
    return is_right(row.expected, report.verdict, two_way) and not any(wrong)


def details(scored: Scored, two_way: bool) -> dict[str, Share]:
    """Empty if the rows label nothing but the verdict."""
    reports = [(row, found.report) for row, found in scored if found.report]
    shares = {}
    for name, test in _TESTS.items():
        if found := [each for pair in reports if (each := test(*pair)) is not None]:
            shares[name] = Share(sum(found), len(found))
    right = sum(is_wholly_right(*pair, two_way) for pair in reports)
    return {"wholly_right": Share(right, len(reports)), **shares} if shares else {}
