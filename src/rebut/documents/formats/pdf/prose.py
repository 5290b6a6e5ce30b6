"""Join lines into headings, paragraphs and list items, across columns and pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rebut.documents.formats.parts import NEW_PAGE, Heading, Paragraph, Part
from rebut.documents.formats.pdf.page import Line
from rebut.documents.markers import BULLET, MARKER

_ENDED = re.compile(r"""[.!?:;]["”’)⁰¹²³⁴-⁹]*$""")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_KEEPS_HYPHEN = re.compile(r"non|self|half|full|well|cross|third|twenty|thirty|forty|fifty|sixty|e")
_CONTENTS = re.compile(r"(?:\. ?){6,}\s*\d*$")


class Prose:
    """What is usual in one document: the size of its text, its line spacing and its words."""

    def __init__(self, lines: Sequence[Line], size: float) -> None:
        self._size = size
        # A line that starts in mid-sentence shows how far apart the lines of one paragraph are.
        steps = Counter(
            round((line.top - before.top) / line.size, 1)
            for before, line in pairwise(lines)
            if line.text[0].islower() and not MARKER.match(line.text) and line.top > before.top
        )
        self._spacing = 1.1 * steps.most_common(1)[0][0] if steps else 1.35
        self._titles = sorted({round(line.size) for line in lines if line.size > 1.1 * size}, reverse=True)
        unbroken = re.sub(r"(?<!\S)\S*[-‐\u00ad]\n\S*", " ", "\n".join(line.text for line in lines))
        self._words = set(_WORD.findall(unbroken.lower()))
        self._indents: list[tuple[float, str | None]] = []  # of the lists that are open

    def joined(self, lines: Sequence[Line], breaks: Sequence[int] = ()) -> str:
        """The lines as one text. `breaks` counts the pages that start before each."""
        pieces: list[str] = []
        for line, pages in zip(lines, breaks or [0] * len(lines), strict=True):
            if pieces:
                pieces[-1] = self._ending(pieces[-1], line.text)
            pieces.append(NEW_PAGE * pages + line.text)
        return "".join(pieces)

    def _ending(self, line: str, following: str) -> str:
        """A line as it goes on to the next: with a space, its hyphen, or without one that broke a word."""
        if line.endswith("\u00ad"):
            return line[:-1]
        if not re.search(r"\w[-‐]$", line) or re.match(r"(?:and|or|to) ", following):
            return line + " "
        first, second = re.search(r"([^\W\d_]*).$", line[-40:].lower()), re.match(r"[a-z]+", following)
        if not (first and first[1] and second):
            return line
        if first[1] + second[0] in self._words:
            return line[:-1]
        is_compound = f"{first[1]}-{second[0]}" in self._words or _KEEPS_HYPHEN.fullmatch(first[1])
        return line if is_compound or {first[1], second[0]} <= self._words else line[:-1]

    def parts(self, lines: Sequence[Line], breaks: Sequence[int]) -> Iterator[Part]:
        start = 0
        for at in range(1, len(lines) + 1):
            if at == len(lines) or not self._continues(lines, start, at):
                yield self._part(lines[start:at], breaks[start:at])
                start = at

    def _continues(self, lines: Sequence[Line], start: int, at: int) -> bool:
        before, line = lines[at - 1], lines[at]
        ended = _ENDED.search(before.text)
        if abs(line.top - before.top) < 0.3 * line.size:
            return True  # a wide space, as in justified text
        if abs(line.size - before.size) > 0.06 * line.size or _CONTENTS.search(before.text):
            return False
        # A marker starts an item, unless a sentence only happens to wrap before "(a)" or "30.".
        if marker := MARKER.match(line.text):
            hangs = abs(line.left - before.left) < 1 and not MARKER.match(before.text)
            inside = (
                hangs and not ended and not before.bold and not re.search(r"(?:,|\band|\bor)$", before.text)
            )
            if not inside or marker["bullet"] not in (None, "–", "—") or not self._is_full(lines, at):
                return False
        goes_on = line.text[0].islower() and not ended
        if line.top < before.top:  # the next column or page
            return goes_on or (not ended and before.bold == line.bold and self._is_full(lines, at))
        if line.top - before.top > (max(self._spacing, 1.8) if goes_on else self._spacing) * line.size:
            return False
        if goes_on or (line.size > 1.1 * self._size and not marker):
            return True
        indented = at - start > 1 and line.left - before.left > line.size
        titled = before.bold != line.bold and (ended or at - start == 1)
        return not (indented or titled) and self._is_full(lines, at)

    def _is_full(self, lines: Sequence[Line], at: int) -> bool:
        """Whether the line before had no room for this line's first word."""
        before, line = lines[at - 1], lines[at]
        near = lines[max(at - 12, 0) : at + 12]
        column = [
            each for each in near if abs(each.left - before.left) < 6 * line.size and each.size == before.size
        ]
        word = (len(line.text.split()[0]) + 2) * (line.right - line.left) / len(line.text)
        is_prose = len(before.text) > 60 or any(each.text[0].islower() for each in column)
        is_entry = re.match(r"[\w -]{1,30}: ", line.text) and re.match(r"[\w -]{1,30}: ", before.text)
        # Text that was wrapped by counting letters is ragged, so an unfinished sentence gets more slack.
        slack = 0 if _ENDED.search(before.text) else 0.12 * (before.right - before.left)
        room = max(each.right for each in column) - before.right
        return is_prose and not is_entry and room < 1.2 * word + slack

    def _part(self, lines: Sequence[Line], breaks: Sequence[int]) -> Part:
        pages, text, first = NEW_PAGE * breaks[0], self.joined(lines, [0, *breaks[1:]]), lines[0]
        marker = MARKER.match(text)
        if _CONTENTS.search(text):
            return Paragraph(NEW_PAGE * sum(breaks))
        large, bold = first.size > 1.1 * self._size, all(line.bold for line in lines)
        is_title = (
            len(text) < 150 and not text.endswith((".", ":", ";", ",")) and not (marker and marker["bullet"])
        )
        if is_title and (large or bold):
            self._indents = []
            return Heading(
                pages + text, 1 + (self._titles.index(round(first.size)) if large else len(self._titles))
            )
        if not marker:
            self._indents = []
            return Paragraph(pages + text)
        # Numbers that line up on their right start at different places, so like markers need a wider step.
        self._indents = [
            (left, style)
            for left, style in self._indents
            if (1.6 if style == marker.lastgroup != "bullet" else 0.4) * first.size < first.left - left < 100
        ] + [(first.left, marker.lastgroup)]
        label = BULLET if marker["bullet"] else marker[0].strip()
        return Paragraph(pages + text[marker.end() :], label, len(self._indents) - 1)
