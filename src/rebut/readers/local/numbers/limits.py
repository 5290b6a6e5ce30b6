"""The numeric limits in a condition, and the figures of a case that could be measured against them."""

from __future__ import annotations

import re
from dataclasses import replace

from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import number

_STRETCH = re.compile(r"\b(?:for|after|completed?|served|given?|with|of) $", re.I)
_NAMES_A_THING = re.compile(r"case of (?:an? \w+|seven days)$")  # "a day pass", "seven days a week"
_WINDOW = re.compile(r"It is for \S+ \S+ (?:after|from) ")
_ELAPSED = re.compile(r"'| (?:has|have) (?:passed|elapsed|gone by)")
_COUNTS = re.compile(
    r" (?:of (?:them|us|the|those|these)\b|people|children|(?:[a-z-]+ )?[a-z]{2,}[^\Wsui]s\b(?<!was)(?<!has))"
)
_AGED = re.compile(r"\b(?:I'm|I am|s?he(?: i|')s|aged?|(?:wo)?man of|turn(?:ed|s|ing)?) $", re.I)
_NAME = re.compile(r"\w+-[A-Z][a-z]+")  # "the Five-Year Plan"
_FAR = 20  # a bare number this many times under a sum of money is something else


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
            and not _NAMES_A_THING.search(condition[: figure.end])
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


def _could_lack_its_unit(case: str, figure: Figure, limit: Figure) -> bool:
    """Whether a bare number could be in the limit's unit: it is no count of things, and nobody's age."""
    if _COUNTS.match(case, figure.end) or limit.kind in ("date", "clock"):
        return False
    if limit.kind == "time" or _AGED.search(case[: figure.start]):
        return limit.unit == "year"
    if limit.kind == "share":
        return number(figure) <= 100
    return limit.kind != "money" or number(limit) <= _FAR * number(figure)


def candidates(case: str, limit: Figure) -> list[Figure]:
    """The figures of a case that are of the limit's kind. A bare number may be an age, or lack its unit."""

    def fits(figure: Figure) -> bool:
        if _NAME.fullmatch(case, figure.start, figure.end):
            return False
        if figure.kind == limit.kind:
            return figure.kind != "money" or figure.unit == limit.unit
        if not limit.kind:
            return figure.unit in ("year", "day")
        return not figure.kind and _could_lack_its_unit(case, figure, limit)

    return [figure for figure in figures(case) if fits(figure)]
