"""The terms of a sum as one sentence words them: a price, an extra, a discount, a cap, free units."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise

from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK
from rebut.readers.local.lexicon import cue, lexicon
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import number, quantity
from rebut.readers.local.numbers.rates import Rate, noun_phrase, periods, rates, singular

_JOINT = re.compile(r"[,;] (?=\S)(?!plus\b)|,? (?=(?:and|plus|but|with|then|while|less|minus)\b)|(?= \+)")
_FRACTION = re.compile(
    r"\b(?P<part>half|(?:a|one)[ -](?:third|quarter|fifth|tenth))"
    r"(?:(?P<off> off\b)|(?: of)?(?: the| that)?(?: \w+)?[ -](?:price|fee|fare|rate|cost|rent|charge)\b)"
    r"|\b(?P<halved>halved)\b|\b(?:doubled|(?:double|twice) (?:the|that)\b)",
    re.I,
)
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_EARNINGS = re.compile(r"(?:'s?| of) (?:\w+ )?(pay|salary|wages?|rent|fees?|interest)\b")
_WHOLE = re.compile(
    r" (?:of|on) ((?:the|your|its|their|that|any|each) [a-z' -]+?)(?=$|[,.;]| (?:on|for|in|up|after|if|as)\b)"
)
FLAT = re.compile(
    r"\b(?:booking|admin\w*|service|handling|processing|set-?up|call-?out|standing|fixed|flat|base|one-off)"
    r" (?:fee|charge)\b",
    re.I,
)
_SUMMED = ("mass", "volume", "time")  # besides money: a dose by weight, leave for each month worked


class Part(StrEnum):
    """What a term does. A policy's name for it ends in this word."""

    PRICE = "price"
    EXTRA = "extra"
    EXCESS = "deduction"
    DISCOUNT = "discount"  #: a percentage off
    SURCHARGE = "surcharge"  #: a percentage on top
    CAP = "cap"
    FLOOR = "floor"


@dataclass(frozen=True)
class Term:
    """`words` are the figure's own, and `before` and `after` are the rest of its clause."""

    part: Part
    value: Quantity
    before: str
    words: str
    after: str
    rates: tuple[Rate, ...] = ()
    whole: str = ""  #: for a share or a multiple, the sum of the case that it is taken of

    @property
    def clause(self) -> str:
        return f"{self.before}{self.words}{self.after}"

    @property
    def blanked(self) -> str:
        text = re.sub(r"^\W*(?:(?:and|but|plus|with|then|while) )?", "", f"{self.before}{BLANK}{self.after}")
        return f"{text[:1].upper()}{text[1:].rstrip(' .,;:')}."


@dataclass(frozen=True)
class Stretch:
    """The first `count` of something, which are `free`, or the only ones charged, or `covered` by a price."""

    count: Fraction
    rate: Rate | None  #: None for "beyond the fifth", which is of whatever its clause counts
    free: bool = False
    covered: bool = False


def _scaled(text: str) -> Iterator[tuple[Figure, Part]]:
    """Changes of price that are worded with no figure, each as a percentage."""
    for found in _FRACTION.finditer(text):
        part = Fraction(100, _PARTS[re.split("[ -]", (found["part"] or "half").lower())[-1]])
        lower = found["part"] or found["halved"]
        value = Fraction(100) if not lower else part if found["off"] else 100 - part
        yield Figure(*found.span(), value, "percent", "share"), Part.DISCOUNT if lower else Part.SURCHARGE


def _part(figure: Figure, before: str, words: str, after: str) -> Part | None:
    """None for a figure that is a threshold."""
    near = " ".join([*before.split()[-6:], words, *after.split()[: 4 if figure.per else 2]])
    if cue("cap").search(f"{before[-45:]}{words}") or re.match(r" (?:cap|ceiling|maximum)\b", after):
        return Part.CAP
    if cue("floor").search(near):
        return Part.FLOOR
    if figure.kind == "money" and cue("deduction").search(near):
        return Part.EXCESS
    if figure.bound:
        return None
    if re.search(
        r"\b(?:discount|reduc|rebate)|\d\S*(?: (?:an?|per) \w+)? (?:off|less)\b|\bsaves?\b", near, re.I
    ):
        return Part.DISCOUNT if figure.kind == "share" else Part.EXCESS
    if cue("addition").search(before) or cue("addition").search(" ".join(after.split()[:2])):
        return Part.SURCHARGE if figure.kind == "share" else Part.EXTRA
    added = re.search(r"\b(?:is|are|be) added\b|\bon top\b", after) or before.strip() == "+"
    return (Part.SURCHARGE if figure.kind == "share" else Part.EXTRA) if added else Part.PRICE


