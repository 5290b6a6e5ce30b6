"""Find the numbers, amounts, times and dates in a text, and whether each is a value or a limit."""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise, permutations

from rebut.readers.local.lexicon import cue, lexicon

NO_YEAR = 1904  # stands in where a date names no year; a leap year, so that 29 February exists
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "(?:" + "|".join(f"{name[:3].title()}(?:{name[3:]})?" for name in _MONTHS) + r"|Sept)\b"
_DAY = r"(?P<{}>\d\d?)(?:st|nd|rd|th)?\b"
_DATE = re.compile(
    rf"\b(?:{_DAY.format('day')} (?:of )?(?P<month>{_MONTH})|(?P<month2>{_MONTH}) {_DAY.format('day2')})"
    r"(?:,? (?P<year>[12]\d{3})\b)?|\b(?P<iso>\d{4}-\d\d-\d\d)\b"
)
_SLASHED = re.compile(r"(?<![\d/.])(\d\d?)([/.])(\d\d?)\2([12]\d{3})(?![\d/])")
_CLOCK = re.compile(
    r"(?<![\d.:])(?P<hour>[012]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?<![\d.:£$€])(?P<hour12>1?\d)(?:[:.](?P<minute12>[0-5]\d)| o'clock)"
    r"(?= (?:this|that|in the|yesterday|tomorrow) (?:(?P<morning>morning)|afternoon|evening))"
    r"|(?<![\d.:])(?P<hour24>[012]?\d):(?P<minute24>[0-5]\d)\b|\b(?:noon|midday)\b",
    re.I,
)
_REFERENCE = re.compile(
    r"\b(?:clause|section|rule|paragraph|article|passage|step|part|form|type|no\.|table|grade|band|tier|zone"
    r"|class|level|stage|phase|category)s? ?$|#$",
    re.I,
)
_LABEL = re.compile(
    r"\b(?:Wave|Group|Plan|Room|Floor|Route|Line|Gate|Option|Schedule|Version|Bye?law|Item) $"
)
_AHEAD = re.compile(r" (?:before|ahead|prior|in advance)\b")
_PERIOD = re.compile(
    r"(?: \w+){0,2}?(?:(?: (?:a|an|per|each|every) |/)(hour|day|night|week|month|year|annum)\b"
    r"| (hour|dai|night|week|month|year|annual)ly\b)",
    re.I,
)
_COMPOUNDS = {
    ("hour", "minute"): 60,
    ("minute", "second"): 60,
    ("day", "hour"): 24,
    ("year", "month"): 12,
    ("week", "day"): 7,
    ("foot", "inch"): 12,
    ("stone", "pound"): 14,
    ("pound", "ounce"): 16,
}
_PERIODS = {"night": "day", "dai": "day", "annum": "year", "annual": "year"}


@dataclass(frozen=True)
class Figure:
    """`start` to `end` covers the number, its unit and any words that make it a limit.

    `kind` is the dimension, "" for a bare number. `bound` is "" for a value, else a comparison sign.
    `per` is the period of a rate.
    """

    start: int
    end: int
    value: Fraction | date
    unit: str = ""
    kind: str = ""
    bound: str = ""
    per: str = ""


@cache
def _number_words() -> dict[str, int]:
    ones, tens = (lexicon()["numbers"][part].split() for part in ("ones", "tens"))
    return {word: at for at, word in enumerate(ones)} | {word: 10 * at for at, word in enumerate(tens, 2)}


@cache
def _units() -> list[tuple[str, str, str]]:
    known = [(unit, "money", words) for unit, words in lexicon()["currencies"].items()]
    known += [(unit, "coin", words) for unit, words in lexicon()["coins"].items()]
    return known + [
        (u, kind, words) for kind, units in lexicon()["units"].items() for u, words in units.items()
    ]


@cache
def _amount() -> re.Pattern[str]:
    ones, tens = (lexicon()["numbers"][part].replace(" ", "|") for part in ("ones", "tens"))
    scale, small = "|".join(lexicon()["scales"]), rf"(?:(?:{tens})(?:[- ](?:{ones})\b)?|{ones})\b"
    spelt = rf"(?:{small}|a(?= (?:{scale})\b))(?: (?:{scale})\b(?:(?: and)? {small})?){{0,4}}"
    units = "|".join(words for _, _, words in _units())
    return re.compile(
        rf"(?P<currency>US\$|[$£€¥₹]|\b(?:USD|GBP|EUR) )?(?<![\w.,/])(?<![A-Za-z]-)"
        rf"(?:(?P<minus>(?<![\w%)] )(?<![\w%])[-−]|−|minus |(?<=[a-z] )-)?"
        rf"(?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,5}}(?:\.\d+)?|\d{{1,18}}(?:\.\d{{1,18}})?)(?!\d|st\b|nd\b|rd\b|th\b|,\d)"
        rf"(?: ?(?P<scale>{scale})\b)?|(?P<spelt>{spelt})|(?P<article>(?:half )?an?|a single)(?= ))"
        rf"(?P<half> and a half|½)?"
        rf"(?P<inner> or (?:more|fewer|less)(?= \w))?"
        rf"(?:(?:[- ](?:full|whole|clear|calendar|working|business"
        rf"|consecutive|complete|continuous|more|further))*"
        rf"[- ]?(?P<unit>{units})(?![\w²]|/(?!day|hour|week|month|year)))?(?P<half2> and a half)?",
        re.I,
    )


