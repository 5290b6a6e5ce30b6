"""Dates that a case gives from today: "three weeks ago", "yesterday", "on 5 May"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from rebut.policy.case import Fact
from rebut.policy.computing import holds
from rebut.policy.formulas import Assignment, Comparison, names, parts
from rebut.policy.policy import Policy
from rebut.policy.records import BLANK, Predicate
from rebut.readers.local import judges
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import lexicon
from rebut.readers.local.numbers.derived import years_on
from rebut.readers.local.numbers.figures import NO_YEAR, figures
from rebut.readers.local.numbers.quantities import number, quantity

_TIED = 0.5
_TODAY = re.compile(r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b", re.I)
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_MONTH = re.compile(rf"\b(?i:(in|last|next)) ({'|'.join(_MONTHS)})\b(?: ([12]\d{{3}})\b)?(?! \d| last year)")
_YEAR = re.compile(r"\b[Ii]n ((?:19|20)\d\d)(?=$|[.,;]| (?:and|but|so|I)\b)")
_WEEKDAY = re.compile(
    rf"\b(on|last|this|next) ({'|'.join(_WEEKDAYS)})\b(?!,? (?:the )?\d| \w+ \d| week)", re.I
)
_SO_FAR = re.compile(r"(?:'ve|\bha(?:ve|s)) (?:been|had|\w+ed)\b[^.,;]* for $")  # "I've been here for"
_PAST = re.compile(r"\b(?:was|were|had|\w+ed|bought|began|sent|paid|left|came|took|got|born)\b")


@dataclass(frozen=True)
class When:
    """The words at `place` mean a day from `first` to `last`, and most likely `usual`."""

    place: int
    words: str
    usual: date
    first: date
    last: date


def moments(text: str, today: date, *, past: bool) -> Iterator[When]:
    """`past` says which year a date without one is in."""

    def on(place: int, words: str, day: date) -> When:
        return When(place, words, day, day, day)

    for each in (each for each in figures(text) if not each.bound):
        words, ago = text[each.start : each.end], re.match(r" (?:ago|back)\b", text[each.end :])
        ago = ago or (_SO_FAR.search(text[: each.start]) if past else None)
        ahead = text[: each.start].lower().endswith("in ") or text[each.end :].startswith(" from now")
        with suppress(OverflowError, ValueError):  # beyond the calendar
            if isinstance(each.value, date) and each.value.year == NO_YEAR:
                days = {shift: each.value + relativedelta(year=today.year + shift) for shift in (-1, 0, 1)}
                near = (day for day in days.values() if day <= today or not past)
                shift = years_on(text, each)
                day = min(near, key=lambda day: abs(day - today)) if shift is None else days[shift]
                yield on(each.start, f"on {words}", day)
            elif each.kind == "time" and (ago or ahead):
                months = number(each) * {"month": 1, "year": 12}.get(each.unit, 0)
                span = relativedelta(months=int(months))
                if not months or months.denominator > 1:
                    span = relativedelta(days=round(quantity(each).to("day").magnitude))
                yield on(
                    each.start, *((f"{words} ago", today - span) if ago else (f"in {words}", today + span))
                )
    yield from (on(found.start(), found.group(), today) for found in _TODAY.finditer(text))
    with suppress(OverflowError, ValueError):
        yield from _named(text, today, past)
    for pattern, (meant, least, most) in lexicon()["relative"].items():
        for found in re.finditer(rf"\b(?:{pattern})\b(?P<ago> ago)?", text, re.I):
            sign = -1 if meant.endswith("ago") or found["ago"] else 1 if meant.startswith("in ") else 0
            usual, first, last = (
                today + timedelta(sign * days) for days in (int(number(figures(meant)[0])), least, most)
            )
            yield from [When(found.start(), found.group(), usual, first, last)] if sign else []


def _named(text: str, today: date, past: bool) -> Iterator[When]:
    """A year, a month or a day of the week. "Last Friday" may be the nearest one, or that of last week."""
    for found in _YEAR.finditer(text):
        year = int(found[1])
        yield When(found.start(), found.group(), date(year, 7, 1), date(year, 1, 1), date(year, 12, 31))
    for found in _MONTH.finditer(text):
        word, first = found[1].lower(), date(int(found[3] or today.year), _MONTHS.index(found[2]) + 1, 1)
        back = word == "last" or (past and word == "in")
        ahead = first.month - today.month
        if not found[3] and ((ahead > 0 if back else ahead < 0) or (not ahead and word != "in")):
            first += relativedelta(years=-1 if back else 1)
        yield When(found.start(), found.group(), first.replace(day=15), first, first + relativedelta(day=31))
    for found in _WEEKDAY.finditer(text):
        word, ahead = found[1].lower(), _WEEKDAYS.index(found[2].title()) - today.weekday()
        sign = -1 if word == "last" or (past and word != "next") else 1
        usual = today + timedelta(sign * ((sign * ahead) % 7 or 7))
        other = usual + timedelta(7 * sign) if word in ("last", "next") and sign * ahead > 0 else usual
        other = today if not ahead and word in ("on", "this") else other
        yield When(found.start(), found.group(), usual, min(usual, other), max(usual, other))


def dated(
    predicate: Predicate, today: date, policy: Policy, evidence: Evidence, judge: Judges
) -> Fact | None:
    """A rough date counts only if every day that it could be gives the same result."""
    blank = re.compile(rf"(?:\bon )?{BLANK}")
    for piece in evidence.about(predicate.meaning):
        found = list(moments(piece.text, today, past=bool(_PAST.search(predicate.meaning))))
        asked = [judges.fact_question(piece.text, blank.sub(each.words, predicate.meaning)) for each in found]
        chances = judge.facts(asked)[:, judges.YES].tolist()
        if found and (chance := max(chances)) >= _TIED:
            when = found[chances.index(chance)]
            if when.first != when.last and _matters(predicate.name, when, today, policy):
                return None
            return Fact(predicate.name, when.usual, round(chance, 3), quote=piece.at(when.place).quote)
    return None


def _matters(name: str, when: When, today: date, policy: Policy) -> bool:
    for use in parts(each for rule in policy.rules for each in (rule.head, *rule.body)):
        if isinstance(use, Assignment | Comparison) and name in names([use]):
            if isinstance(use, Assignment) or use.operator in ("=", "!="):
                return True
            first, last = (holds(use, {name: day, "today": today}) for day in (when.first, when.last))
            if first is None or first != last:
                return True
    return False
