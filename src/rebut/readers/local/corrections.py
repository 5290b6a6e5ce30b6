"""Which earlier figure a correction replaces: "48 lb … sorry, 55"."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import number
from rebut.readers.local.replies import only_denies
from rebut.readers.local.wording import as_sentence

_JOINT = re.compile(r"[,;:!?…—–()](?!\d)|\.(?!\d)|\b(?:and|but|so)\b", re.I)
_ADDS = re.compile(r"\b(?:also|too|as well|another|more|extra|plus|forgot)\b", re.I)
_CONTRASTS = re.compile(r"actually|rather|in fact|turns out", re.I)
_OBJECTS = re.compile(r"no, (?:it(?:'s| is| was) )?\W?\d|make it ", re.I)
#: A new reading of the same thing. Not of a price, where a rule may need both.
_UPDATES = re.compile(
    r"\bit(?:'s| is| has)?(?: now)? (?:(?:(?:gone|come|back) )?down|dropped|fallen|risen) to \d", re.I
)
_REJECTED = re.compile(r"\b(?:not|instead of|rather than) $", re.I)
#: Words that say nothing of what a figure measures.
_EMPTY = re.compile(
    r"make|only|just|really|about|around|nearly|exactly|more|like|one|old|ago|late|should|say|said|were|am|had|been"
    r"|weigh\w*|costs?|took|last\w*|measure\w*|came|paid|[msd]|re|ve|ll|its|his|her|their|our|fact"
    r"|now|today|yesterday|week|month|recently|again|gone|come|back|down|dropped|fallen|risen",
    re.I,
)
_WITHDRAWS = re.compile(r"\b(?:scratch that|I was wrong|I meant(?! to\b)|not (?:true|right|correct))\b", re.I)
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}
_PLACED = re.compile(rf"\bthe ({'|'.join(_PLACES)})(?= one\b| is\b| was\b| weighs\b)", re.I)
LOOK_BACK, _NEAR = 1000, 12  # sentences, for a correction that names its subject and for one that does not
_RECENCY = 0.7  # a figure one sentence further back counts as one twice as far from the new one


@dataclass(frozen=True)
class Correction:
    """`old`, in the sentence numbered `sentence`, becomes `words`. `clause` is where that is said."""

    sentence: int
    old: Figure
    words: str
    clause: tuple[int, int]
    is_plain: bool  #: it cannot be a contrast instead, as "They said 3 days; it actually took 10 days" is


def may_correct(text: str, before: str) -> bool:
    """Whether a sentence gives a figure as a correction, and not as one more thing."""
    follows_apology = cue("correction").search(before) and not figures(before)
    announced = cue("correction").search(text) or _OBJECTS.match(text) or _UPDATES.search(text)
    return bool((announced or follows_apology) and figures(text) and not _ADDS.search(text))


def withdraws(text: str) -> bool:
    """Whether a sentence takes back the last thing said without naming it: "Sorry, it wasn't."."""
    if figures(text) or not cue("correction").match(text):
        return False
    return bool(_WITHDRAWS.search(text)) or only_denies(without_apology(text))


def without_last_clause(text: str) -> str:
    kept = re.fullmatch(r"(.*)(?:; |,? (?:and|but) ).*", text)
    return as_sentence(kept[1]) if kept else ""


def corrections(sentences: Sequence[str]) -> Iterator[Correction]:
    """The figures that the last of these sentences replaces, in itself or in those before it."""
    text = sentences[-1]
    marker = cue("correction").search(text)
    # "Sorry" comes before what it corrects, but "actually" may follow it.
    since = marker.start() if marker and any(each.start >= marker.end() for each in figures(text)) else 0
    stated = [each for each in figures(text) if each.start >= since]
    rejected = [each for each in stated if _REJECTED.search(text[: each.start])]
    earlier = [
        (at, each)
        for at in range(len(sentences))
        for each in figures(sentences[at])
        if at < len(sentences) - 1 or each.end <= since
    ]
    for new in (each for each in stated if each not in rejected):
        start, end = _clause(text, new)
        named = any(_PLACED.search(each) for each in sentences[-_NEAR:-1])  # then its words find it
        clause = text[start:end] if named else _PLACED.sub("", text[start:end])
        topic = topic_of(clause)
        fitting = [
            (at, old)
            for at, old in earlier
            if (old.kind == new.kind or (not (old.kind and new.kind) and "date" not in (old.kind, new.kind)))
            and (topic <= topic_of(sentences[at]) if topic else at >= len(sentences) - _NEAR)
        ]
        fitting = fitting if named else _by_place(text[start:end], fitting)
        if fitting:
            at, old = min(fitting, key=lambda pair: _distance(sentences, pair[0], pair[1], new, rejected))
            earlier.remove((at, old))
            after = [each.end for each in rejected if 0 <= each.start - end < 16]
            plain = not new.kind or not marker or not _CONTRASTS.fullmatch(marker.group())
            words = _words(sentences[at], old, text, new)
            yield Correction(at, old, words, (start, max([end, *after])), plain)


def _by_place(clause: str, earlier: list[tuple[int, Figure]]) -> list[tuple[int, Figure]]:
    """Of the figures that one sentence listed, the one that "the second one" means."""
    found, measured = _PLACED.search(clause), [each for each in earlier if each[1].kind] or earlier
    if not found or len(measured) < 2 or measured[0][0] != measured[-1][0]:
        return [] if found and found[1].lower() != "last" else earlier
    return measured[_PLACES[found[1].lower()] :][:1]


def without_apology(text: str) -> str:
    """What is left of a sentence whose correction has been made."""
    clauses = [each for each in re.split(r"[,;…—–]\s|\.{2,}", text) if re.search(r"\w", each)]
    kept = [each.strip() for each in clauses if not cue("correction").search(each) or len(each.split()) > 4]
    kept = [] if [each.strip(" .").lower() for each in kept] == ["no"] else kept
    return as_sentence(", ".join(kept)) if kept else ""


def subject_of(text: str, figure: Figure) -> frozenset[str]:
    """The words that say what a figure of this sentence measures."""
    start, end = _clause(text, figure)
    if text[:start].endswith(("(", ":", "—", "–")):  # "a lamp ($40)"
        start = max([0, *(each.end() for each in _JOINT.finditer(text, 0, start - 1))])
    return topic_of(text[start:end])


def _clause(text: str, figure: Figure) -> tuple[int, int]:
    joints = [each.span() for each in _JOINT.finditer(text)]
    start = max([0, *(end for _, end in joints if end <= figure.start)])
    return start, min([len(text), *(begin for begin, _ in joints if begin >= figure.end)])


@lru_cache(maxsize=4096)
def topic_of(text: str) -> frozenset[str]:
    """The starts of the words that could say what a text's figures measure."""
    for figure in reversed(figures(text)):
        text = f"{text[: figure.start]} {text[figure.end :]}"
    words = re.findall(r"[a-z]+", cue("correction").sub("", text).lower())
    telling = (each for each in words if not cue("common").fullmatch(each) and not _EMPTY.fullmatch(each))
    return frozenset(each.removesuffix("s")[:5] for each in telling)


def _distance(
    sentences: Sequence[str], at: int, old: Figure, new: Figure, rejected: list[Figure]
) -> tuple[float, ...]:
    """The figure meant is the one named, or the one said of the same thing, or the latest and the likest."""
    return (
        all(each.value != old.value for each in rejected),
        -len(subject_of(sentences[-1], new) & subject_of(sentences[at], old)),
        bool(new.kind) and old.kind != new.kind,
        abs(math.log((abs(number(old)) + 1) / (abs(number(new)) + 1))) - _RECENCY * at,
        -old.start,
    )


def _words(was: str, old: Figure, now: str, new: Figure) -> str:
    """A bare number keeps the unit of the one that it replaces."""
    words, before = re.sub(r"^turn\w+ ", "", now[new.start : new.end]), was[old.start : old.end]
    if new.kind or not old.kind:
        return words
    replaced, count = re.subn(r"\d[\d,]*(?:\.\d+)?", lambda _: words, before, count=1)
    return replaced if count else f"{words} {before.split()[-1]}"