def _spelt(text: str) -> Fraction:
    total = group = 0
    for word in re.split("[- ]", text.lower()):
        scale = lexicon()["scales"].get(word, 0)
        if scale >= 1000:
            total, group = total + max(group, 1) * scale, 0
        else:
            group = max(group, 1) * scale if scale else group + _number_words().get(word, 0)
    return Fraction(total + group)


def _amounts(text: str) -> Iterator[Figure]:
    for found in _amount().finditer(text):
        named = (found["currency"] or found["unit"] or "").strip()
        unit, kind = next(((u, k) for u, k, words in _units() if re.fullmatch(words, named, re.I)), ("", ""))
        before = text[max(0, found.start() - 12) : found.start()]
        if found["digits"]:
            value = Fraction(found["digits"].replace(",", "")) * (-1 if found["minus"] else 1)
            value *= lexicon()["scales"].get((found["scale"] or "").lower(), 1)
        elif found["spelt"]:
            value = _spelt(found["spelt"])
        elif kind in ("time", "mass", "length", "volume") and unit != "second" and len(named) > 2:
            value = Fraction(1, 2) if found["article"].lower().startswith("half") else Fraction(1)
        else:
            continue
        pronoun = not unit and found.group().lower() == "one" and not found["inner"]
        if not unit and (_REFERENCE.search(before) or (pronoun and _is_pronoun(text, found))):
            continue
        if not unit and _LABEL.search(before):
            continue
        value += Fraction(1, 2) if found["half"] or found["half2"] else 0
        if kind == "coin":
            value, kind = value / 100, "money"
        bound = "" if not found["inner"] else ">=" if "more" in found["inner"] else "<="
        yield Figure(found.start(), found.end(), value, unit, kind, bound)


def _is_pronoun(text: str, found: re.Match[str]) -> bool:
    following = text[found.end() :].lstrip(" ")
    closed = cue("preposition").match(following) or cue("auxiliary").match(following)
    determined = re.search(r"\b(?:no|the|this|that|an?)(?: \w+)? $", text[: found.start()][-30:], re.I)
    return bool(closed or determined or not following[:1].isalpha() or following.startswith("of "))


def _readings(slashed: re.Match[str]) -> set[date]:
    """The days that a date in digits could be: 03/04/2026 is in March or in April."""
    days = set()
    for day, month in permutations((int(slashed[1]), int(slashed[3]))):
        with suppress(ValueError):
            days.add(date(int(slashed[4]), month, day))
    return days


def has_ambiguous_date(text: str) -> bool:
    return any(len(_readings(found)) > 1 for found in _SLASHED.finditer(text))


def months(text: str) -> dict[Figure, date]:
    """Each month that is named with its year but no day, as its first day, and with its last."""
    found = {}
    for each in re.finditer(rf"(?<=\b[Ii]n )({_MONTH}),? ([12]\d{{3}})\b", text):
        year, month = int(each[2]), [name[:3] for name in _MONTHS].index(each[1][:3].lower()) + 1
        first = Figure(*each.span(), date(year, month, 1), kind="date")
        found[first] = date(year, month, monthrange(year, month)[1])
    return found


def _moments(text: str) -> Iterator[Figure]:
    for found in _DATE.finditer(text):
        try:
            if found["iso"]:
                day = date.fromisoformat(found["iso"])
            else:
                month = [name[:3] for name in _MONTHS].index((found["month"] or found["month2"])[:3].lower())
                day = date(int(found["year"] or NO_YEAR), month + 1, int(found["day"] or found["day2"]))
        except ValueError:
            continue
        yield Figure(*found.span(), day, kind="date")
    for found in _SLASHED.finditer(text):
        if len(days := _readings(found)) == 1:
            yield Figure(*found.span(), days.pop(), kind="date")
    for found in _CLOCK.finditer(text):
        hour = int(found["hour24"] or found["hour"] or found["hour12"] or 12)
        hour = hour % 12 + 12 * (not found["morning"]) if found["hour12"] and hour <= 12 else hour
        hour = hour % 12 + 12 * (found["half"].lower() == "p") if found["half"] else hour
        minute = Fraction(int(found["minute"] or found["minute24"] or found["minute12"] or 0), 60)
        yield Figure(*found.span(), hour + minute, kind="clock")


