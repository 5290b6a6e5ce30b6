"""Telling text that is not English, which the local models would misread with confidence."""

from __future__ import annotations

from functools import cache
from typing import Any

from rebut.errors import InputError
from rebut.language.words import WORD, function_words

_LAST_LATIN_LETTER = 0x24F
_ENGLISH_SHARE = 0.15  # of function words. Those as short as "in" are in other languages too
_FEWEST_WORDS = 3  # shorter text cannot be told from a name or a label
_LEAD = 20.0  # by which another language must beat English, in log likelihood
_SAMPLE = 2000


def is_foreign(text: str) -> bool:
    letters = [letter for letter in text[:_SAMPLE] if letter.isalpha()]
    if 3 * sum(ord(letter) > _LAST_LATIN_LETTER for letter in letters) > len(letters):
        return True
    words = [word for word in WORD.findall(text[:_SAMPLE].lower()) if word.isalpha() and len(word) > 1]
    common = sum(len(word) > 2 and word in function_words() for word in words)
    if len(words) < _FEWEST_WORDS or common >= _ENGLISH_SHARE * len(words):
        return False
    likelihoods = dict(_identifier().rank(" ".join(words)))
    return bool(max(likelihoods.values()) - likelihoods["en"] > _LEAD)


def refusal(what: str, text: str) -> InputError:
    return InputError(
        f"{what} is not in English ({text[:40]!r}), and the local reader reads only English. "
        "Use --llm MODEL (llm= in Python) to read it with an LLM"
    )


@cache
def _identifier() -> Any:
    import py3langid  # its model takes most of a second to load, so plain English does without it

    return py3langid
