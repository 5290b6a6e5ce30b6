"""A stretch of text as a reader sees it, with each character's place in the original."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rebut.documents.markdown.inline import unmarked

_PLAIN = str.maketrans("‘’“”‐‑", "''\"\"--")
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
        """The given stretches of `original`, without Markdown's inline marks."""
        joined = Passage.plain(original, spans)
        return Passage.plain(unmarked(joined.text), [(0, len(joined.text))]).within(joined.places)

    @staticmethod
    def plain(original: str, spans: Iterable[tuple[int, int]]) -> Passage:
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
        return Passage("".join(letters), tuple(places)).strip()

    def within(self, places: Sequence[int]) -> Passage:
        """This passage of a derived text, placed in the original that `places` traces that text to."""
        return Passage(self.text, tuple(places[at] for at in self.places))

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
