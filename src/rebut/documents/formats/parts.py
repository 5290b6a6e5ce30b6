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
from rebut.documents.markdown.withdrawn import CROSSED_OUT
from rebut.documents.markers import BULLET, MARKER, NOTE_MARK, is_marker
from rebut.documents.symbols import UNREADABLE
from rebut.errors import InputError

NEW_PAGE = "\f"  #: stands in a part's text where a page starts
PICTURE = "\ufffc"  #: stands for a small picture whose meaning is not known
LINE_BREAK = "\u2028"
ONLY_A_PICTURE = "a picture stands in the place of the text, and its words cannot be read; type them in"
_BREAK = re.compile(rf"{LINE_BREAK}(?![a-z]+\b(?![.)]\s))")
_MARKUP = re.compile(r"[#>|]|```|~~~")

_SITE_TALK = re.compile(
    r"©|\(c\)|copyright|rights reserved|registered (?:in|office|charity|trade)|trademark|cookie|powered by"
    r"|(?:available|licensed) under|newsletter|confidential|javascript|\bpage \d",
    re.I,
)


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


def on_one_line(parts: Iterable[Part]) -> str:
    """Parts that stand in a cell or a footnote. A table among them is given row by row."""
    texts = (
        "; ".join(_entry(row) for row in part.rows if any(row)) if isinstance(part, Table) else part.text
        for part in parts
    )
    return " ".join(filter(None, texts))


def is_small_print(text: str) -> bool:
    """Whether a line of a footer may be a rule: a footnote, or a sentence that is not about the site."""
    is_sentence = text.endswith(".") and len(text.split()) > 3 and not _SITE_TALK.search(text)
    return is_sentence or bool(NOTE_MARK.match(text))


def has_only_titles(parts: Sequence[Part]) -> bool:
    """Whether there is no table, list or sentence, and no more loose text than a title has."""
    if any(isinstance(part, Table) or (isinstance(part, Paragraph) and part.marker) for part in parts):
        return False
    text = " ".join(part.text for part in parts if isinstance(part, Paragraph))
    return len(text) < 60 and not re.search(r"[.!?](?:\s|$)", text)


def as_document(name: str, parts: Iterable[Part]) -> Document:
    parts = list(parts)
    for table in (part for part in parts if isinstance(part, Table)):
        _check_legible(name, table)
    first, *pages = ("\n\n".join(block for part in parts for block in _blocks(part)) + "\n").split(NEW_PAGE)
    starts, at = [], len(first)
    for page in pages:
        starts.append(at)
        at += len(page)
    return Document(name, first + "".join(pages), tuple(starts))


def _check_legible(name: str, table: Table) -> None:
    """Under a column's name, a sign that cannot be read may be a tick or a cross."""
    for row in table.rows[1:]:
        for column, cell in zip(table.rows[0], row, strict=False):
            if re.fullmatch(f"[{PICTURE}{UNREADABLE}\ue000-\uf8ff ]+", cell) and re.search(r"\w", column):
                label = next((_line(each).strip() for each in row if re.search(r"\w", each)), "")
                raise InputError(
                    f"{name}: a table's cell, in the row {label!r} under {column.strip()!r}, is a picture or "
                    "a sign that cannot be read; type it as words, such as Yes or No"
                )


def _entry(row: Sequence[str]) -> str:
    first, *rest = dict.fromkeys(filter(None, row))
    return f"{first.rstrip(':')}: {', '.join(rest)}" if rest else first


def _line(text: str) -> str:
    return re.sub(r"[^\S\f]+", " ", CROSSED_OUT.sub("", text).replace(PICTURE, "")).strip(" ")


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
            yield from _blocks(Paragraph(_entry(row)))
