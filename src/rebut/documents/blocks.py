"""The blocks of plain text or Markdown: headings, paragraphs, list items and table rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from markdown_it import MarkdownIt

from rebut.documents.document import Document
from rebut.documents.passage import Passage
from rebut.errors import InputError

MAX_NESTING = 20
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
MARKER = re.compile(
    r"(?P<bullet>[-*+•◦▪‣·–—])\s+"
    r"|\(?(?P<letter>[a-z]|[ivx]{2,4})\)\s+|(?P<dotted>[a-z]|[ivx]{2,4})\.\s+"
    r"|\((?P<capital>[A-Z]|\d{1,2})\)\s+"
    r"|(?P<number>\d{1,3}(?:\.\d{1,3})*)[.)]\s+|(?P<decimal>\d{1,3}(?:\.\d{1,3})+)\s+(?=[A-Z][a-z ])"
)
_LEAD = re.compile(r"[ \t>\ufeff]*")
_CELL = re.compile(r"(?:\\\||[^|\r\n])+")


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    HEADER_ROW = auto()
    ROW = auto()


@dataclass(frozen=True)
class Block:
    """`marker` is an item's number or letter. An item lies under the nearest one with a lower `depth`."""

    kind: Kind
    passage: Passage
    depth: tuple[int, int] = (0, 0)
    marker: str = ""
    cells: tuple[Passage, ...] = ()


def _row(text: str, kind: Kind, line: tuple[int, int]) -> Block:
    start = line[0] + len(text[slice(*line)]) - len(text[slice(*line)].lstrip(" \t>"))
    end = line[0] + len(text[slice(*line)].rstrip())
    cells: list[Passage] = []
    at = start + (text[start] == "|")
    while at < end:
        found = _CELL.match(text, at, end)
        cells.append(Passage.of(text, [found.span()] if found else []))
        at = (found.end() if found else at) + 1
    return Block(kind, Passage.of(text, [line]), cells=tuple(cells))


def _wrapped(line: str, following: str, width: int) -> bool:
    """Whether a line break is only hard wrapping, rather than the end of a terse entry."""
    if not following[:1].isupper():
        return True
    full = width >= 50 and len(line) + len(following.split()[0]) >= width - 8
    return full and not re.match(r"[\w -]{1,30}: ", following)


def _prose(text: str, lines: list[tuple[int, int]]) -> Iterator[Block]:
    """Part a Markdown paragraph further, at the markers of plain-text lists such as "(a)" and "4.2"."""
    width = max((len(text[start:end].rstrip()) for start, end in lines), default=0)
    groups: list[tuple[Kind, tuple[int, int], str, list[tuple[int, int]]]] = []
    previous = ""
    for start, end in lines:
        raw = text[start:end].rstrip()
        indent = len(_LEAD.findall(raw)[0])
        if marker := MARKER.match(raw, indent):
            style = marker.lastgroup or ""
            label = "" if style == "bullet" else marker[style]
            roman = bool(re.fullmatch("[ivx]+", label)) and not (groups and groups[-1][2] in ("h", "u", "w"))
            rank = label.count(".") if style in ("number", "decimal") else 7 if not label else 5 + roman
            groups.append((Kind.ITEM, (indent // 2, rank), label, [(start + marker.end(), end)]))
        elif groups and _wrapped(previous, raw[indent:], width):
            groups[-1][3].append((start + indent, end))
        else:
            groups.append((Kind.PARAGRAPH, (0, 0), "", [(start + indent, end)]))
        previous = raw
    for kind, depth, label, spans in groups:
        yield Block(kind, Passage.of(text, spans), depth, label)


def _heading(text: str, lines: list[tuple[int, int]]) -> Block:
    passage = Passage.of(text, lines)
    lead = re.findall(r"^[#> ]*", passage.text)[0]
    passage = passage.cut(len(lead), len(passage.text.rstrip("# ")))
    marker = MARKER.match(passage.text)
    label = (marker["number"] or marker["decimal"] or "") if marker else ""
    return Block(Kind.HEADING, passage.cut(marker.end()) if marker and label else passage, marker=label)


def _blocks(document: Document) -> Iterator[Block]:
    text = document.text
    starts = [line.start() for line in _LINE.finditer(text)]
    lines = list(pairwise([*starts, len(text)]))
    # Indented text, HTML and link definitions are prose here: Markdown would hide them, and a rule with them.
    parser = MarkdownIt("commonmark", {"maxNesting": 4 * MAX_NESTING}).enable("table")
    parser.disable(["code", "html_block", "reference", "inline"])
    for before, token in pairwise([None, *parser.parse(text)]):
        if token is None or token.map is None:
            continue
        own = lines[slice(*token.map)]
        if token.level > 2 * MAX_NESTING + 1:
            place = f"{document.name}, line {token.map[0] + 1}"
            raise InputError(f"{place}: nested deeper than the limit of {MAX_NESTING} levels")
        if token.type == "tr_open":
            yield _row(text, Kind.HEADER_ROW if before and before.type == "thead_open" else Kind.ROW, own[0])
        elif token.type == "heading_open" and (token.markup.startswith("#") or len(own) == 2):
            yield _heading(text, own[:1])
        elif token.type in ("paragraph_open", "heading_open", "fence"):
            yield from _prose(text, [line for line in own if text[slice(*line)].strip("`~=- \t\r\n")])


def blocks(document: Document) -> list[Block]:
    return [block for block in _blocks(document) if re.search(r"\w", block.passage.text)]
