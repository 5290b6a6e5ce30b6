"""Rewrite the HTML and JSX inside Markdown as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape

from rebut.documents.grids import check_size, has_header
from rebut.documents.markdown.traced import GAP, Traced, between, outside_code
from rebut.documents.markdown.withdrawn import UnreadableError
from rebut.documents.markers import raised
from rebut.documents.web import icons
from rebut.documents.web.elements import BLOCK, NO_PROSE, grid, holds_data, is_header, markers, parse
from rebut.documents.web.embeds import embedded_document
from rebut.documents.web.folds import is_withdrawn, keep_visible_children
from rebut.documents.web.styles import Element, Styles

_VALUE = r""""[^"]*"|'[^']*'|\{(?:[^{}]|\{[^{}]*\})*\}|[^\s"'<>]+?(?=/?>|\s|\Z)"""
_ATTRIBUTE = re.compile(rf"([\w:@.-]+)(?:\s*=\s*({_VALUE}))?")
_TAG = outside_code(
    rf"(?P<sheet>(?i:{between('<style[^<>]*>', '</style>')}))",
    rf"(?i:{between('<script[^<>]*>', '</script>')}|<!doctype[^<>]*>|</?>)",
    rf"<(?P<closes>/?)(?P<name>[A-Za-z][\w.-]*)(?P<attributes>(?:\s+[\w:@.-]++(?:\s*=\s*(?:{_VALUE}))?+)*+)"
    r"\s*(?P<empty>/?)>",
)
_VOID = re.compile(r"br|hr|img|input|wbr|col|meta|link|source")
_KNOWN = re.compile(rf"{BLOCK.pattern}|{_VOID.pattern}|[ou]l|h[1-6]|thead|tbody|html|body")
_IN_ROW_OR_HEADING = re.compile(r"^[ \t>]*(?:\||#{1,6} ).*|^.* \| .*", re.M)
_TITLES = ("title", "label", "summary", "header", "question")


def without_html(name: str, source: Traced) -> Traced:
    return _Rewriter(name, source).rewritten()


