"""Dates and times of day. A pattern finds each, and dateutil reads it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from fractions import Fraction
from functools import cache

from dateutil import parser
from dateutil.relativedelta import relativedelta

from rebut.language.figures import CLOCK, DATE, Figure
from rebut.language.words import any_of, lists

_MONTH = any_of(name for names in parser.parserinfo.MONTHS for name in names)
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?", r"[12]\d{3}"
_DATE = re.compile(
    rf"(?<![\w/.-])(?:(?:{_DAY} (?:of )?(?!may\b)(?i:{_MONTH})|(?:{_MONTH})\.? {_DAY})\b(?:,? {_YEAR})?"
    rf"|(?P<month>(?:{_MONTH}),? {_YEAR})|{_YEAR}[-/]\d\d[-/]\d\d(?:T[\d:.]+\S*\w)?"
    rf"|\d\d?(?P<mark>[/.-])\d\d?(?P=mark){_YEAR})(?!\w)"
)
_CLOCK = re.compile(
    r"(?<![\w.:])(?:[01]?\d(?:[:.][0-5]\d)? ?[ap]\.?m\b|[012]?\d:[0-5]\d\b|noon\b|midday\b)", re.I
)
_LEAP_YEARS = (datetime(1904, 1, 1), datetime(1908, 1, 1))  # a date that is the same in both names its year


def dates(text: str, today: date | None) -> Iterator[Figure]:
    """One that is not certain, such as 03/04/2026 or "in March 2026", is the range that it lies in.

    A date without a year is the nearest such day to `today`. Without `today` it could be in any year.
    """
    for found in _DATE.finditer(text):
        with suppress(ValueError, OverflowError):  # 31 February
            first, last = _range(found, today)
            yield Figure(*found.span(), first, dimension=DATE, last=None if first == last else last)


def clock_times(text: str) -> Iterator[Figure]:
    """Each as the hours since midnight."""
    for found in _CLOCK.finditer(text):
        with suppress(ValueError, OverflowError):
            words = found[0].lower().replace(".m", "m").replace(".", ":")
            time = parser.parse(words if words[0].isdigit() else "12:00")
            yield Figure(*found.span(), time.hour + Fraction(time.minute, 60), dimension=CLOCK)


def named_days(text: str) -> Iterator[tuple[tuple[int, int], int, int]]:
    """The place of each "yesterday" or "last week", with its least and its most days from today."""
    for found in _named().finditer(text):
        least, most = lists()["days"][found[0].lower().replace("-", " ")]
        yield found.span(), least, most


def shifted(day: date, days: int) -> date:
    return date.fromordinal(min(max(1, day.toordinal() + days), date.max.toordinal()))


@cache
def _named() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{any_of(lists()['days'])})\b", re.I | re.A)


def _range(found: re.Match[str], today: date | None) -> tuple[date, date]:
    if found["mark"]:
        first, last = sorted(parser.parse(found[0], dayfirst=order).date() for order in (True, False))
        return first, last
    day, again = (parser.parse(found[0], default=each, ignoretz=True).date() for each in _LEAP_YEARS)
    if found["month"]:
        return day, day + relativedelta(months=1) - timedelta(1)
    if day == again:
        return day, day
    if today is None:
        return day, date.max
    near = (day + relativedelta(year=today.year + shift) for shift in (-1, 0, 1))
    day = min(near, key=lambda each: abs(each - today))
    return day, day
