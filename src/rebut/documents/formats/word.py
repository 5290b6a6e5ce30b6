"""A Word file as headings, paragraphs, lists and tables, with its tracked changes accepted."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from rebut.documents.document import Document
from rebut.documents.files import check_archive
from rebut.documents.formats.numbering import Element, Numbering, W, setting
from rebut.documents.formats.parts import (
    LINE_BREAK,
    Heading,
    Part,
    Table,
    as_document,
    paragraphs,
)
from rebut.documents.grids import check_size
from rebut.documents.markers import raised
from rebut.errors import InputError

MAX_UNPACKED_BYTES = 50_000_000
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # repeats a text box
_ABSENT = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}rPr", _FALLBACK}
_SIGNS = {f"{W}tab": " ", f"{W}br": LINE_BREAK, f"{W}cr": LINE_BREAK, f"{W}noBreakHyphen": "-"}
_WINGDINGS = {"F0FC": "✓", "F0FE": "✓", "F0FB": "✗", "F0FD": "✗"}
_SYMBOL = {"F0A3": "≤", "F0B3": "≥", "F03C": "<", "F03E": ">", "F0B0": "°", "F0B1": "±", "F06D": "µ"}
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"


def read_word(path: Path, data: bytes) -> Document:
    names = check_archive(path, io.BytesIO(data), MAX_UNPACKED_BYTES)
    main = next((name for name in names if re.fullmatch(r"word/document\d*\.xml", name)), None)
    if main is None:
        raise InputError(f"{path}: a zip or Office file, but not a Word document; save it as .docx or PDF")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:

        def xml(name: str) -> Element:
            content = archive.read(name) if name in names else b"<absent/>"
            return etree.fromstring(content.replace(_STRICT, W[1:-1].encode()), parser)

        try:
            others = (xml(f"word/{name}.xml") for name in ("styles", "numbering", "footnotes", "endnotes"))
            return as_document(str(path), _Body(str(path), *others).parts(xml(main)))
        except InputError:
            raise
        except (etree.XMLSyntaxError, ValueError) as error:
            raise InputError(f"{path}: a damaged Word file: {error}") from None


def _is_on(holders: list[Element], path: str) -> bool:
    return setting(holders, path) not in (None, "0", "false", "off")


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost descendants of these kinds, through content controls and tracked insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _ABSENT:
            yield from _within(child, *tags)


class _Body:
    def __init__(self, name: str, styles: Element, numbering: Element, *notes: Element) -> None:
        self._name = name
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._numbering = Numbering(numbering)
        self._notes = {(f"{note.tag}Reference", note.get(f"{W}id")): note for each in notes for note in each}
        self._asides: list[Element] = []  # footnotes and text boxes, to follow what they belong to
        self._indents: list[int] = []  # of the lists that are open
        self._cells = 0

    def parts(self, holder: Element) -> Iterator[Part]:
        for part in self._blocks(holder):
            yield part
            asides, self._asides = self._asides, []
            for aside in asides:
                yield from self.parts(aside)

    def _blocks(self, holder: Element) -> Iterator[Part]:
        for block in _within(holder, f"{W}p", f"{W}tbl", f"{W}altChunk"):
            if block.tag == f"{W}altChunk":
                raise InputError(f"{self._name}: holds imported content; open it in Word and save it again")
            yield from self._paragraph(block) if block.tag == f"{W}p" else self._table(block)

    def _styled(self, element: Element, path: str) -> list[Element]:
        """The element, then the styles that it inherits from."""
        chain, style = [element], self._styles.get(setting([element], path))
        while style is not None and style not in chain:
            chain.append(style)
            style = self._styles.get(setting([style], "basedOn"))
        return chain

    def _run(self, run: Element) -> str:
        styled = self._styled(run, "rPr/rStyle")
        if any(_is_on(styled, f"rPr/{effect}") for effect in ("vanish", "strike", "dstrike")):
            return ""
        text = ""
        for child in run:
            if child.tag == f"{W}sym":
                font = _SYMBOL if child.get(f"{W}font") == "Symbol" else _WINGDINGS
                text += font.get(child.get(f"{W}char", "").upper(), "\ufffd")
            elif (note := self._notes.pop((child.tag, child.get(f"{W}id")), None)) is not None:
                self._asides.append(note)
            else:
                text += (child.text or "") if child.tag == f"{W}t" else _SIGNS.get(child.tag, "")
                self._asides += _within(child, f"{W}txbxContent")
        return raised(text) if setting(styled, "rPr/vertAlign") == "superscript" else text

    def _paragraph(self, paragraph: Element) -> Iterator[Part]:
        styled = self._styled(paragraph, "pPr/pStyle")
        style = (setting(styled[1:], "name") or "").lower()
        if re.fullmatch(r"toc (\d|heading)|contents (\d|heading)", style):
            return
        text = "".join(self._run(run) for run in _within(paragraph, f"{W}r")).strip()
        if not text and paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None:
            return
        level = int(setting(styled, "pPr/numPr/ilvl") or 0)
        marker, definition = self._numbering.next(setting(styled, "pPr/numPr/numId") or "0", level)
        named = re.fullmatch(r"heading (\d)|title", style)
        rank = int(named[1] or 1) if named else int(setting(styled, "pPr/outlineLvl") or 9) + 1
        # Contracts use the heading styles for whole numbered clauses.
        if text and rank < 10 and not (marker and text.endswith((".", ":", ";", ",", " or", " and"))):
            self._indents = []
            yield Heading(f"{marker} {text}".lstrip("- "), rank)
        elif marker and text:
            indent = _indent([paragraph, definition, *styled[1:]]) + level
            self._indents = [*(each for each in self._indents if each < indent), indent]
            yield from paragraphs(text, marker, len(self._indents) - 1)
        elif text:
            self._indents = []
            yield from paragraphs(text)

    def _table(self, table: Element) -> Iterator[Part]:
        lines = [line for line in _within(table, f"{W}tr") if setting([line], "trPr/del") is None]
        cells = [list(_within(line, f"{W}tc")) for line in lines]
        if max(map(len, cells), default=0) < 2 or table.find(f".//{W}tbl") is not None:  # it only lays out
            yield from (part for row in cells for cell in row for part in self._blocks(cell))
            return
        rows: list[list[str]] = []
        for line, own in zip(lines, cells, strict=True):
            row = self._spread("", setting([line], "trPr/gridBefore") or "0")
            for cell in own:
                text = " ".join(filter(None, map(_in_cell, self._blocks(cell))))
                if (
                    setting([cell], "tcPr/vMerge") not in (None, "restart")
                    and rows
                    and len(row) < len(rows[-1])
                ):
                    text = rows[-1][len(row)]
                row += self._spread(text, setting([cell], "tcPr/gridSpan") or "1")
            rows.append(row)
        check_size(self._name, len(rows) * max(map(len, rows)))
        yield Table(rows, headed=_is_on(lines[:1], "trPr/tblHeader"))

    def _spread(self, text: str, columns: str) -> list[str]:
        self._cells += max(int(columns), 0)
        check_size(self._name, self._cells)
        return [text] * int(columns)


def _in_cell(part: Part) -> str:
    return "" if isinstance(part, Table) else part.text


def _indent(holders: list[Element | None]) -> int:
    found = (holder.find(f"{W}pPr/{W}ind") for holder in holders if holder is not None)
    values = (each.get(f"{W}left") or each.get(f"{W}start") for each in found if each is not None)
    return next((int(value) for value in values if value and value.isdecimal()), 0)