class _Rewriter:
    """The parser gets the tags, with a number in the place of each stretch of text between them."""

    def __init__(self, name: str, source: Traced) -> None:
        self._name, self._source = name, source
        self._stretches: list[Traced] = []
        self._sheets: list[str] = []
        self._titles: dict[str, Traced] = {}
        self._cells = 0
        self._root = parse(name, "<body>" + "".join(self._skeleton()))
        self._styles = Styles(self._root, self._sheets)
        keep_visible_children(self._root, self._styles)

    def rewritten(self) -> Traced:
        return self._inside(self._root)

    def _skeleton(self) -> Iterator[str]:
        text, at = self._source.text, 0
        tags = [each for each in _TAG.finditer(text) if not each["literal"]]
        closed = {each["name"].lower() for each in tags if each["closes"]}
        # A line break would end a table's row or a heading, so tags there do not make one.
        confined = {
            each.start(): "row" if "|" in line[0] else "heading"
            for line in _IN_ROW_OR_HEADING.finditer(text)
            for each in _TAG.finditer(text, *line.span())
        }
        for tag in tags:
            name, attributes = (tag["name"] or "").lower(), tag["attributes"] or ""
            is_plain = _KNOWN.fullmatch(name) and not attributes
            if name and not (name in closed or tag["empty"] or "=" in attributes or is_plain):
                continue  # such as "<your name>"
            yield self._stretch(at, tag.start())
            at = tag.end()
            if tag["sheet"]:
                self._sheets.append(tag[0].partition(">")[2].rpartition("<")[0].strip("{`} \n"))
            elif name and name not in ("html", "head", "body"):
                yield self._tag(tag, is_empty=name not in closed, confined=confined.get(tag.start(), ""))
        yield self._stretch(at, len(text))

    def _stretch(self, start: int, end: int) -> str:
        stretch = self._source.cut(start, end)
        self._stretches.append(stretch)
        # The line ends are kept so that the parser's errors name the right line.
        return f"[{len(self._stretches) - 1}]" + "\n" * stretch.text.count("\n") if stretch.text else ""

    def _tag(self, tag: re.Match[str], *, is_empty: bool, confined: str) -> str:
        name = tag["name"].lower()
        is_component = tag["name"][0].isupper() and not tag["name"].isupper()
        name = f"jsx-{name}" if is_component and not _KNOWN.fullmatch(name) else name
        if tag["closes"] and name != "br":
            return f"</{name}>"
        values = {"at": str(self._source.places[tag.start()]), "confined": confined}
        if is_component:
            values["data-icon"] = tag["name"]
        for each in _ATTRIBUTE.finditer(tag.string, *tag.span("attributes")):
            key, value = each[1].lower().replace("classname", "class"), each[2] or ""
            if key == "style" and value.startswith("{"):
                value = re.sub("(?=[A-Z])", "-", re.sub(r"""["']""", "", value)).replace(",", ";")
            values[key] = value.strip("\"'{}")
            if is_component and key in _TITLES and value.startswith(("'", '"')):
                self._titles[values["at"]] = self._source.cut(each.start(2) + 1, each.end(2) - 1)
        written = "".join(f' {key}="{escape(value)}"' for key, value in values.items())
        ends = (tag["empty"] or (is_empty and not _KNOWN.fullmatch(name))) and not _VOID.fullmatch(name)
        return f"<{name}{written}>" + (f"</{name}>" if ends else "")

    def _text(self, numbers: str | None) -> list[Traced]:
        return [self._stretches[int(each)] for each in re.findall(r"\d+", numbers or "")]

    def _inside(self, element: Element) -> Traced:
        pieces = self._text(element.text)
        numbers = markers(element, self._styles) if element.tag in ("ul", "ol") else {}
        for child in element:
            tail = Traced.joined(self._text(child.tail))
            if child.tail == " ":  # where hidden words stood
                tail = Traced.added(" ", int(child.get("at", "0")))
            if child.tag != "br" or not re.match(r"[ \t]*\n", tail.text):
                pieces += self._shown(child, numbers.get(child, ""))
            pieces.append(tail)
        return Traced.joined(pieces)

    def _is_gone(self, element: Element) -> bool:
        return is_withdrawn(element, self._styles) or bool(NO_PROSE.fullmatch(element.tag))

    def _shown(self, element: Element, marker: str) -> list[Traced]:
        tag, at = element.tag, element.get("at", "0")

        def added(text: str) -> Traced:
            return Traced.added(text, int(at))

        apart = added(" " if element.get("confined") else "\n\n")
        if (embedded := embedded_document(element)) and not is_withdrawn(element, self._styles):
            raise UnreadableError(int(at), embedded)
        if self._is_gone(element) or self._styles.is_spoken_only(element):
            return [added(GAP)]
        if tag == "table" and holds_data(element) and not element.get("confined"):
            return [apart, *self._table(element), apart]
        inside = self._inside(element)
        if at in self._titles:
            return [apart, self._titles[at], apart, inside, apart]
        if icons.is_icon(element):
            for title in element.iter("title"):
                title.text = self._inside(title).text
            in_cell = element.get("confined") == "row" or next(element.iterancestors("td"), None) is not None
            said = icons.in_cell(element, inside.text) if in_cell else ""
            return [added(said or icons.among_words(element, inside.text))]
        if self._styles.is_raised(element):
            return [_raised(inside)]
        if tag == "br":
            return [added(" " if element.get("confined") else "\n")]
        if marker and not element.get("confined"):
            depth = sum(1 for _ in element.iterancestors("li"))
            return [added(f"\n\n{'  ' * depth}{marker} "), inside.strip(), apart]
        if re.fullmatch("h[1-6]", tag) and not element.get("confined"):
            return [added(f"\n\n{'#' * int(tag[1])} "), inside.on_one_line(), apart]
        is_block = BLOCK.fullmatch(tag) or tag in ("ul", "ol")
        return [apart, inside, apart] if is_block else [inside]

    def _table(self, table: Element) -> Iterator[Traced]:
        cells = grid(self._name, table, self._is_gone)
        width = max(map(len, cells), default=0)
        self._cells += width * len(cells)
        check_size(self._name, self._cells)
        texts = {cell: self._cell(cell) for cell in {cell for row in cells for cell in row}}
        rows = [[texts[cell] for cell in row] + [Traced("", ())] * (width - len(row)) for row in cells]
        words = [[cell.text for cell in row] for row in rows[:2]]
        headed = len(rows) > 1 and (is_header(cells[0]) or has_header(words))
        for caption in table.findall("caption"):
            yield from self._shown(caption, "")
        for number, (own, row) in enumerate(zip(cells, rows, strict=True)):
            start = max(int(cell.getparent().get("at", 0)) for cell in own if cell is not None)
            end = max((cell.places[-1] for cell in row if cell.text), default=start)
            for at, cell in enumerate(row):
                lead = (" | " if at else "| ") if headed else ("", ": ", ", ")[min(at, 2)] * bool(cell.text)
                yield from (Traced.added(lead, start), cell)
            rule = "|" + " --- |" * width + "\n" if number == 0 else ""
            yield Traced.added(f" |\n{rule}" if headed else "\n\n", max(start, end))

    def _cell(self, cell: Element | None) -> Traced:
        if cell is None or self._is_gone(cell):
            return Traced("", ())
        return self._inside(cell).on_one_line().rewritten(re.compile(r"(?<!\\)\|"), lambda _: ["\\|"])


def _raised(inside: Traced) -> Traced:
    if not inside.text.strip() or "[^" in inside.text:
        return inside
    # A note's mark is often a link: <sup>[1](#note)</sup>.
    mark = re.sub(r"^\[(.*)\]\(\S*\)$", r"\1", inside.text.strip())
    return Traced.added(raised(mark).replace("*", "\\*"), inside.places[-1])