@cache
def _bound_patterns() -> list[tuple[str, str, re.Pattern[str]]]:
    filler = r"(?: (?:the|a|an|age|of|total|about|just|aged|only))*"
    before = [
        ("before", sign, re.compile(rf"(?:\b(?P<no>no|not) )?(?<![a-z])(?:{words}){filler} ?$", re.I))
        for sign, words in lexicon()["bounds"]["before"].items()
    ]
    after = [
        (
            "after",
            sign,
            re.compile(rf"(?:'|'s| old| of age| of \w+|(?: [a-z]+){{1,2}}?)?? ?(?:{words})(?!\w)", re.I),
        )
        for sign, words in lexicon()["bounds"]["after"].items()
    ]
    return after + before


def _bounded(text: str, figure: Figure, floor: int, ceiling: int) -> Figure:
    """Add the words around a figure that make it a limit or a rate, looking only between its neighbours."""
    if period := _PERIOD.match(text, figure.end):
        name = (period[1] or period[2]).lower()
        figure = replace(figure, per=_PERIODS.get(name, name))
    if figure.bound:
        return figure
    floor = max(floor, figure.start - 60)
    for side, sign, pattern in _bound_patterns():
        found = pattern.match(text, figure.end, ceiling) if side == "after" else None
        # In "5 kg and under 30 cm" the words belong to the next figure.
        if found and (ceiling == len(text) or text[found.end() : ceiling].strip() not in ("", "to")):
            adjoins = len(found.group().split()) <= 2 or re.match(r"\S* (?:old|of age)", found.group())
            return replace(figure, bound=sign, end=found.end() if adjoins else figure.end)
        if side == "before" and (found := pattern.search(text, floor, figure.start)):
            if found.group().lower().startswith("after") and figure.kind == "time":
                sign = ">="
            if re.search("later|earlier|sooner", found.group(), re.I) and _AHEAD.match(text, figure.end):
                sign = {"<": ">", ">": "<"}[sign]  # later than an hour before is less than an hour before
            return replace(figure, bound=OPPOSITE[sign] if found["no"] else sign, start=found.start())
    if figure.kind in ("date", "clock") and (
        found := re.search(r"\b(by|from) $", text[floor : figure.start], re.I)
    ):
        return replace(figure, bound="<=" if found[1].lower() == "by" else ">=", start=floor + found.start())
    return figure


def _ranged(text: str, figures: list[Figure]) -> list[Figure]:
    """Make "18 to 65" and "between 2 and 5 kg" two inclusive limits in one unit."""
    for at in range(len(figures) - 1):
        low, high = figures[at], figures[at + 1]
        joint, lead = (
            text[low.end : high.start].strip(),
            re.search(r"\b(between|from) (?:(?:the )?ages?(?: of)? )?$", text[: low.start][-21:], re.I),
        )
        joined = joint in ("to", "-", "–", "through") or (
            joint == "and" and lead and lead[1].lower() == "between"
        )
        if joined and not high.bound and low.kind in ("", high.kind) + (low.kind,) * (not high.kind):
            unit, kind = (low.unit, low.kind) if low.kind else (high.unit, high.kind)
            start = low.start - len(lead.group()) if lead else low.start
            figures[at] = replace(
                low, start=start, unit=unit, kind=kind, bound=low.bound or ">=", per=high.per
            )
            figures[at + 1] = replace(high, unit=high.unit or unit, kind=kind, bound="<=")
    return figures


def _compounded(text: str, found: list[Figure]) -> list[Figure]:
    """Make "3 hours 15 minutes" and "5 ft 4 inches" one figure each, in the smaller unit."""
    joined: list[Figure] = []
    for each in found:
        last = joined[-1] if joined else each
        factor = _COMPOUNDS.get((last.unit, each.unit))
        adjoins = text[last.end : each.start] in (" ", " and ")
        if factor and adjoins and isinstance(last.value, Fraction) and isinstance(each.value, Fraction):
            joined[-1] = replace(each, start=last.start, value=last.value * factor + each.value)
        else:
            joined.append(each)
    return joined


@lru_cache(maxsize=4096)
def figures(text: str) -> tuple[Figure, ...]:
    moments = list(_moments(text))
    taken = {place for moment in moments for place in range(moment.start, moment.end)}
    taken |= {place for slashed in _SLASHED.finditer(text) for place in range(*slashed.span())}
    found = moments + [each for each in _amounts(text) if taken.isdisjoint(range(each.start, each.end))]
    found.sort(key=lambda figure: figure.start)
    periods = {
        later
        for earlier, later in pairwise(found)
        if re.match(r"an? ", text[later.start :][:3])
        and (_PERIOD.fullmatch(text, earlier.end, later.end) or text[earlier.end : later.start] == " ")
    }
    periods |= {each for each in found if re.search(r"\b(?:once|twice|times) $", text[: each.start][-7:])}
    found = _compounded(text, [each for each in found if each not in periods])
    edges = [0, *(edge for each in found for edge in (each.start, each.end)), len(text)]
    bounded: list[Figure] = []
    for at, each in enumerate(found):
        bounded.append(_bounded(text, each, bounded[-1].end if bounded else 0, edges[2 * at + 3]))
    return tuple(_ranged(text, bounded))
