"""How many times a case makes a rate due: its nights, its miles, its people."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction

from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers import derived
from rebut.readers.local.numbers.aspects import alternatives, is_a_wait, speaks_of_lateness
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import in_unit_of, number
from rebut.readers.local.numbers.rates import Rate, noun_phrase, plural, singular

_AN_AGE = re.compile(r"[- ]old\b| of age\b| ago\b")
_GROUP = re.compile(r"\b(?:party|family|group|crew|team|table|household) (?:of|for) $", re.I)
_THING = r"(?:an?|\d+|one|two|three|four|five|six|seven|eight|nine|ten)(?: (?!(?:an?|for|of)\b)[a-z-]+){1,3}"
_LIST = re.compile(rf"\b{_THING}(?:, {_THING}){{0,20}},? (?:and|plus) {_THING}")
_OWN = r"\b(?:my|our|his|her|their|an?) (?:[\w-]+ )??(?P<who>{})\b(?!')"
_REPEATED = re.compile(r"\b(?:each way|there and back|(?:return|round)[- ](?:trip|journey)|twice)\b", re.I)
_DENIED = re.compile(r"(?:\bnot|n't|\bnever)(?: \w+){0,3} $", re.I)
_FAR = 40  # a span in a unit this many times the rate's is about something else


@dataclass(frozen=True)
class Count:
    value: Fraction
    place: int  #: where the case says it
    is_sum: bool = False  #: the case gives it in parts


def things(text: str) -> Iterator[tuple[Count, str]]:
    """Each number of things, with its noun in the singular: "four dining chairs" is 4 of "chair"."""
    for each in figures(text):
        if each.kind or each.bound:
            continue
        count, rest = Count(number(each), each.start), text[each.end :]
        words = noun_phrase(re.sub(r"^ of (?:the|my|our|your) ", " ", rest)) if rest[:1] == " " else []
        if re.match(r" of (?:us|you)\b", rest) or _GROUP.search(text[: each.start]):
            yield count, "person"
        elif words and (singular(words[-1]) != words[-1] or each.value == 1):
            yield count, singular(words[-1])
        elif re.search(r"\bthere (?:are|were|will be) $", text[: each.start], re.I) or rest.startswith(
            " of them"
        ):
            yield count, ""


def _added(text: str, counts: list[Count]) -> list[Count]:
    """Make one count of several that one sentence joins with "and"."""
    if len(counts) < 2:
        return counts
    between = text[counts[0].place : counts[-1].place]
    joined = re.search(r"\b(?:and|plus|then|with)\b", between) and not re.search(r"[.!?;:] ", between)
    if joined and not re.search(r"\b(?:of (?:which|them|those)|including|or)\b", between):
        return [Count(sum((each.value for each in counts), Fraction(0)), counts[0].place, is_sum=True)]
    return counts


def _people(text: str, class_name: str) -> list[Count]:
    """Those of a class who are counted ("two adults") or named one by one ("my wife and I")."""
    counted = [(count, noun) for count, noun in things(text) if cue(class_name).fullmatch(noun)]
    if wholes := [count for count, noun in counted if noun == "person"]:
        return wholes
    named = {
        found["who"].lower(): found.start()
        for found in re.finditer(_OWN.format(cue(class_name).pattern), text, re.I)
    }
    found = [count for count, _ in counted] + [Count(Fraction(1), place) for place in named.values()]
    if class_name == "person" and found and not any(not cue("child").fullmatch(noun) for _, noun in counted):
        found += [Count(Fraction(1), found[0].place)] if re.search(r"\b(?:I|me|myself)\b", text) else []
    return [Count(sum((each.value for each in found), Fraction(0)), found[0].place)] if found else []


def _clause(text: str, figure: Figure) -> str:
    joint = r"[.,;!?] | (?:and|but) "
    return re.split(joint, text[: figure.end])[-1] + re.split(joint, text[figure.end :])[0]


def _measured(text: str, rate: Rate, today: date | None) -> list[Count]:
    unit = rate.unit
    found = [
        each
        for each in figures(text)
        if each.kind == unit.kind and not each.per and not _AN_AGE.match(text, each.end)
        if not each.bound or re.match(r"(?:after|over the|in the)", text[each.start :], re.I)
        if unit.kind != "time" or in_unit_of(Figure(0, 0, Fraction(1), each.unit, each.kind), unit) < _FAR
    ]
    if speaks_of_lateness(rate.detail):  # a loan of 21 days is not 21 days overdue
        found = [each for each in found if speaks_of_lateness(_clause(text, each))]
    elif "notice" not in rate.detail:
        found = [each for each in found if not is_a_wait(text, each)]
    if rate.manner == "extra":
        found = [
            each for each in found if cue("beyond").search(text[max(0, each.start - 12) : each.end + 12])
        ]
    found = [each for each in found if each.unit == unit.unit] or found
    counts = [Count(in_unit_of(each, unit), each.start) for each in found]
    if not counts and rate.manner != "extra":
        exact = (
            each for each in derived.asides(text, unit, today) if not each.days and " ago" not in each.words
        )
        counts = [Count(in_unit_of(figures(each.words)[0], unit), each.place - 1) for each in exact]
    return _added(text, counts)


def _items(text: str) -> list[Count]:
    found = [count for count, _ in things(text)]
    ones = {each.place for each in found if each.value == 1 and len(found) > 1}
    # In "one booking for four chairs", the one is not an item.
    found = [
        each
        for each in found
        if each.place not in ones or not re.match(r"\w+ \w+ (?:for|of)", text[each.place :])
    ]
    for listed in _LIST.finditer(text):
        singles = re.finditer(r"\ban? ", listed.group(), re.I)
        if not found or any(listed.start() <= each.place < listed.end() for each in found):
            found += [Count(Fraction(1), listed.start() + each.start()) for each in singles]
    return _added(text, sorted(found, key=lambda each: each.place))


def counts(text: str, rate: Rate, today: date | None = None) -> list[Count]:
    """The numbers that a text could be giving for a rate. Those that add up are given as one."""
    found = _added(text, [count for count, noun in things(text) if noun == rate.noun])
    if rate.unit.kind:
        found = found or _measured(text, rate, today)
    elif cue("child").fullmatch(rate.noun):
        found = _people(text, "child")
    elif rate.noun in ("person", "guest") or (rate.key == "person" and not found):
        found = _people(text, "person")
    elif not found and not rate.is_period:
        loose = [count for count, noun in things(text) if noun in ("", "time")]
        loose += [Count(Fraction(2), each.start()) for each in re.finditer(r"\btwice\b", text)]
        found = _items(text) if rate.noun == "item" and not is_vague(text, rate) else loose
    found = list({each.value: each for each in reversed(found)}.values())[::-1]
    whole = {"complete": math.floor, "started": math.ceil}.get(rate.manner, Fraction)
    return [replace(each, value=Fraction(whole(each.value / rate.size))) for each in found]


def is_doubtful(text: str, count: Count) -> bool:
    """Whether a count is one of two guesses, is denied, or is for only one leg of a journey."""
    figure = next((each for each in figures(text) if each.start == count.place), None)
    if figure is None:
        return False
    repeated = figure.kind and _REPEATED.search(text) and not cue("total").search(text)
    return bool(repeated or alternatives(text, figure) or _DENIED.search(text[: figure.start]))


def is_vague(text: str, rate: Rate) -> bool:
    """Whether a text speaks of several of something, without saying how many."""
    if rate.noun == "item":
        return bool(cue("several").search(text)) and not any(noun == "" for _, noun in things(text))
    several = rate.key == "person" and re.search(r"\b(?:we|our|us|family|friends|group)\b", text, re.I)
    return bool(several or re.search(rf"\b{re.escape(plural(rate.noun))}\b", text, re.I))
