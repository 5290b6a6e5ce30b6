"""Which earlier figure a correction replaces: "48 lb … sorry, 55"."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rebut.readers.local.figures import Figure, figures
from rebut.readers.local.lexicon import cue
from rebut.readers.local.quantities import number
from rebut.readers.local.wording import as_sentence

_JOINT = re.compile(r"[,;:!?…—–()](?!\d)|\.(?!\d)|\b(?:and|but|so)\b", re.I)
_ADDS = re.compile(r"\b(?:also|too|as well|another|more|extra|plus|forgot)\b", re.I)
_CONTRASTS = re.compile(r"actually|rather|in fact|turns out", re.I)
_REJECTED = re.compile(r"\b(?:not|instead of|rather than) $", re.I)
#: Words that say nothing of what a figure measures.
_EMPTY = re.compile(
    r"only|just|really|about|around|nearly|exactly|more|like|one|old|ago|late|should|say|said|were|am|had|been"
    r"|weigh\w*|costs?|took|last\w*|measure\w*|came|paid|[msd]|re|ve|ll|its|his|her|their|our|fact",
    re.I,
)
LOOK_BACK = 12  # sentences


@dataclass(frozen=True)
class Correction:
    """`old`, in the sentence numbered `sentence`, becomes `words`. `clause` is where that is said."""

    sentence: int
    old: Figure
    words: str
    clause: tuple[int, int]
    is_plain: bool  #: it cannot be a contrast instead, as "They said 3 days; it actually took 10 days" is


def corrections(sentences: Sequence[str]) -> Iterator[Correction]:
    """What the last of these sentences corrects, in itself or in those before it."""
    text = sentences[-1]
    marker = cue("correction").search(text)
    announced = len(sentences) > 1 and cue("correction").search(sentences[-2]) and not figures(sentences[-2])
    if not (marker or announced) or _ADDS.search(text):
        return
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
        topic = _topic(text[start:end])
        fitting = [
            (at, old)
            for at, old in earlier
            if (old.kind == new.kind or (not (old.kind and new.kind) and "date" not in (old.kind, new.kind)))
            and topic <= _topic(sentences[at])
        ]
        if fitting:
            at, old = min(fitting, key=lambda pair: _distance(sentences, *pair, new, rejected))
            earlier.remove((at, old))
            after = [each.end for each in rejected if 0 <= each.start - end < 16]
            plain = not new.kind or not marker or not _CONTRASTS.fullmatch(marker.group())
            words = _words(sentences[at], old, text, new)
            yield Correction(at, old, words, (start, max([end, *after])), plain)


def without_apology(text: str) -> str:
    """What is left of a sentence whose correction has been made."""
    clauses = [each for each in re.split(r"[,;…—–]\s|\.{2,}", text) if re.search(r"\w", each)]
    kept = [each.strip() for each in clauses if not cue("correction").search(each) or len(each.split()) > 4]
    return as_sentence(", ".join(kept)) if kept else ""


def _clause(text: str, figure: Figure) -> tuple[int, int]:
    joints = [each.span() for each in _JOINT.finditer(text)]
    start = max([0, *(end for _, end in joints if end <= figure.start)])
    return start, min([len(text), *(begin for begin, _ in joints if begin >= figure.end)])


def _topic(text: str) -> set[str]:
    for figure in reversed(figures(text)):
        text = f"{text[: figure.start]} {text[figure.end :]}"
    words = re.findall(r"[a-z]+", cue("correction").sub("", text).lower())
    telling = (each for each in words if not cue("common").fullmatch(each) and not _EMPTY.fullmatch(each))
    return {each.removesuffix("s")[:5] for each in telling}


def _distance(
    sentences: Sequence[str], at: int, old: Figure, new: Figure, rejected: list[Figure]
) -> tuple[float, ...]:
    """The figure meant is the one named, or the one said of the same thing, or the latest and the likest."""
    was, now = sentences[at][slice(*_clause(sentences[at], old))], sentences[-1]
    now = now[slice(*_clause(now, new))]
    return (
        all(each.value != old.value for each in rejected),
        -len(_topic(now) & _topic(was)),
        bool(new.kind) and old.kind != new.kind,
        round(abs(math.log((abs(number(old)) + 1) / (abs(number(new)) + 1))) / 2),
        now.lower().split()[:1] != was.lower().split()[:1],
        -at,
        -old.start,
    )


def _words(was: str, old: Figure, now: str, new: Figure) -> str:
    """A bare number keeps the unit of the one that it replaces."""
    words, before = now[new.start : new.end], was[old.start : old.end]
    if new.kind or not old.kind:
        return words
    replaced, count = re.subn(r"\d[\d,]*(?:\.\d+)?", lambda _: words, before, count=1)
    return replaced if count else f"{words} {before.split()[-1]}"
