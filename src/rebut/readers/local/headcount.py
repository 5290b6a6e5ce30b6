"""How many items a case says there are, and which of them it takes back."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.readers.local.corrections import topic_of
from rebut.readers.local.evidence import Evidence, is_question
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import number

_SAME_THING = 0.4
_MOST = 100  # items that one count may stand for
_COUNTED = re.compile(r"(?: (?!and|or|is|was)[a-z-]+)?? (of (?:us|them)|people|children|[a-z]{2,}[^\Wsu]s)\b")
_PLACES = {"another": 2, "the other": 2, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_PLACED = re.compile(rf"\b({'|'.join(_PLACES)})\b(?: (?!is\b|I\b)([a-z]+))?", re.I)
_COMPANION = re.compile(
    rf"\b(?:my|our)(?: [\w-]+)?? (children|(?:{cue('person').pattern}|mum|mom|dad|baby|parent)s?)\b", re.I
)
_TAKEN_BACK = re.compile(
    r"\b(?:remove|delete|scrap|skip|forget(?: about)?(?= the| my)|(?:take|leave) (?:out|off)"
    r"|(?:tak|leav)(?:e|ing)(?=(?: \S+){1,4} (?:out|off|behind|at home)\b)"
    r"|(?:no longer|not|\w+n't)(?: be)? (?:com(?:e|ing)|bring\w*|taking|send\w*|buy\w*|want|need|make it))\b",
    re.I,
)
_SOME_ITEM = re.compile(rf"\b(?:one|it|s?he|first|last|{'|'.join(_PLACES)})\b", re.I)


def how_many(figure: Figure) -> int:
    count = number(figure)
    return int(count) if count.denominator == 1 and 0 < count <= _MOST else 1


def counted(evidence: Evidence, meaning: str, judge: Judges) -> int:
    """The most items that the case says there are: "three bags", "the other one", "with my son"."""
    counts = [
        (how_many(each), noun[1])
        for said in evidence.said
        for each in figures(said.text)
        if not each.kind and not each.bound and (noun := _COUNTED.match(said.text, each.end))
    ]
    counts += [(_PLACES[place.lower()], noun or "one") for place, noun in _PLACED.findall(evidence.text)]
    words = [each for each in re.findall(r"[a-z]{3,}", meaning) if not cue("common").fullmatch(each)]
    if cue("age").search(meaning):
        words += ["adults", "children", "people", "tickets"]
        counts.append((_party(evidence.text), "of us"))
    return max(
        (
            count
            for count, noun in counts
            if re.match(r"one$|of ", noun)
            or (judge.embed(words) @ judge.embed([noun])[0]).max(initial=0) > _SAME_THING
        ),
        default=0,
    )


def _party(text: str) -> int:
    """The fewest people that a case can be naming. "Our kids" may be the son and daughter named later."""
    named = {each.lower() for each in _COMPANION.findall(text)}
    groups = {each for each in named if each.endswith(("s", "children"))}
    speaker = re.search(r"\b(?:I'm|I am|me|myself)\b(?: aged| an?)?\W+\d", text)
    return max(len(named - groups), 2 * len(groups)) + bool(speaker)


def taken_back(text: str, items: Sequence[tuple[bool, frozenset[str]]]) -> list[int] | None:
    """Which items a sentence removes; None if it does not say which.

    Each item is whether the sentence gives its value, and the words that named it.
    """
    if len(items) < 2 or is_question(text) or not _TAKEN_BACK.search(text):
        return []
    words = topic_of(_TAKEN_BACK.sub("", text))
    fits = [(given, len(words & named)) for given, named in items]
    meant = [at for at, fit in enumerate(fits) if fit == max(fits)]
    if len(meant) == 1:
        return meant
    return None if len(meant) < len(items) or _SOME_ITEM.search(text) else []
