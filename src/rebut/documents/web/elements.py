"""Parse HTML, and lay out its tables and numbered lists."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from lxml import etree

from rebut.documents.grids import check_size
from rebut.documents.markers import BULLET, numeral
from rebut.documents.web.styles import Element, Styles
from rebut.errors import InputError

BLOCK = re.compile(
    r"p|div|section|article|main|aside|header|footer|blockquote|pre|address|center|form|fieldset|legend|hr"
    r"|figure|figcaption|details|summary|dl|dt|dd|li|table|caption|tr|td|th|dialog"
)
NO_PROSE = re.compile(r"title|script|style|template|noscript|iframe|select|textarea|nav|rp|rt")


def parse(name: str, html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # The parser would drop whatever follows a stray closing tag of the page, which browsers show.
    html = re.sub(r"(?i)</(?:body|html)\s*>", "", html)
    root = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    for fault in parser.error_log.filter_from_fatals():
        raise InputError(f"{name}, line {fault.line}: too deeply nested or too long to read as HTML")
    return etree.Element("html") if root is None else root


def text_of(element: Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split())


def _number(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 7 else default


def markers(listing: Element, styles: Styles) -> dict[Element, str]:
    """The bullet or number of each item of a list."""
    css = re.search(r"(lower|upper)-(alpha|latin|roman)", styles.of(listing).get("list-style-type", ""))
    letter = "i" if css and css[2] == "roman" else "a"
    style = (letter if css[1] == "lower" else letter.upper()) if css else listing.get("type", "1")
    found, number = {}, _number(listing, "start", 1) - 1
    for item in listing.iterchildren("li"):
        number = _number(item, "value", number + (not styles.is_hidden(item)))
        found[item] = numeral(number, style) + "." if listing.tag == "ol" else BULLET
    return found


def _own(holder: Element, *tags: str) -> Iterator[Element]:
    """The outermost descendants of these kinds, but not those of a table inside."""
    for child in holder:
        if child.tag in tags:
            yield child
        elif child.tag != "table":
            yield from _own(child, *tags)


def holds_data(table: Element) -> bool:
    """As against a table that only lays out the page, as in an email."""
    lines = list(_own(table, "tr"))
    titled = any(next(_own(line, "th"), None) is not None for line in lines)
    holds_page = table.xpath(".//td//h1 | .//td//h2") or (not titled and table.xpath(".//table"))
    is_grid = any(len(list(_own(line, "td", "th"))) > 1 for line in lines)
    return is_grid and not holds_page and table.get("role") != "presentation"


def grid(name: str, table: Element, is_gone: Callable[[Element], bool]) -> list[list[Element | None]]:
    """A table's cells by row. A merged cell stands in each place that it covers."""
    lines = [line for line in _own(table, "tr") if not (is_gone(line) or is_gone(line.getparent()))]
    lines.sort(key=lambda line: {"thead": 0, "tfoot": 2}.get(line.getparent().tag, 1))
    rows: list[dict[int, Element]] = [{} for _ in lines]
    for top, line in enumerate(lines):
        left = 0
        for cell in _own(line, "td", "th"):
            while left in rows[top]:
                left += 1
            columns = range(left, left + (_number(cell, "colspan", 1) or 1))
            check_size(name, columns.stop * len(rows))
            for at in range(top, min(top + (_number(cell, "rowspan", 1) or len(rows)), len(rows))):
                if lines[at].getparent() is line.getparent():  # a span ends with its head, body or foot
                    rows[at].update(dict.fromkeys(columns, cell))
    return [[row.get(at) for at in range(max(row) + 1)] for row in rows if row]


def is_header(row: list[Element | None]) -> bool:
    cells = [cell for cell in row if cell is not None]
    in_head = all(next(cell.iterancestors("thead", "table")).tag == "thead" for cell in cells)
    blank = [cell for cell in cells if cell.tag != "th" and len(cell) == 0 and not text_of(cell)]
    return in_head or all(cell.tag == "th" or cell in blank for cell in cells)
