"""The blocks of plain text or Markdown: headings, paragraphs, list items and table rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from markdown_it import MarkdownIt

from rebut.documents.document import Document
from rebut.documents.footnotes import Footnotes
from rebut.documents.markdown.inline import unmarked
from rebut.documents.markdown.traced import GAP, Traced
from rebut.documents.markers import MARKER
from rebut.documents.passage import Passage
from rebut.errors import InputError

MAX_NESTING = 20
_LINE = re.compile(r".+")
_LEAD = re.compile(r"[ \t>\ufeff]*")
_CELL = re.compile(r"(?:\\\||[^|\n])+")
_LANGUAGE = re.compile(r"""\s*[\w{}.+#-]*(?:\s+\w+=(?:"[^"]*"|\S+))*\s*""")
_RULE = re.compile(r"[`~=^\- \t>]*")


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


def _row(text: str, kind: Kind) -> Block:
    end = len(text.rstrip())
    start = len(text) - len(text.lstrip(" \t>"))
    letters, cells = list(text), []
    at = start + text.startswith("|", start)
    while at < end:
        found = _CELL.match(text, at, end)
        own = unmarked(f"|{found[0]}")[1:] if found else ""  # the bar says that a picture is not alone
        letters[at : at + len(own)] = own
        cells.append(Passage.plain(own, [(0, len(own))]).within(range(at, end)))
        at += len(own) + 1
    return Block(kind, Passage.plain("".join(letters), [(start, end)]), cells=tuple(cells))


def _wrapped(line: str, following: str, width: int) -> bool:
    """Whether a line break is only hard wrapping, rather than the end of a terse entry."""
    if re.match(r"[⁰¹²³⁴-⁹†‡]|\\\*|\[\d+\] [A-Z]", following):
        return False  # a footnote
    if not following[:1].isupper():
        return True
    full = width >= 50 and len(line) + len(following.split()[0]) >= width - 8
    return full and not re.match(r"[\w -]{1,30}: ", following)


def _marker(line: str, seen: str) -> tuple[str, str, int] | None:
    """The style, label and end of a line's marker. A number counts even in bold, as in "**4.2** Fees"."""
    places = [at for at, letter in enumerate(seen[:80]) if letter != GAP]
    found = MARKER.match("".join(seen[at] for at in places))
    if found is None or (found["bullet"] and line[0] != found["bullet"]):
        return None
    style = found.lastgroup or ""
    return style, "" if style == "bullet" else found[style], places[found.end() - 1] + 1


def _prose(text: str) -> Iterator[Block]:
    """Part a Markdown paragraph further, at the markers of plain-text lists such as "(a)" and "4.2"."""
    seen = unmarked(text)
    lines = [line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0])]
    width = max((len(line[0].rstrip()) for line in lines), default=0)
    groups: list[tuple[Kind, tuple[int, int], str, list[tuple[int, int]]]] = []
    previous = ""
    for line in lines:
        raw = line[0].rstrip()
        indent = len(_LEAD.findall(raw)[0])
        start, end = line.start() + indent, line.end()
        if marker := _marker(raw[indent:], seen[start : line.start() + len(raw)]):
            style, label, length = marker
            roman = bool(re.fullmatch("[ivx]+", label)) and not (groups and groups[-1][2] in ("h", "u", "w"))
            rank = label.count(".") if style in ("number", "decimal") else 7 if not label else 5 + roman
            groups.append((Kind.ITEM, (indent // 2, rank), label, [(start + length, end)]))
        elif groups and _wrapped(previous, raw[indent:].lstrip(GAP + " "), width):
            groups[-1][3].append((start, end))
        else:
            groups.append((Kind.PARAGRAPH, (0, 0), "", [(start, end)]))
        previous = raw
    for kind, depth, label, spans in groups:
        yield Block(kind, Passage.plain(seen, spans), depth, label)


def _heading(text: str) -> Block:
    lead = re.findall(r"^[#> \t]*", text)[0]
    passage = Passage.of(text, [(len(lead), len(text.rstrip("# \t\n" + GAP)))])
    marker = MARKER.match(passage.text)
    label = (marker["number"] or marker["decimal"] or "") if marker else ""
    return Block(Kind.HEADING, passage.cut(marker.end()) if marker and label else passage, marker=label)


def _placed(block: Block, source: Traced) -> Block:
    cells = tuple(cell.within(source.places) for cell in block.cells)
    return replace(block, passage=block.passage.within(source.places), cells=cells)


def _blocks(document: Document) -> Iterator[Block]:
    shown = document.shown
    starts = [0, *(each.end() for each in re.finditer("\n", shown.text)), len(shown.text)]
    # Indented text is prose here, and what was HTML or a link's definition has been rewritten already.
    parser = MarkdownIt("commonmark", {"maxNesting": 4 * MAX_NESTING}).enable("table")
    parser.disable(["code", "html_block", "reference", "inline"])
    for before, token in pairwise([None, *parser.parse(shown.text)]):
        if token is None or token.map is None:
            continue
        first, last = token.map
        if token.level > 2 * MAX_NESTING + 1:
            line = len(re.findall(r"\r\n?|\n", document.text[: shown.places[starts[first]]])) + 1
            raise InputError(
                f"{document.name}, line {line}: nested deeper than the limit of {MAX_NESTING} levels"
            )
        if token.type == "tr_open":
            own = shown.cut(starts[first], starts[first + 1])
            kind = Kind.HEADER_ROW if before and before.type == "thead_open" else Kind.ROW
            yield _placed(_row(own.text, kind), own)
        elif token.type == "heading_open" and (token.markup.startswith("#") or last - first == 2):
            own = shown.cut(starts[first], starts[first + 1])
            yield _placed(_heading(own.text), own)
        elif token.type in ("paragraph_open", "heading_open", "fence"):
            names_language = token.type == "fence" and last - first > 1 and _LANGUAGE.fullmatch(token.info)
            own = shown.cut(starts[first + bool(names_language)], starts[last])
            yield from (_placed(block, own) for block in _prose(own.text))


def _with_notes(found: Sequence[Block]) -> Iterator[Block]:
    """Each footnote follows the sentence that it is marked in, as an exception in the text would."""
    plain = [block.kind is Kind.PARAGRAPH for block in found]
    numbers = [block.marker if block.kind is Kind.ITEM else "" for block in found]
    notes = Footnotes([block.passage for block in found], plain, numbers)
    waiting: list[Block] = []  # a note may not come between a table's rows, or a list and its stem
    for at, block in enumerate(found):
        if notes.is_note(at):
            continue
        if block.kind not in (Kind.ITEM, Kind.ROW) and not (block.cells and not found[at - 1].cells):
            yield from dict.fromkeys(waiting)
            waiting = []
        leads = at + 1 < len(found) and found[at + 1].kind in (Kind.ITEM, Kind.HEADER_ROW)
        if block.cells or block.kind is Kind.HEADING or (leads and block.passage.text.endswith(":")):
            waiting += [Block(Kind.PARAGRAPH, note) for note in notes.of(at)]
            yield block
            continue
        under = (block.depth[0], block.depth[1] + 10) if block.kind is Kind.ITEM else block.depth
        for passage, is_note in notes.woven(at):
            yield Block(block.kind, passage, under) if is_note else replace(block, passage=passage)
    yield from dict.fromkeys(waiting)


def blocks(document: Document) -> list[Block]:
    """What a reader sees of the document, in the order that they would read it."""
    return list(_with_notes([block for block in _blocks(document) if re.search(r"\w", block.passage.text)]))
