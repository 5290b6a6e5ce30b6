"""The parts that every format is reduced to, and the Markdown that they are written as."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rebut.documents.blocks import MAX_NESTING
from rebut.documents.document import Document
from rebut.documents.grids import has_header
from rebut.documents.markdown.shown import literal
from rebut.documents.markdown.traced import GAP
from rebut.documents.markers import BULLET, MARKER, is_marker

NEW_PAGE = "\f"  #: stands in a part's text where a page starts
LINE_BREAK = "\u2028"
_BREAK = re.compile(rf"{LINE_BREAK}(?![a-z]+\b(?![.)]\s))")
_MARKUP = re.compile(r"[#>|]|```|~~~")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True)
class Paragraph:
    """With a `marker` it is a list item, and `level` counts the lists around its own."""

    text: str
    marker: str = ""
    level: int = 0


@dataclass(frozen=True)
class Table:
    """A merged cell stands in each place that it covers. `headed`: the file marks a header row."""

    rows: Sequence[Sequence[str]]
    headed: bool = False


Part = Heading | Paragraph | Table


def paragraphs(text: str, marker: str = "", level: int = 0) -> list[Paragraph]:
    """A line break that the author typed ends a paragraph, unless the sentence goes on after it."""
    text = re.sub(rf"{LINE_BREAK}\s*", LINE_BREAK, text)
    lines = [line for each in _BREAK.split(text) if (line := " ".join(each.split()))]
    return [Paragraph(line, "" if at else marker, level) for at, line in enumerate(lines)]


def as_document(name: str, parts: Iterable[Part]) -> Document:
    first, *pages = ("\n\n".join(block for part in parts for block in _blocks(part)) + "\n").split(NEW_PAGE)
    starts, at = [], len(first)
    for page in pages:
        starts.append(at)
        at += len(page)
    return Document(name, first + "".join(pages), tuple(starts))


def _line(text: str) -> str:
    return re.sub(r"[^\S\f]+", " ", text).strip(" ")


def _marker(marker: str, text: str) -> str:
    """The marker in a form that the outline knows; failing that, a bullet before it."""
    forms = (marker, f"{marker}.", f"({marker.strip('().')})", f"({marker.strip('().').lower()})")
    return next((form for form in forms if MARKER.match(f"{form} {text}")), f"{BULLET} {marker}")


def _blocks(part: Part) -> Iterator[str]:
    if isinstance(part, Table):
        yield from _table(part)
        return
    line = _line(part.text)
    text = line.lstrip(NEW_PAGE + " ")
    pages = NEW_PAGE * (line.count(NEW_PAGE) - text.count(NEW_PAGE))
    text = literal(text)
    if _MARKUP.match(text):
        text = GAP + text  # or "> 30 kg" would be a block quote of "30 kg"
    if not text:
        yield from filter(None, [pages])
    elif isinstance(part, Heading):
        yield f"{pages}{'#' * min(part.level, 6)} {text}"
    else:
        marker = part.marker and _marker(part.marker, text) + " "
        yield pages + "  " * min(part.level, MAX_NESTING // 2) + marker + text


def _table(table: Table) -> Iterator[str]:
    width = max(map(len, table.rows), default=0)
    rows = [[_line(cell) for cell in row] + [""] * (width - len(row)) for row in table.rows]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    rows = [list(row) for row in zip(*columns, strict=True) if any(row)]
    while rows and len(set(rows[0])) == 1:  # a title across the table, or a box round some text
        yield from _blocks(Paragraph(rows.pop(0)[0]))
    if len(rows) > 1 and (table.headed or has_header(rows)):
        lines = ["| " + " | ".join(literal(cell).replace("|", "\\|") for cell in row) + " |" for row in rows]
        yield "\n".join([lines[0], "|" + " --- |" * len(columns), *lines[1:]])
        return
    for row in rows:
        first, *rest = dict.fromkeys(filter(None, row))
        if rest and is_marker(first):
            yield from _blocks(Paragraph(" ".join(rest), first))
        else:
            yield from _blocks(Paragraph(f"{first.rstrip(':')}: {', '.join(rest)}" if rest else first))
