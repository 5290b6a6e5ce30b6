"""A stretch of text as a reader sees it, with each character's place in the original."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_PLAIN = str.maketrans("‘’“”‐‑", "''\"\"--")
_LINK = re.compile(r"(!?\[)[^][\n]{1,300}(\]\([^()\s]{0,2000}\))")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)(?=[^\s*_])[^*_`]{1,500}?(?<=\S)(\1)(?![\w*])")
_STOP = re.compile(r"""[.!?。！？]+["')⁰¹²³⁴-⁹]*(?= )|[。！？](?=.)|(?<=[a-z]{3})[.!?](?=[A-Z][a-z]* )""")
_BROKEN = re.compile(r"(?<=\w[-‐])[ \t]*[\r\n]+[ \t>]*(?!(?:and|or|to)\s)(?=\w)")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(])(?:(?i:mr|mrs|ms|dr|prof|st|vs|e\.g|i\.e|cf|approx|incl|fig|sec|para|art)|[A-Z](?:\.[A-Z])+)\.$"
)
_BEFORE_NUMBER = re.compile(r"\b(?:No|Nos|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|[Mm]in|[Mm]ax)\.$")


@dataclass(frozen=True)
class Passage:
    """Text without markup, invisible characters or runs of space. `places[i]` is where `text[i]` stood."""

    text: str
    places: tuple[int, ...]

    @staticmethod
    def of(original: str, spans: Iterable[tuple[int, int]]) -> Passage:
        """Join the given stretches of `original` with spaces, except where a line breaks after a hyphen."""
        letters: list[str] = []
        places: list[int] = []
        for start, end in spans:
            for place, letter in enumerate(original[start:end].translate(_PLAIN) + " ", start):
                if letter.isspace():
                    if not letters or letters[-1] == " " or _BROKEN.match(original, places[-1] + 1):
                        continue
                    letter = " "
                elif unicodedata.category(letter) in ("Cf", "Cc", "Cs"):
                    continue
                letters.append(letter)
                places.append(place)
        return Passage("".join(letters), tuple(places))._unmarked().strip()

    def _unmarked(self) -> Passage:
        marks = (found for pattern in (_LINK, _EMPHASIS) for found in pattern.finditer(self.text))
        hidden = {at for found in marks for group in (1, 2) for at in range(*found.span(group))}
        kept = [at for at in range(len(self.text)) if at not in hidden]
        return Passage("".join(self.text[at] for at in kept), tuple(self.places[at] for at in kept))

    @property
    def span(self) -> tuple[int, int]:
        return self.places[0], self.places[-1] + 1

    def cut(self, start: int, end: int | None = None) -> Passage:
        return Passage(self.text[start:end], self.places[start:end])

    def strip(self) -> Passage:
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def sentences(self) -> Iterator[Passage]:
        start = 0
        for stop in _STOP.finditer(self.text):
            before = self.text[max(start, stop.end() - 12) : stop.end()]
            following = self.text[stop.end() : stop.end() + 2].lstrip()
            continues = following.islower() and re.search(r"\b(?:etc|\w\.\w|\w{1,2})\.$|[\"')]$", before)
            if continues or _ABBREVIATION.search(before):
                continue
            if following.isdigit() and _BEFORE_NUMBER.search(before):
                continue
            yield self.cut(start, stop.end()).strip()
            start = stop.end()
        if self.text[start:].strip():
            yield self.cut(start).strip()
