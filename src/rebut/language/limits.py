"""The limits that a condition sets: "within 30 days", "65 or over", "aged 18 to 65"."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache

from rebut.language.figures import CLOCK, Figure
from rebut.language.quantities import figures
from rebut.language.words import DENIAL, any_of, lists

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True)
class Limit:
    operator: str
    figure: Figure


def limits(text: str) -> tuple[Limit, ...]:
    """One limit, or the two ends of a range. Code cannot test any other use of figures."""
    found = figures(text)
    if any(each.last or each.dimension == CLOCK for each in found):
        return ()
    if len(found) == 2:
        return _range(text, *found)
    limit = _limit(text, found[0], 0, len(text)) if len(found) == 1 else None
    return (limit,) if limit else ()


def bound(text: str, figure: Figure) -> str:
    """The operator that the words around a figure give it, as in "over a year ago", or else nothing."""
    limit = _limit(text, figure, max(0, figure.start - 24), min(len(text), figure.end + 12))
    return limit.operator if limit else ""


def _range(text: str, low: Figure, high: Figure) -> tuple[Limit, ...]:
    if low.dimension not in ("", high.dimension):
        return ()
    joint = text[low.end : high.start].strip()
    unit = low if low.dimension else replace(low, unit=high.unit, dimension=high.dimension, per=high.per)
    if joint in ("to", "-", "–") or (joint == "and" and "between" in text[: low.start].lower()):
        plain = not _limit(text, low, 0, low.end) and not DENIAL.search(text)
        return (Limit(">=", unit), Limit("<=", high)) if plain else ()
    lower, upper = _limit(text, unit, 0, low.end), _limit(text, high, low.end, len(text))
    return (lower, upper) if lower and upper and (lower.operator[0], upper.operator[0]) == (">", "<") else ()


def _limit(text: str, figure: Figure, start: int, end: int) -> Limit | None:
    """From the words around the figure, between `start` and `end`."""
    before, after = _patterns()
    if found := after.search(text, figure.start, min(end, figure.end + 24)):
        operator, rest = _operators()[found[1].lower().replace("-", " ")], text[start : figure.start]
    elif found := before.search(text, start, figure.start):
        operator, rest = _operators()[found[2].lower().replace("-", " ")], text[start : found.start()]
        operator = _OPPOSITE[operator] if found[1] else operator
    else:
        return None
    return None if DENIAL.search(rest) else Limit(operator, figure)  # "you have not been away for over…"


@cache
def _operators() -> dict[str, str]:
    return {words: sign for side in lists()["bounds"].values() for sign in side for words in side[sign]}


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    before, after = (
        any_of(words for phrases in lists()["bounds"][side].values() for words in phrases)
        for side in ("before", "after")
    )
    return (
        re.compile(rf"(?<![a-z])(not? )?({before})(?: (?:the|a|age|of|first|last|past))* ?$", re.I | re.A),
        re.compile(rf"(?<![a-z])({after})(?![a-z])", re.I | re.A),
    )
