"""Finding the figures of a text: "£2m", "1/2 tablet", "CHF 40", "two and a half hours", "31 Jan"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from functools import cache, lru_cache

from text_to_num import find_numbers

from rebut.language.dates import clock_times, dates
from rebut.language.figures import MONEY, TIME, Figure
from rebut.language.words import any_of, lists

_DIGITS = re.compile(
    r"(?<![\d.,/:])(?:(?P<whole>\d{1,3} )?(?P<above>\d)/(?P<below>[2-9])(?![\d/])"
    r"|(?P<plain>\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,9})?|\d{1,18}(?:\.\d{1,9})?)?(?P<glyph>[¼-¾⅓⅔])?)"
    r"(?<=[\d¼-¾⅓⅔])(?!\d|[.,/:]\d|(?:st|nd|rd|th)\b)"
)
_TOKEN = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)?|\S")
_ARTICLE = re.compile(r"\b(?P<half>half )?an?(?= )", re.I)
_HALF = " and a half"
#: A figure in the second unit that follows one in the first adds to it: "3 hours 15 minutes".
_COMPOUNDS = {
    ("hour", "minute"): 60,
    ("day", "hour"): 24,
    ("week", "day"): 7,
    ("year", "month"): 12,
    ("ft", "inch"): 12,
    ("stone", "lb"): 14,
    ("lb", "oz"): 16,
}


@dataclass(frozen=True)
class _Word:
    """A token as text2num wants it."""

    found: re.Match[str]

    def text(self) -> str:
        return self.found[0]

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


@lru_cache(maxsize=8192)
def figures(text: str, today: date | None = None) -> tuple[Figure, ...]:
    """In order, and without overlaps. Whether one matters, and to what, is for a model to say."""
    found = [*dates(text, today), *clock_times(text), *_amounts(text)]
    kept: list[Figure] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if kept and each.start < kept[-1].end:
            continue
        if kept and (whole := _compound(kept[-1], each, text)):
            kept[-1] = whole
        else:
            kept.append(each)
    return tuple(kept)


def _amounts(text: str) -> Iterator[Figure]:
    for start, end, value in (*_in_digits(text), *_in_words(text)):
        figure = _with_unit(text, start, end, value)
        # The 19 of "COVID-19" and the 2 of "B2" are parts of names.
        before = text[max(0, figure.start - 2) : figure.start]
        if not (before[-1:].isalpha() or (before[-1:] == "-" and before[:-1].isalpha())):
            yield figure
    for found in _ARTICLE.finditer(text):
        figure = _with_unit(text, *found.span(), Fraction(1, 2) if found["half"] else Fraction(1))
        if figure.dimension == TIME and figure.unit != "second":
            yield figure


def _in_digits(text: str) -> Iterator[tuple[int, int, Fraction]]:
    for found in _DIGITS.finditer(text):
        if not found[0]:
            continue
        value = Fraction((found["plain"] or found["whole"] or "0").replace(",", ""))
        if found["below"]:
            value += Fraction(int(found["above"]), int(found["below"]))
        elif found["glyph"]:
            value += Fraction(unicodedata.numeric(found["glyph"])).limit_denominator(4)
        start = found.start()
        minus = text[max(0, start - 2) : start] in ("-", " -", "−", " −", "(-")
        yield start - minus, found.end(), -value if minus else value


def _in_words(text: str) -> Iterator[tuple[int, int, Fraction]]:
    words = [_Word(each) for each in _TOKEN.finditer(text)]
    for found in find_numbers(words, "en", threshold=0):
        first, last = words[found.start].found, words[found.end - 1].found
        if not found.is_ordinal and first[0].isascii() and first[0][0].isalpha():
            yield first.start(), last.end(), Fraction(found.text)


def _with_unit(text: str, start: int, end: int, value: Fraction) -> Figure:
    """The number at `start`, with the currency before it and the scale, unit and period after it."""
    before, after = _patterns()
    unit = dimension = ""
    if currency := before.search(text, max(0, start - 6), start):
        start, unit, dimension = currency.start(), _currencies()[currency[1].lower()], MONEY
    tail = after.match(text, end)
    assert tail  # every part of the pattern is optional
    word = (tail["unit"] or "").lower().replace("-", " ")
    value += Fraction(1, 2) if tail["half"] or tail["late_half"] else 0
    value *= lists()["scales"].get((tail["scale"] or "").lower(), 1)
    if currency and word in ("m", "b"):
        value *= 10**6 if word == "m" else 10**9
    elif word in _units() and (not currency or _units()[word][1] == MONEY):
        unit, dimension, factor = _units()[word]
        value *= factor
    elif word:
        return Figure(start, tail.start("gap"), value, unit, dimension)
    per = _units()[tail["per"].lower().replace("-", " ")][0] if tail["per"] else ""
    return Figure(start, tail.end(), value, unit, dimension, per)


def _compound(large: Figure, small: Figure, text: str) -> Figure | None:
    ratio = _COMPOUNDS.get((large.unit, small.unit))
    if not ratio or text[large.end : small.start].strip() not in ("", "and"):
        return None
    assert isinstance(large.value, Fraction) and isinstance(small.value, Fraction)
    return replace(small, start=large.start, value=large.value * ratio + small.value)


@cache
def _currencies() -> dict[str, str]:
    """The code for each symbol and code, in lower case."""
    from babel.numbers import get_currency_symbol, list_currencies

    codes = sorted(list_currencies())
    known = {spelling.lower(): code for code in codes for spelling in (code, get_currency_symbol(code, "en"))}
    return known | {name: code for code, names in lists()["currencies"].items() for name in names}


@cache
def _units() -> dict[str, tuple[str, str, Fraction]]:
    """For each spelling: the unit, its dimension, and how much of the unit it stands for."""
    whole = Fraction(1)
    known = {name: (code, MONEY, whole) for name, code in _currencies().items()}
    known |= {name: (code, MONEY, whole / 100) for code, names in lists()["coins"].items() for name in names}
    for dimension, units in lists()["units"].items():
        known |= {name.lower(): (unit, dimension, whole) for unit in units for name in (unit, *units[unit])}
    return known


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What may stand before a number, and what after. A currency code counts only in capitals: ALL, TRY."""
    codes = {name for name, code in _currencies().items() if name == code.lower()}
    code, names = any_of(each.upper() for each in codes), any_of({*_units(), "b"} - codes)
    symbol = any_of(name for name in _currencies() if not name.isalpha())
    periods = any_of(name for name, (_, dimension, _) in _units().items() if dimension == TIME)
    return (
        re.compile(rf"(?<![A-Za-z])({code}|(?ai:{symbol})) ?$"),
        re.compile(
            rf"(?P<half>{_HALF})?(?: ?(?P<scale>(?ai:{any_of(lists()['scales'])}))\b)?"
            rf"(?:(?P<gap>(?: or (?:more|fewer|less))?[ -]?)(?P<unit>{code}|(?ai:{names}))"
            r"(?:(?<=\W)|s?(?!\w)))?"
            rf"(?P<late_half>{_HALF})?(?:(?: (?:an?|per|each|every) |/)(?P<per>(?ai:{periods}))\b)?"
        ),
    )
