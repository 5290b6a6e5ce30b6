"""A Word file as headings, paragraphs, lists and tables, with its tracked changes accepted."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from lxml import etree

from rebut.documents.document import Document
from rebut.documents.files import check_archive
from rebut.documents.formats.parts import (
    Heading,
    Paragraph,
    Part,
    Table,
    as_document,
    is_small_print,
    on_one_line,
    paragraphs,
)
from rebut.documents.formats.word.markup import Element, W, is_on, setting, within
from rebut.documents.formats.word.numbering import Numbering, crossed
from rebut.documents.formats.word.pictures import check_pictures
from rebut.documents.formats.word.runs import MATH, Run, Styles, equation
from rebut.documents.grids import check_size
from rebut.documents.markers import NOTE_MARK, raised
from rebut.errors import InputError

MAX_UNPACKED_BYTES = 50_000_000
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_SHAPES = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"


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
            return as_document(str(path), _Body(str(path), xml, main).whole())
        except InputError:
            raise
        except (etree.XMLSyntaxError, ValueError, OverflowError) as error:
            raise InputError(f"{path}: a damaged Word file: {error}") from None


class _Body:
    def __init__(self, name: str, xml: Callable[[str], Element], main: str) -> None:
        self._name, self._xml, self._document = name, xml, xml(main)
        links = xml(main.replace("word/", "word/_rels/") + ".rels")
        self._linked = {each.get("Id"): each.get("Target", "").removeprefix("/word/") for each in links}
        self._styles = Styles(xml("word/styles.xml"))
        self._numbering = Numbering(xml("word/numbering.xml"))
        notes = [*xml("word/footnotes.xml"), *xml("word/endnotes.xml")]
        self._notes = {(f"{note.tag}Reference", note.get(f"{W}id")): note for note in notes}
        # White text can be seen on a coloured page, or over a shape that lies behind it.
        self._has_backdrop = bool(self._document.xpath("//*[local-name()='background' or @behindDoc='1']"))
        self._asides: list[Part] = []  # footnotes and text boxes, to follow what they belong to
        self._indents: list[int] = []  # of the lists that are open
        self._marks = 0
        self._cells = 0

    def whole(self) -> Iterator[Part]:
        body = list(self._parts(self._document))
        check_pictures(self._name, self._document, body)
        yield from body
        footers = (self._part(each.get(f"{_LINK}id")) for each in self._document.iter(f"{W}footerReference"))
        lines = (on_one_line([part]) for footer in dict.fromkeys(footers) for part in self._parts(footer))
        yield from map(Paragraph, filter(is_small_print, dict.fromkeys(lines)))

    def _part(self, link: str | None) -> Element:
        return self._xml(f"word/{self._linked.get(link)}")

    def _parts(self, holder: Element) -> Iterator[Part]:
        for part in self._blocks(holder):
            yield part
            yield from self._asides
            self._asides = []
        yield from self._asides
        self._asides = []

    def _aside(self, holder: Element) -> list[Part]:
        """The parts of a footnote or a text box, which interrupt no list."""
        outer, self._asides, self._indents = (self._asides, self._indents), [], []
        parts = list(self._parts(holder))
        self._asides, self._indents = outer
        return parts

    def _blocks(self, holder: Element) -> Iterator[Part]:
        joined: list[Element] = []  # paragraphs whose end was deleted, and so run on into the next
        for block in within(holder, f"{W}p", f"{W}tbl", f"{W}altChunk"):
            if block.tag == f"{W}altChunk":
                raise InputError(f"{self._name}: holds imported content; open it in Word and save it again")
            if block.tag == f"{W}p":
                joined.append(block)
                if any(is_on([block], f"pPr/rPr/{change}") for change in ("del", "moveFrom", "vanish")):
                    continue
            yield from self._paragraph(joined)
            joined = []
            if block.tag == f"{W}tbl":
                yield from self._table(block)
        yield from self._paragraph(joined)

    def _pieces(self, paragraph: Element) -> Iterator[tuple[str, bool]]:
        """Each piece of a paragraph's text, and whether it is raised."""
        styles = self._styles.of(paragraph, "pPr/pStyle")
        for element in within(paragraph, f"{W}r", f"{MATH}oMath"):
            run = Run(element, self._styles, styles)
            if element.tag != f"{W}r":
                yield equation(element), False
            elif not (run.is_withdrawn or (run.is_white and not self._has_backdrop)):
                for child in element:
                    if (note := self._notes.pop((child.tag, child.get(f"{W}id")), None)) is not None:
                        yield (
                            self._footnote(note, has_own_mark=f"{W}customMarkFollows" in child.attrib),
                            False,
                        )
                    elif child.tag != f"{W}rPr":
                        yield run.text(child), run.is_raised
                        self._boxes(child)

    def _footnote(self, note: Element, *, has_own_mark: bool) -> str:
        self._marks += not has_own_mark
        mark = "" if has_own_mark else raised(str(self._marks))
        self._asides.append(Paragraph(f"{mark} {on_one_line(self._aside(note))}"))
        return mark

    def _boxes(self, drawing: Element) -> None:
        for box in within(drawing, f"{W}txbxContent", _DIAGRAM):
            if box.tag == _DIAGRAM:
                lines = self._part(box.get(f"{_LINK}dm")).iter(f"{_SHAPES}p")
                parts: list[Part] = [Paragraph("".join(line.itertext())) for line in lines]
            else:
                parts = self._aside(box)
            self._asides += parts

    def _text(self, joined: list[Element]) -> str:
        text = ""
        pieces = (piece for paragraph in joined for piece in self._pieces(paragraph) if piece[0])
        for is_raised, group in groupby(pieces, lambda piece: piece[1]):
            own = [piece for piece, _ in group]
            for piece in [raised("".join(own))] if is_raised else own:
                is_second_mark = (
                    text[-1:].isdigit() and NOTE_MARK.match(text[-1]) and NOTE_MARK.fullmatch(piece)
                )
                text += " " * bool(is_second_mark) + piece
        return text.strip()

    def _paragraph(self, joined: list[Element]) -> Iterator[Part]:
        if not joined:
            return
        paragraph = joined[-1]
        styles = self._styles.of(paragraph, "pPr/pStyle")
        styled, style = [paragraph, *styles], (setting(styles, "name") or "").lower()
        if re.fullmatch(r"toc (\d|heading)|contents (\d|heading)", style):
            return
        text = self._text(joined)
        name = setting(styled, "pPr/numPr/numId") or "0"
        by_style = self._numbering.level_of(name, [each.get(f"{W}styleId") for each in styles])
        level = int(
            setting([paragraph], "pPr/numPr/ilvl") or by_style or setting(styles, "pPr/numPr/ilvl") or 0
        )
        marker, definition = self._numbering.next(name, level)
        named = re.fullmatch(r"heading (\d)|title", style)
        rank = int(named[1] or 1) if named else int(setting(styled, "pPr/outlineLvl") or 9) + 1
        # Contracts use the heading styles for whole numbered clauses.
        if text and rank < 10 and not (marker and text.endswith((".", ":", ";", ",", " or", " and"))):
            self._indents = []
            yield Heading(f"{marker} {text}".lstrip("- "), rank)
        elif marker and text:
            indent = _indent([paragraph, definition, *styles]) + level
            self._indents = [*(each for each in self._indents if each < indent), indent]
            yield from paragraphs(crossed(definition) + text, marker, len(self._indents) - 1)
        elif text:
            self._indents = []
            yield from paragraphs(text)

    def _table(self, table: Element) -> Iterator[Part]:
        lines = [line for line in within(table, f"{W}tr") if setting([line], "trPr/del") is None]
        cells = [list(within(line, f"{W}tc")) for line in lines]
        # A table of one column, or one row of tables, only lays out the page.
        if max(map(len, cells), default=0) < 2 or (len(lines) < 2 and table.find(f".//{W}tbl") is not None):
            yield from (part for row in cells for cell in row for part in self._blocks(cell))
            return
        rows: list[list[str]] = []
        for line, own in zip(lines, cells, strict=True):
            row = self._spread("", setting([line], "trPr/gridBefore") or "0")
            for cell in own:
                text = "" if is_on([cell], "tcPr/cellDel") else on_one_line(self._blocks(cell))
                if (
                    setting([cell], "tcPr/vMerge") not in (None, "restart")
                    and rows
                    and len(row) < len(rows[-1])
                ):
                    text = rows[-1][len(row)]
                row += self._spread(text, setting([cell], "tcPr/gridSpan") or "1")
            rows.append(row)
        check_size(self._name, len(rows) * max(map(len, rows)))
        yield Table(rows, headed=is_on(lines[:1], "trPr/tblHeader"))

    def _spread(self, text: str, columns: str) -> list[str]:
        self._cells += max(int(columns), 0)
        check_size(self._name, self._cells)
        return [text] * int(columns)


def _indent(holders: list[Element | None]) -> int:
    found = (holder.find(f"{W}pPr/{W}ind") for holder in holders if holder is not None)
    values = (each.get(f"{W}left") or each.get(f"{W}start") for each in found if each is not None)
    return next((int(value) for value in values if value and value.isdecimal()), 0)