def _is_summed(figure: Figure, text: str) -> bool:
    if figure.kind in ("money", "share") or (figure.kind == "time" and _EARNINGS.match(text, figure.end)):
        return True
    if figure.kind not in _SUMMED:
        return False
    if figure.bound:
        return figure.kind != "time" and bool(cue("cap").search(text[: figure.end][-40:]))
    after = text[figure.end :]
    counted = re.match(r"\S*(?: [a-z]+){0,3}? for (?:each|every) ", after)
    return bool(counted) or any(each.unit.kind == "mass" for each in rates("", after[:12]))


def terms(text: str) -> list[Term]:
    marked: list[tuple[Figure, Part | None]] = [
        (each, None) for each in figures(text) if _is_summed(each, text)
    ]
    found = sorted([*marked, *_scaled(text)], key=lambda pair: pair[0].start)
    cuts = [0]
    for (earlier, _), (later, _) in pairwise(found):
        joints = list(_JOINT.finditer(text, earlier.end, max(earlier.end, later.start + 1)))
        cuts.append(joints[-1].start() if joints else max(earlier.end, later.start))
    results = []
    for (figure, part), start, end in zip(found, cuts, [*cuts[1:], len(text)], strict=False):
        before, words, after = (
            text[start : figure.start],
            text[figure.start : figure.end],
            text[figure.end : end],
        )
        if part := part or _part(figure, before, words, after):
            lead = re.match(r"[^\d$£€¥₹]*(?=[\d$£€¥₹])", words) if figure.bound else None
            before, words = (before + lead.group(), words[lead.end() :]) if lead else (before, words)
            value, whole = quantity(figure), ""
            if earnings := _EARNINGS.match(after):
                period = next(
                    (word for word, unit in lexicon()["periodic"].items() if unit == figure.unit), ""
                )
                value, whole = Quantity(number(figure)), f"the {period} {earnings[1]}"
            elif figure.kind == "share" and part is Part.PRICE:
                whole = named[1] if (named := _WHOLE.match(after)) else "the sum that it is a percentage of"
            counted = rates(before, after) if part not in (Part.DISCOUNT, Part.SURCHARGE) else ()
            own = {each.key for each in periods(whole)}
            counted = tuple(each for each in counted if each.key not in own or each.detail or each.manner)
            results.append(Term(part, value, before, words, after, counted, whole))
    return results


def _counted(text: str) -> tuple[Fraction, Rate | None] | None:
    """The number that opens a text, and what it is a number of."""
    ordinals = lexicon()["numbers"]["ordinals"].split()
    if ordinal := re.match(rf"({'|'.join(ordinals)})\b|(\d+)(?:st|nd|rd|th)\b", text):
        count, end = Fraction(ordinal[2] or ordinals.index(ordinal[1]) + 1), ordinal.end()
    elif (found := figures(text)) and found[0].start == 0 and found[0].kind not in ("money", "date", "clock"):
        count, end = number(found[0]), found[0].end
        if found[0].kind:
            return count, Rate(
                singular(re.sub(r"^.*[\d ]", "", text[:end]) if found[0].kind == "time" else found[0].unit)
            )
    elif one := re.match(r"one\b", text):
        count, end = Fraction(1), one.end()
    else:
        return None
    words = noun_phrase(text[end:])
    return count, Rate(singular(words[-1])) if words else None


def stretches(clause: str) -> Iterator[Stretch]:
    """What a clause says of the first so many units."""
    waives = bool(cue("waiver").search(clause) or cue("uncounted").search(clause))
    for found in re.finditer(r"\b(?:(after|beyond|for) )?(?:the |your )?first (?=\S)", clause, re.I):
        rest = clause[found.end() :]
        if counted := _counted(rest) or _counted(f"1 {rest}"):
            free = waives or (found[1] or "").lower() in ("after", "beyond")
            yield Stretch(*counted, free=free, covered=not free and not cue("necessary").search(clause))
    for found in re.finditer(r"\b(?:covers?|includ(?:es?|ing)|for(?= up to)) (?:up to )?", clause, re.I):
        if (counted := _counted(clause[found.end() :])) and counted[1]:
            yield Stretch(*counted, covered=True)
    for found in re.finditer(
        r"\b(?:beyond|after|over|above|past|in excess of) (?:the )?(?!first|the )", clause
    ):
        counted, lead = _counted(clause[found.end() :]), clause[: found.start()]
        each = re.search(r"\b(?:each|every|per)(?: [a-z]+){1,4} $", lead, re.I)
        if counted and ((each and not re.search(r"\baged? $", lead)) or cue("uncounted").search(clause)):
            named = [] if each else noun_phrase(lead)
            yield Stretch(
                counted[0], counted[1] or (Rate(singular(named[-1])) if named else None), bool(each)
            )
    most = r"\b(?:maximum|limit) of |\b(?:never|not|\w+n't) (?:be )?(?:charged?|pay|paid)(?: for)? more than "
    for found in re.finditer(most, clause):
        if (counted := _counted(clause[found.end() :])) and counted[1]:
            yield Stretch(*counted)
