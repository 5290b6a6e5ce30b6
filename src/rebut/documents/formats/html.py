"""A web page as headings, paragraphs, lists and tables, without the site around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from lxml import etree

from rebut.documents.document import Document
from rebut.documents.formats.parts import (
    LINE_BREAK,
    Heading,
    Paragraph,
    Part,
    Table,
    as_document,
    paragraphs,
)
from rebut.documents.grids import check_size
from rebut.documents.markers import BULLET, numeral, raised
from rebut.errors import InputError

Element: TypeAlias = etree._Element

_NO_PROSE = re.compile(
    r"head|script|style|template|noscript|svg|iframe|select|textarea|dialog|nav|del|s|strike"
)
_BLOCK = re.compile(
    r"p|div|section|article|main|aside|header|footer|blockquote|pre|address|center|form|fieldset|legend|hr"
    r"|figure|figcaption|details|summary|dl|dt|dd|li|table|caption|tr|td|th"
)
_SITE_ROLE = re.compile(r"navigation|banner|contentinfo|search|menu|menubar|dialog|alertdialog")
_MENU = re.compile(
    r"((site|main|top)[-_]?)?(nav|navbar|navigation|breadcrumbs?)|skip-link|cookie-?(banner|bar|notice|consent)"
)
_FRAME = re.compile(r"((site|page|main|top)[-_]?)?(header|footer|menu|sidebar)")
_PANEL = re.compile(r"accordion|collaps|panel|tab|faq|answer|region|until-found|toggle|spoiler", re.I)
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)


def read_html(name: str, text: str) -> Document:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # The parser would drop whatever follows a stray closing tag of the page, which browsers show.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", text).encode() or b" ", parser)
    for fault in parser.error_log.filter_from_fatals():
        raise InputError(f"{name}, line {fault.line}: too deeply nested or too long to read as HTML")
    page = _Page(name)
    if root is not None:
        main = [each for each in root.iter() if _is_main(each) and _text(each) and not _is_hidden(each)]
        for content in [each for each in main if not any(map(_is_main, each.iterancestors()))] or [root]:
            page.walk(content)
    return as_document(name, page.finished())


def _is_main(element: Element) -> bool:
    return "main" in (element.tag, element.get("role"))


def _text(element: Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split())


def _is_hidden(element: Element) -> bool:
    """Hidden for good. The folded answer of a FAQ is one click away, and so is part of the page."""
    if "hidden" not in element.attrib and not _INVISIBLE.search(element.get("style", "")):
        return False
    near = [element, *element.iterancestors()][:2]
    hints = " ".join(each.get(key, "") for each in near for key in ("class", "id", "role", "hidden"))
    return not (_PANEL.search(hints) or element.get("aria-labelledby"))


def _is_furniture(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    if (
        _NO_PROSE.fullmatch(element.tag)
        or _SITE_ROLE.fullmatch(element.get("role", ""))
        or _is_hidden(element)
    ):
        return True
    if element.tag == "button":  # unless it holds the question of a FAQ
        return "aria-expanded" not in element.attrib and not _text(element).endswith("?")
    if any(_MENU.fullmatch(each) for each in names):
        return element.find(".//h1") is None
    if not any(_FRAME.fullmatch(each) for each in [element.tag, *names]):
        return False
    # An article's own header and footer hold its title and its small print.
    return not any(_is_main(each) or each.tag in ("article", "section") for each in element.iterancestors())


def _is_links(element: Element) -> bool:
    linked = sum(len(re.findall(r"\w", _text(link))) for link in element.iter("a") if link.get("href"))
    return linked >= len(re.findall(r"\w", _text(element)))


def _number(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 7 else default


@dataclass
class _Page:
    name: str
    parts: list[Part] = field(default_factory=list)
    cells: int = 0
    _words: list[str] = field(default_factory=list)
    _marker: str = ""  # of a list item whose text has not ended yet
    _lists: int = 0

    def finished(self) -> list[Part]:
        self._end()
        return self.parts

    def walk(self, element: Element) -> None:
        tag = element.tag
        if tag not in ("html", "body") and _is_furniture(element):
            for title in element.iter("h1") if tag == "header" or element.get("id") == "header" else ():
                self._add(Heading(self._inner(title), 1))
        elif re.fullmatch("h[1-6]", tag):
            self._add(Heading(self._inner(element), int(tag[1])))
        elif tag in ("ul", "ol"):
            self._list(element)
        elif tag == "table" and element.get("role") != "presentation" and _holds_data(element):
            for caption in element.findall("caption"):
                self._add(Paragraph(self._inner(caption)))
            self._add(self._table(element))
        elif tag == "sup":
            self._words.append(raised(_text(element)))
        elif tag == "br":
            self._words.append(LINE_BREAK)
        elif tag == "img":  # a tick or a cross in a table says what its description does
            self._words.append(element.get("alt", "") if element.getparent().tag == "td" else "")
        elif tag == "pre":
            self._end()
            self._words.append("".join(element.itertext()).replace("\n", LINE_BREAK))
            self._end()
        else:
            self._flow(element, apart=bool(_BLOCK.fullmatch(tag)))

    def _flow(self, element: Element, *, apart: bool) -> None:
        if apart:
            self._end()
        self._words.append(element.text or "")
        for child in element:
            self.walk(child)
            self._words.append(child.tail or "")
        if apart:
            self._end()

    def _end(self) -> None:
        text, self._words = "".join(self._words), []
        if ended := paragraphs(text, self._marker, max(self._lists - 1, 0)):
            self.parts += ended
            self._marker = ""

    def _add(self, part: Part) -> None:
        self._end()
        if isinstance(part, Heading) and self._marker:
            part, self._marker = Heading(f"{self._marker} {part.text}".lstrip("- "), part.level), ""
        self.parts.append(part)

    def _inner(self, element: Element) -> str:
        inner = _Page(self.name)
        inner._flow(element, apart=True)
        return " ".join(part.text for part in inner.parts if not isinstance(part, Table))

    def _list(self, element: Element) -> None:
        self._end()
        last = self.parts[-1] if self.parts else None
        introduced = self._lists or (isinstance(last, Paragraph | Heading) and last.text.endswith(":"))
        if not introduced and _is_links(element):
            return  # a menu
        self._lists += 1
        number = _number(element, "start", 1) - 1
        self._words.append(element.text or "")
        for child in element:
            if child.tag == "li":
                self._end()
                number = _number(child, "value", number + 1)
                self._marker = numeral(number, _style(element)) + "." if element.tag == "ol" else BULLET
            self.walk(child)
            self._marker = ""
            self._words.append(child.tail or "")
        self._end()
        self._lists -= 1

    def _table(self, table: Element) -> Table:
        lines = list(table.iter("tr"))
        grid: list[dict[int, str]] = [{} for _ in lines]
        for top, line in enumerate(lines):
            left = 0
            for cell in _cells(line):
                while left in grid[top]:
                    left += 1
                covered = grid[top : top + (_number(cell, "rowspan", 1) or len(grid))]
                columns = range(left, left + (_number(cell, "colspan", 1) or 1))
                check_size(self.name, self.cells + columns.stop * len(grid))
                text = self._inner(cell)
                for row in covered:
                    row.update(dict.fromkeys(columns, text))
        rows = [[row.get(at, "") for at in range(max(row, default=-1) + 1)] for row in grid]
        self.cells += len(rows) * max(map(len, rows))
        # Two rows of headers ("Price" over "Adult" and "Child") become one.
        heads = next((at for at, line in enumerate(lines) if not _is_header(line)), 1)
        if heads > 1 and len({len(row) for row in rows[:heads]}) == 1 and len(set(rows[0])) > 1:
            rows[:heads] = [[" ".join(dict.fromkeys(column)) for column in zip(*rows[:heads], strict=True)]]
        return Table(rows, headed=_is_header(lines[0]))


def _style(numbered: Element) -> str:
    css = re.search(r"(lower|upper)-(alpha|latin|roman)", numbered.get("style", ""))
    letter = "i" if css and css[2] == "roman" else "a"
    return (letter if css[1] == "lower" else letter.upper()) if css else numbered.get("type", "1")


def _cells(line: Element) -> Iterator[Element]:
    return (cell for cell in line.iter("td", "th") if not (_is_hidden(cell) or _is_hidden(line)))


def _is_header(line: Element) -> bool:
    return line.getparent().tag == "thead" or all(
        cell.tag == "th" or not _text(cell) for cell in _cells(line)
    )


def _holds_data(table: Element) -> bool:
    """As against a table that only lays out the page, as in an email."""
    holds_page = table.xpath(".//table | .//td//h1 | .//td//h2")
    return not holds_page and any(len(list(_cells(line))) > 1 for line in table.iter("tr"))
