"""Tell text that is not English, which the local models would misread with confidence."""

from __future__ import annotations

import re

from rebut.readers.local.lexicon import cue

_LAST_LATIN_LETTER = 0x24F


def is_foreign(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    if 3 * sum(ord(letter) > _LAST_LATIN_LETTER for letter in letters) > len(letters):
        return True
    # Names are capitalised, and "Los Angeles" is no sign of Spanish.
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[\w,] )[A-Z]\w*", "", text))
    english = sum(
        bool(cue("common").fullmatch(word)) and word.lower() not in ("a", "no", "in") for word in words
    )
    foreign = sum(bool(cue("foreign").fullmatch(word)) for word in words)
    accented = sum(bool(re.search("[À-ɏ]", word)) for word in words) / 2  # English borrows "café"
    return foreign + accented > english + 1 or (not english and 3 * (foreign + accented) >= len(words) > 0)
