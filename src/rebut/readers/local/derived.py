"""Figures that a case gives only by implication: the days between two dates, a total, an age."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from itertools import pairwise

from dateutil.relativedelta import relativedelta

from rebut.policy.quantity import Quantity
from rebut.readers.local.figures import NO_YEAR, Figure, figures
from rebut.readers.local.lexicon import cue, lexicon
from rebut.readers.local.quantities import in_unit_of, number, quantity, symbol

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True)
class Aside:
    """Words to put in brackets at `place` in the case. `days` bounds a time that is given only roughly."""

    place: int
    words: str
    days: tuple[float, float] | None = None


def _days_between(first: date, second: date) -> int:
    """A date with no year is taken in the other's year, or across New Year if that is nearer."""
    if NO_YEAR not in (first.year, second.year):
        return abs((second - first).days)
    year = max(first.year, second.year) if first.year != second.year else NO_YEAR + 1
    days = abs((second + relativedelta(year=year) - (first + relativedelta(year=year))).days)
    return min(days, 365 + calendar.isleap(year) - days) if first.month > second.month else days


def _spans_of_time(case: str, today: date | None) -> Iterator[Aside]:
    dates = [(each, each.value) for each in figures(case) if isinstance(each.value, date) and not each.bound]
    stated = [
        day
        for each, day in dates
        if re.search(r"\b(?:today|now|date)\b\W*(?:is|it is)?\W*$", case[: each.start], re.I)
    ]
    today = stated[-1] if stated else today
    for (_, earlier), (figure, later) in pairwise(dates) if not stated else ():
        yield Aside(figure.end, f"{_days_between(earlier, later)} days apart")
    for figure, day in dates if today else ():
        assert today is not None
        if re.search(r"\b(?:born|birth)\b[^.]*$", case[: figure.start], re.I) and day.year != NO_YEAR:
            yield Aside(figure.end, f"aged {relativedelta(today, day).years} years")
        elif day not in stated and (day.year != NO_YEAR or len(dates) == 1):
            day += relativedelta(year=today.year if day.year == NO_YEAR else None)
            yield Aside(
                figure.end,
                f"{(today - day).days} days ago" if day <= today else f"in {(day - today).days} days",
            )
    named = list(re.finditer("|".join(_WEEKDAYS), case))
    if (
        len(named) == 2
        and not dates
        and not re.search(r"\b(?:last|next|previous|following) (?:week|\w+day)", case)
    ):
        days = abs(_WEEKDAYS.index(named[1].group()) - _WEEKDAYS.index(named[0].group()))
        wraps = bool(re.match(r" after\b", case[named[1].end() :]))
        days = (_WEEKDAYS.index(named[1].group()) - _WEEKDAYS.index(named[0].group())) % 7 if wraps else days
        timed = sum(each.kind == "clock" for each in figures(case)) == 2
        if (
            wraps
            or "same week" in case
            or _WEEKDAYS.index(named[1].group()) > _WEEKDAYS.index(named[0].group())
        ):
            clocks = [number(each) for each in figures(case) if each.kind == "clock"]
            slack = 0 if timed and clocks[0] == clocks[1] else 1
            yield Aside(named[1].end(), f"{days} days apart", (max(0, days - slack), days + slack))
    for pattern, (words, least, most) in lexicon()["relative"].items():
        for found in re.finditer(rf"\b(?:{pattern})\b", case, re.I):
            yield Aside(found.end(), words, (least, most))


def asides(case: str, limit: Figure, today: date | None) -> list[Aside]:
    """What to spell out before asking which of a case's figures is measured against a limit."""
    return list(_spans_of_time(case, today)) if limit.kind == "time" or not limit.kind else []


def total(case: str, meaning: str, figure: Figure, limit: Figure) -> Fraction | None:
    """The whole, in the limit's unit, of a figure that the case gives for one period or one item.

    Gives the figure itself where it is the whole, and None where the case does not say how many there are.
    """
    value, found = in_unit_of(figure, limit), figures(case)
    counts = [each for each in found if not each.kind and each.start != figure.start]
    if multiplier := [
        each
        for each in counts
        if case[each.end : figure.start] == " " and "-" in case[figure.start : figure.end]
    ]:
        return value * number(multiplier[0])
    if (
        figure.per
        and not limit.per
        and not re.search(rf"{figure.per[:3]}|annual|daily|income|earn", meaning, re.I)
    ):
        periods = [
            each for each in found if each.kind == "time" and not each.per and each.start != figure.start
        ]
        if len(periods) == 1:
            return value * quantity(periods[0]).to(figure.per).magnitude
        return value if figure.per == "year" else None
    around = case[max(0, figure.start - 12) : figure.end + 8]
    if (
        not figure.per
        and re.search(r"\b(?:each|apiece)\b", around, re.I)
        and (
            limit.per
            or cue("total").search(meaning)
            or re.search(r"\b(?:a|per|one|each) day\b|daily", meaning)
        )
    ):
        counts = [
            each
            for each in counts
            if not re.search(r"[.!?] ", case[min(each.end, figure.end) : max(each.start, figure.start)])
        ] or counts[-1:] * (len(counts) == 1 and counts[0].value != 1)

        return value * sum(number(each) for each in counts) if counts else None
    return value


def count_of(case: str, rate: str) -> list[tuple[Quantity, Figure]]:
    """How many times a rate is due: "three nights" for "day", "four visits" for "visit"."""
    per = figures(f"1 {rate}")[0]
    if per.kind:
        return [
            (Quantity(quantity(each).to(symbol(per.unit)).magnitude), each)
            for each in figures(case)
            if each.kind == per.kind and not each.bound and not re.match(r"[- ]old| of age", case[each.end :])
        ]
    nouns = "|".join(re.escape(word[:5]) for word in rate.split())
    return [
        (Quantity(number(each)), each)
        for each in figures(case)
        if not each.kind and re.match(rf"(?: \S+)? (?:{nouns})", case[each.end :], re.I)
    ]
