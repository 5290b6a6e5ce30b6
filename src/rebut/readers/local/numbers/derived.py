"""Figures that a case gives only by implication: the days between two dates, a total, an age."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from itertools import pairwise

from dateutil.relativedelta import relativedelta

from rebut.policy.quantity import Quantity
from rebut.readers.local.lexicon import cue, lexicon
from rebut.readers.local.numbers.figures import NO_YEAR, Figure, figures
from rebut.readers.local.numbers.quantities import alike, in_unit_of, number, quantity, symbol

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_NEARBY = {
    "since": {
        "(?:next|following) (?:day|morning|afternoon|evening)|day after": 1,
        "(?:day|night|evening) before|previous (?:day|night|evening)": -1,
        "same (?:day|morning|afternoon|evening)|that (?:day|morning|afternoon|evening|night)": 0,
    },
    "today": {
        "yesterday|last night": -1,
        "tomorrow": 1,
        "today|tonight|now|this (?:morning|afternoon|evening)": 0,
    },
}
_SIDE = "(?:long|wide|deep|high|across)"
_OFTEN = re.compile(
    r"(?: [a-z]+){0,3}?,? (?:(?P<times>once|twice|\w+ times) (?:an? |per |each )?(?P<period>day|daily|week)"
    r"|every (?P<hours>\w+) hours)"
)


@dataclass(frozen=True)
class Aside:
    """Words to put in brackets at `place` in the case. `days` bounds a time that is given only roughly."""

    place: int
    words: str
    days: tuple[float, float] | None = None


def years_on(text: str, day: Figure) -> int | None:
    """How many years from this one "3 May last year" is; None if the text does not say."""
    found = re.match(r",? (?:of )?(last|this|next) year\b", text[day.end :])
    return ("last", "this", "next").index(found[1]) - 1 if found else None


def _days_between(first: date, second: date) -> int:
    """A date with no year is taken in the other's year, or across New Year if that is nearer."""
    if NO_YEAR not in (first.year, second.year):
        return abs((second - first).days)
    year = max(first.year, second.year) if first.year != second.year else NO_YEAR + 1
    days = abs((second + relativedelta(year=year) - (first + relativedelta(year=year))).days)
    return min(days, 365 + calendar.isleap(year) - days) if first.month > second.month else days


def _dated(day: date, today: date, shift: int | None, is_stated: bool) -> date | None:
    """A date with no year is in today's. Beside a stated today, it is None if it may well be in another."""
    if day.year != NO_YEAR:
        return day
    if shift is None and is_stated:
        ahead = day.month - today.month
        shift = 0 if -8 <= ahead <= 3 else -1 if ahead > 9 else None
        if shift is None:
            return None
    return day + relativedelta(year=today.year + (shift or 0))


def _day_of(clause: str) -> tuple[str, int] | None:
    """The day that a clause names, as a scale and a place on it."""
    if dates := [each.value for each in figures(clause) if isinstance(each.value, date)]:
        return f"date {dates[0].year == NO_YEAR}", dates[0].toordinal()
    if found := re.search(r"(?:day|the) (\d\d?)(?:st|nd|rd|th)\b", clause):
        return "month", int(found[1])
    for scale, days in _NEARBY.items():
        for words, day in days.items():
            if re.search(rf"\b(?:{words})\b", clause, re.I):
                return scale, day
    return next((("week", at) for at, name in enumerate(_WEEKDAYS) if name in clause), None)


def _between_clocks(case: str) -> Aside | None:
    """The time between a case's two times of day, if their days are the same or can be told apart."""
    clocks = [each for each in figures(case) if each.kind == "clock"]
    if len(clocks) != 2 or re.search(r"\b(?:last|next|previous|following) (?:week|[A-Z])", case):
        return None
    first, second = clocks
    if any(each.bound for each in clocks) and not (first.bound == ">=" and second.bound == "<="):
        return None
    joints = list(re.finditer(r"[.;,] | (?:and|but|to|until|for) ", case[: second.start + 1]))
    middle = max([first.end, *(each.start() for each in joints if each.start() >= first.end)][:2])
    one, other = _day_of(case[:middle]), _day_of(case[middle:])
    hours = number(second) - number(first)
    if other and other[0] == "since":
        hours += 24 * other[1]
    elif one and other and one[0] == other[0]:
        days = other[1] - one[1]
        planned = re.search(r"\b(?:due|booked|scheduled|is|starts?|leaves|departs)\b", case[:middle])
        hours += 24 * (days if one[0] != "week" else -(-days % 7) if planned else days % 7)
    elif (one and other) or any(each and each[0] == "today" and each[1] for each in (one, other)):
        day = other if other and not one else (one[0], -one[1]) if one and not other else None
        if day is None:
            return None
        hours += 24 * day[1]
    elif hours < -12:  # over midnight
        hours += 24
    size = abs(hours)
    words = f"{Quantity(size)} hours" if (2 * size).denominator == 1 and size >= 2 else f"{size * 60} minutes"
    return Aside(second.end, f"{words} {'later' if hours >= 0 else 'earlier'}")


