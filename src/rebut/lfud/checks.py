"""The automatic checks, which a sentence passes before anybody is asked to read it."""

from __future__ import annotations

import re

from rebut.lfud.items import FEWEST_WORDS, words_of
from rebut.lfud.kinds import Kind, name_of
from rebut.lfud.sets import Parts

_MOST_WORDS = 120
_ENDS = re.compile(r"[.?!…。][\"'”’)\]]*$")
_DOUBLED = re.compile(r"\b(a|an|the|and|of|to)\s+\1\b")
_MARKUP = re.compile(r"```|\*\*|</?\w+>|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffd]")


def faults(sentence: str, proposition: str | None, parts: Parts | None = None) -> list[str]:
    words = words_of(sentence)
    spelt = f" {' '.join(words)} "
    failed = {
        "it is too short to be an argument": len(words) < FEWEST_WORDS,
        f"it has more than {_MOST_WORDS} words": len(words) > _MOST_WORDS,
        "it only repeats the proposition": words == words_of(proposition or ""),
        "it has no closing punctuation": not _ENDS.search(sentence.strip()),
        "a bracket or quotation mark is left open": _unbalanced(sentence),
        "a word is doubled": bool(_DOUBLED.search(sentence)),
        "it holds markup or control characters": bool(_MARKUP.search(sentence)),
        "it names a fallacy": any(f" {name} " in spelt for name in ("fallacy", *map(name_of, Kind))),
    }
    if parts:
        halves = {
            "premise": (parts.premise, parts.other_premise),
            "conclusion": (parts.conclusion, parts.other_conclusion),
        }
        for name, (own, other) in halves.items():
            failed[f"a {name} has no words"] = not (words_of(own) and words_of(other))
            failed[f"the other {name} is the same as its own"] = words_of(own) == words_of(other)
    return [fault for fault, found in failed.items() if found]


def _unbalanced(text: str) -> bool:
    quoted = sum(map(text.count, '"“”')) % 2 == 1 and not re.search(r'\d"', text)  # which may be inches
    return quoted or any(text.count(left) > text.count(right) for left, right in ("()", "[]"))
