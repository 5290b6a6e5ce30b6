"""The numeric limits in a condition, and the figures of a case that could be measured against them."""

from __future__ import annotations

import re
from dataclasses import replace

from rebut.readers.local.figures import Figure, figures

_STRETCH = re.compile(r"\b(?:for|after|completed?|served|given?|with|of) $", re.I)
_WINDOW = re.compile(r"It is for \S+ \S+ (?:after|from) ")
_ELAPSED = re.compile(r"'| (?:has|have) (?:passed|elapsed|gone by)")


def limits(condition: str) -> list[Figure]:
    """The limits that a condition sets on one quantity: one, or the two ends of a range."""
    found = figures(condition)
    bounded = [figure for figure in found if figure.bound]
    if not bounded:
        # "Employed for six months" and "two weeks' notice" are met by anything longer.
        return [
            replace(figure, bound="<=" if _WINDOW.match(condition, max(0, figure.start - 10)) else ">=")
            for figure in found
            if figure.kind == "time"
            and (_STRETCH.search(condition[: figure.start]) or _ELAPSED.match(condition, figure.end))
        ][:1]
    first = bounded[0]
    if len(bounded) > 1 and len(condition[first.end : bounded[1].start].split()) <= 3:
        second = bounded[1]
        if first.bound[0] != second.bound[0] and (
            first.kind == second.kind or not first.kind or not second.kind
        ):
            unit, kind = (first.unit, first.kind) if first.kind else (second.unit, second.kind)
            return [replace(each, unit=each.unit or unit, kind=kind) for each in (first, second)]
    return [first]


def candidates(case: str, limit: Figure) -> list[Figure]:
    """The figures of a case that are of the limit's kind. A bare number may be an age, or lack its unit."""

    def fits(figure: Figure) -> bool:
        if figure.kind == limit.kind:
            return figure.kind != "money" or figure.unit == limit.unit
        if not limit.kind:
            return figure.unit in ("year", "day")
        return not figure.kind and (limit.unit == "year" or limit.kind not in ("time", "date", "clock"))

    return [figure for figure in figures(case) if fits(figure)]
