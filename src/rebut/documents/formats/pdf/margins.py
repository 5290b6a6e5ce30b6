"""Take running headers, footers and page numbers off the pages."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rebut.documents.formats.parts import is_small_print
from rebut.documents.formats.pdf.page import Line, Page

_BAND = 0.14  # of the page's height, at its top and bottom
_SENTENCE = re.compile(r"^[*†‡⁰¹²³⁴-⁹]|[.:;]$")
_PAGE_NUMBER = re.compile(
    r"^\W*(?:\d{1,4}|[ivx]{1,5}|\d+ ?(?:/|of) ?\d+)\W*$|\bpage \d+(?: of \d+)?\W*$", re.I
)


def bodies(pages: Sequence[Page], body_size: float) -> tuple[list[Page], list[str]]:
    """The pages without their margins, and once each the sentences of their footers, which may be rules."""
    edges = [list(_edges(page)) for page in pages]
    seen: dict[object, set[int]] = defaultdict(set)
    for page, lines in zip(pages, edges, strict=True):
        for key in (key for line in lines for key in _keys(line, page.number)):
            seen[key].add(page.number)
    enough = 2 if len(pages) < 6 else 3

    def is_margin(line: Line, page: Page) -> bool:
        if any(len(seen[key]) >= enough for key in _keys(line, page.number)):
            return True
        # Without repetition to go by, a sentence stays: it may be a footnote that holds an exception.
        outside = min(line.top, page.height - line.bottom) < 50 and line.size < 0.95 * body_size
        is_label = not _SENTENCE.search(line.text)
        return is_label and (outside or bool(_PAGE_NUMBER.search(line.text))) and not _leads(line, page)

    kept, footers = [], []
    for page, edge in zip(pages, edges, strict=True):
        # What shares a line with a page number, such as the chapter's name, goes with it.
        levels = [line.top for line in edge if is_margin(line, page)]
        dropped = {line for line in edge if any(abs(line.top - top) < 2 for top in levels)}
        dropped |= {line for line in page.lines if line.decoration and _in_band(line, page) and not line.cell}
        kept.append(replace(page, lines=tuple(line for line in page.lines if line not in dropped)))
        footers += _sentences([line for line in page.lines if line in dropped and line.top > page.height / 2])
    return kept, list(filter(is_small_print, dict.fromkeys(footers)))


def _sentences(lines: Sequence[Line]) -> list[str]:
    sentences: list[str] = []
    for line in lines:
        if sentences and line.text[0].islower():
            sentences[-1] += f" {line.text}"
        else:
            sentences.append(line.text)
    return sentences


def _leads(number: Line, page: Page) -> bool:
    """Whether a sentence starts just after it, as after the number of a note."""
    beside = (line for line in page.lines if line.is_level_with(number) and line.left > number.right)
    return any(
        line.left - number.right < 2 * line.size and (line.text.endswith(".") or len(line.text) > 60)
        for line in beside
    )


def _in_band(line: Line, page: Page) -> bool:
    return line.bottom < _BAND * page.height or line.top > (1 - _BAND) * page.height


def _edges(page: Page) -> Iterator[Line]:
    """The top and bottom few lines, as far as a gap that sets them off from the rest."""
    downward = sorted(page.lines, key=lambda line: line.top)
    for lines in (downward, downward[::-1]):
        edge = 0
        for at, line in enumerate(lines[:8], 1):
            if not _in_band(line, page) or line.cell:
                break
            if at == len(lines) or abs(lines[at].top - line.top) > 1.8 * line.size:
                edge = at
        yield from lines[:edge]


def _keys(line: Line, page: int) -> Iterator[object]:
    """What stays the same from page to page: the place and the text, or the text around a page's number."""
    place = round(line.top / 4)
    yield place, line.text
    for number in re.finditer(r"\d{1,4}", line.text) if not line.text.endswith(".") else ():
        yield place, line.text[: number.start()], int(number[0]) - page, line.text[number.end() :]
