"""What a figure measures, where a word beside it says so: "2 m high", "an hour late", "aged 9"."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike
from rebut.readers.local.numbers.rates import singular

_SIDES = {
    "long": "long(?:er)?|length",
    "high": "high(?:er)?|tall(?:er)?|height",
    "wide": "wider?|width",
    "deep": "deep(?:er)?|depth",
}
_LATE = re.compile(r" (?:late|overdue|behind (?:time|schedule))\b")
_LATENESS = re.compile(
    r"\b(?:late\w*|delay\w*|(?:over)?due|after|past|behind|arrears|unpaid|outstanding|wait\w*|arriv\w+)\b",
    re.I,
)
_OLD = re.compile(r"[- ]old\b| of age\b")
_CLASS = re.compile(r"This is a case of (?:an? )?(?P<noun>[a-z]+) (?:aged )?___(?: old)?\.")
_OR = re.compile(r",? or (?:maybe |perhaps |possibly )?|, (?:maybe|perhaps|possibly) ")
_AHEAD = re.compile(r"(?:'s?)? (?:in advance|ahead|before\w*|prior|notice|from now|away|ago)\b")
_BEHIND = re.compile(r"\b(?:late\w*|delay\w*|(?:over)?due|past|behind|arrears|after|over|beyond)\b", re.I)


def alternatives(case: str, figure: Figure) -> list[Figure]:
    """The other figure of "3 or 4 hours", with the unit that they share."""
    found = []
    for one, other in pairwise(figures(case)):
        joined = _OR.fullmatch(case, one.end, other.start) and not (one.bound or other.bound)
        if joined and figure.start in (one.start, other.start):
            found.append(other if figure.start == one.start else one)
    filled = (each if each.kind else replace(each, unit=figure.unit, kind=figure.kind) for each in found)
    return [each for each in filled if alike(each, figure)]


def is_a_wait(case: str, figure: Figure) -> bool:
    """Whether a span of time says how far off something is, and not how long it lasts."""
    starts = re.search(r"\b(?:arriv|start|leav|begin|depart|com|go|fly)\w* in $", case[: figure.start])
    return figure.kind == "time" and bool(starts or _AHEAD.match(case, figure.end))


def speaks_of_lateness(text: str) -> bool:
    return bool(_BEHIND.search(text))


def side(text: str) -> str:
    """The one side of a thing that a text names, as an adjective."""
    named = [name for name, words in _SIDES.items() if re.search(rf"\b(?:{words})\b", text, re.I)]
    return named[0] if len(named) == 1 else ""


def _side_of(case: str, figure: Figure) -> str:
    after = re.match(r"[- ](?:in )?\w+", case[figure.end :])
    before = re.search(r"\b(?:length|height|width|depth) (?:is|of) $", case[: figure.start], re.I)
    return side(after.group() if after else "") or side(before.group() if before else "")


def _is_personal(meaning: str, limit: Figure) -> bool:
    """Whether an age could be a person's. That of a thing is how long ago it was made or bought."""
    personal = cue("person").search(meaning) or cue("everybody").search(meaning)
    return not limit.kind or bool(personal or re.search(r"\b(?:aged?|you|s?he|they)\b", meaning, re.I))


def measures_another(case: str, figure: Figure, meaning: str, limit: Figure) -> bool:
    """Whether a case's own words give a figure to something that `meaning` is not about."""
    if figure.kind == "length":
        return len({side(meaning), _side_of(case, figure)} - {""}) == 2
    if figure.kind != "time":
        return False
    if cue("age").search(meaning):
        return case[figure.end :].startswith(" ago") and _is_personal(meaning, limit)
    if _OLD.match(case, figure.end):
        return limit.kind == "time" and limit.unit != "year"
    rivals = sum(each.kind == "time" for each in figures(case)) > 1
    return rivals and bool(_LATE.match(case, figure.end)) and not _LATENESS.search(meaning)


def _is_a_person(word: str) -> bool:
    return bool(cue("person").fullmatch(singular(word)) or cue("everybody").fullmatch(word))


def is_the_age_asked(case: str, figure: Figure, meaning: str) -> bool:
    """Whether a class of people by age ("visitors aged ___") meets a case with only its speaker in it."""
    named = _CLASS.fullmatch(meaning)
    own = re.search(r"\bI(?:'m| am) (?:an? )?$", case[: figure.start])
    alone = not any(map(_is_a_person, re.findall(r"[a-z]+", case.lower())))
    counts = not figure.kind and re.match(r" (?!and\b|but\b)[a-z]", case[figure.end :])
    return bool(named and _is_a_person(named["noun"]) and own and alone and not counts) and (
        not figure.kind or bool(_OLD.match(case, figure.end))
    )