def _spans_of_time(case: str, today: date | None) -> Iterator[Aside]:
    dates = [(each, each.value) for each in figures(case) if isinstance(each.value, date) and not each.bound]
    stated = [
        day
        for each, day in dates
        if re.search(r"\b(?:today|now|date)\b\W*(?:is|it is)?\W*$", case[: each.start], re.I)
    ]
    today = stated[-1] if stated else today
    clocked = _between_clocks(case)
    for (_, earlier), (figure, later) in pairwise(dates) if not (stated or clocked) else ():
        yield Aside(figure.end, f"{_days_between(earlier, later)} days apart")
    for figure, day in dates if today else ():
        assert today is not None
        if re.search(r"\b(?:born|birth)\b[^.]*$", case[: figure.start], re.I) and day.year != NO_YEAR:
            yield Aside(figure.end, f"aged {relativedelta(today, day).years} years")
        elif day.year != NO_YEAR == today.year:
            continue  # today's year is not known
        elif day not in stated and (day.year != NO_YEAR or len(dates) - len(stated) == 1):
            placed = _dated(day, today, years_on(case, figure), bool(stated))
            if placed:
                days = (today - placed).days
                yield Aside(figure.end, f"{days} days ago" if days >= 0 else f"in {-days} days")
    named = list(re.finditer("|".join(_WEEKDAYS), case))
    if clocked:
        yield clocked
        return
    if (
        len(named) == 2
        and not dates
        and not re.search(r"\b(?:last|next|previous|following) (?:week|\w+day)", case)
    ):
        days = abs(_WEEKDAYS.index(named[1].group()) - _WEEKDAYS.index(named[0].group()))
        wraps = bool(re.match(r" after\b", case[named[1].end() :]))
        days = (_WEEKDAYS.index(named[1].group()) - _WEEKDAYS.index(named[0].group())) % 7 if wraps else days
        if (
            wraps
            or "same week" in case
            or _WEEKDAYS.index(named[1].group()) > _WEEKDAYS.index(named[0].group())
        ):
            yield Aside(named[1].end(), f"{days} days apart", (max(0, days - 1), days + 1))
    for pattern, (words, least, most) in lexicon()["relative"].items():
        for found in re.finditer(rf"\b(?:{pattern})\b", case, re.I):
            yield Aside(found.end(), words, (least, most))


def _shares(case: str) -> Iterator[Aside]:
    """Each figure as a percentage of the greatest of its kind."""
    found = [each for each in figures(case) if not each.bound and each.kind not in ("date", "clock", "share")]
    for part in found:
        whole = max(in_unit_of(each, part) for each in found if alike(each, part))
        if 0 <= number(part) < whole:
            yield Aside(part.end, str(Quantity(100 * number(part) / whole, "percent")))


def _areas(case: str) -> Iterator[Aside]:
    sides = [each for each in figures(case) if each.kind in ("length", "") and not each.bound]
    for first, second in pairwise(sides):
        joint, after = case[first.end : second.start], case[second.end :]
        named = re.fullmatch(rf" {_SIDE},? (?:and|by) ", joint) and re.match(rf" {_SIDE}", after)
        if second.kind and (named or re.fullmatch(r" ?(?:by|x|×) ?", joint)):
            area = Quantity(in_unit_of(first, second), symbol(second.unit)) * quantity(second)
            words = f"{Quantity(area.to('m^2').magnitude)} square metres"
            yield Aside(
                second.end + (len(after.split()[0].rstrip(".,")) + 1 if named else 0), f"an area of {words}"
            )


def from_a_set_time(case: str, meaning: str) -> Iterator[Aside]:
    """How long after or before the time of day in "___ after 6 pm" each of a case's times is."""
    for fixed in (each for each in figures(meaning) if each.kind == "clock"):
        for clock in (each for each in figures(case) if each.kind == "clock" and not each.bound):
            minutes = 60 * (number(clock) - number(fixed)) * (-1 if fixed.bound.startswith("<") else 1)
            if minutes >= 0:
                yield Aside(clock.end, f"{minutes} minutes {meaning[fixed.start : fixed.end]}")


def asides(case: str, limit: Figure, today: date | None) -> list[Aside]:
    """What to spell out before asking which of a case's figures is measured against a limit."""
    if limit.kind == "share":
        return [] if any(each.kind == "share" for each in figures(case)) else list(_shares(case))
    if limit.kind == "area":
        return list(_areas(case))
    return list(_spans_of_time(case, today)) if limit.kind == "time" or not limit.kind else []


def _repeated(case: str, meaning: str, figure: Figure, limit: Figure) -> Fraction | None:
    """How many times a dose counts towards a limit: once, for a day, or for the whole course."""
    often = _OFTEN.match(case, figure.end)
    assert often
    spelt = {"once": "1", "twice": "2"}.get(often["times"]) or often["times"] or often["hours"]
    if not (found := figures(spelt)) or not number(found[0]):
        return None
    times = (
        24 / number(found[0])
        if often["hours"]
        else number(found[0]) / (7 if often["period"] == "week" else 1)
    )
    if limit.per or re.search(r"daily|\b(?:a|per|one|each) day\b|24 hours", meaning, re.I):
        return times * Quantity(1, limit.per or "day").to("day").magnitude
    if not (cue("total").search(meaning) or "course" in meaning):
        return Fraction(1)
    spans = [each for each in figures(case) if each.kind == "time" and each.start >= often.end()]
    return times * quantity(spans[0]).to("day").magnitude if len(spans) == 1 else None


def total(case: str, meaning: str, figure: Figure, limit: Figure) -> Fraction | None:
    """The whole, in the limit's unit, of a figure that the case gives for one period or one item.

    Gives the figure itself where it is the whole, and None where the case does not say how many there are.
    """
    value, found = in_unit_of(figure, limit), figures(case)
    counts = [each for each in found if not each.kind and each.start != figure.start]
    if _OFTEN.match(case, figure.end):
        times = _repeated(case, meaning, figure, limit)
        each_time = [number(each) for each in counts if case[each.end : figure.start] == " "] or [Fraction(1)]
        return None if times is None else in_unit_of(replace(figure, per=""), limit) * each_time[0] * times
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
