"""Text that is rewritten step by step, and still knows where each character came from."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

#: Stands where something was taken out. It is invisible, and keeps an emptied line from changing its role.
GAP = "\u2060"
#: Code and escaped characters, which show as they are typed.
_LITERAL = (
    r"(?P<literal>^[ \t>]*(?P<fence>```|~~~)[^`\n]*\n(?s:.*?)^[ \t>]*(?P=fence)[`~]*"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^`\n]|\n(?!\n)){1,500}(?P=ticks)|\\[^\w\s])"
)


@dataclass(frozen=True)
class Traced:
    """`places[i]` is where `text[i]` stood in the source."""

    text: str
    places: Sequence[int]

    @staticmethod
    def added(text: str, place: int) -> Traced:
        return Traced(text, [place] * len(text))

    @staticmethod
    def joined(pieces: Iterable[Traced]) -> Traced:
        texts, places = [], array("I")
        for piece in pieces:
            texts.append(piece.text)
            places.extend(piece.places)
        return Traced("".join(texts), places)

    def cut(self, start: int, end: int | None = None) -> Traced:
        return Traced(self.text[start:end], self.places[start:end])

    def strip(self) -> Traced:
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def on_one_line(self) -> Traced:
        return Traced(self.text.replace("\n", " "), self.places).strip()

    def rewritten(self, pattern: re.Pattern[str], replace: Replace) -> Traced:
        pieces, at = [], 0
        for found in pattern.finditer(self.text):
            if found.lastgroup == "literal" or (replacement := replace(found)) is None:
                continue
            pieces.append(self.cut(at, found.start()))
            for each in replacement:
                place = self.places[found.start()]
                pieces.append(Traced.added(each, place) if isinstance(each, str) else self.cut(*each))
            at = found.end()
        return Traced.joined([*pieces, self.cut(at)]) if pieces else self


#: Gives new text and spans of the old to put in the place of a match, or None to leave it.
Replace = Callable[[re.Match[str]], Sequence[str | tuple[int, int]] | None]


def outside_code(*patterns: str) -> re.Pattern[str]:
    """Finds any of the patterns. `Traced.rewritten` then leaves those in code alone."""
    return re.compile("|".join([_LITERAL, *patterns]), re.M)


def between(opening: str, closing: str) -> str:
    """A pattern that stops at a second opening, so that many unclosed ones do not take long."""
    return rf"{opening}(?:(?!{opening})(?s:.))*?{closing}"
