"""A web page as headings, paragraphs, lists and tables, without the site around them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rebut.documents.document import Document
from rebut.documents.formats.html.furniture import frame, is_control, is_main, is_menu
from rebut.documents.formats.html.links import Links, without_number
from rebut.documents.formats.html.stylesheets import stylesheets
from rebut.documents.formats.parts import (
    LINE_BREAK,
    ONLY_A_PICTURE,
    Heading,
    Paragraph,
    Part,
    Table,
    as_document,
    has_only_titles,
    is_small_print,
    on_one_line,
    paragraphs,
)
from rebut.documents.grids import check_size
from rebut.documents.markdown.shown import built
from rebut.documents.markers import NOTE_MARK, raised
from rebut.documents.symbols import as_drawn, named_sign
from rebut.documents.web import icons
from rebut.documents.web.elements import BLOCK, grid, holds_data, is_header, markers, parse, text_of
from rebut.documents.web.embeds import embedded_document
from rebut.documents.web.folds import is_streamed, is_withdrawn, keep_visible_children
from rebut.documents.web.styles import Element, Styles
from rebut.errors import InputError


def read_html(name: str, text: str, folder: Path | None = None) -> Document:
    """`folder` is where the page was saved, with its stylesheets."""
    root = parse(name, built(name, text))
    styles = Styles(root, stylesheets(root, folder))
    keep_visible_children(root, styles)
    page = _Page(name, styles, Links(root, styles))
    flow = _Flow(page)
    mains = [each for each in root.iter() if is_main(each) and text_of(each) and page.shows(each)]
    mains = [each for each in mains if not any(map(is_main, each.iterancestors()))]
    for content in mains or [root]:
        flow.walk(content)
    for element in _after(mains[-1]) if mains else ():
        if is_streamed(element) or styles.can_open(element):
            flow.walk(element)
        else:
            flow.small_print(element, _Flow.walk)
    parts = flow.finished()
    pictures = (each for content in mains or [root] for each in content.iter("img") if page.shows(each))
    if parts and has_only_titles(parts) and (picture := next(pictures, None)) is not None:
        raise InputError(f"{name}, line {picture.sourceline}: {ONLY_A_PICTURE}")
    return as_document(name, parts)


def _after(element: Element) -> Iterator[Element]:
    for each in (element, *element.iterancestors()):
        yield from each.itersiblings()


@dataclass
class _Page:
    name: str
    styles: Styles
    links: Links
    cells: int = 0
    marks: dict[Element, str] = field(default_factory=dict)  # of the footnotes that have been read

    def is_gone(self, element: Element) -> bool:
        return element.tag not in ("html", "body") and is_withdrawn(element, self.styles)

    def shows(self, element: Element) -> bool:
        return not any(map(self.is_gone, (element, *element.iterancestors())))


@dataclass
class _Flow:
    """Gathers the parts of some elements, in order."""

    page: _Page
    parts: list[Part] = field(default_factory=list)
    notes: list[Paragraph] = field(default_factory=list)  # to follow the part that is being read
    is_inner: bool = False  # its notes follow the part that it lies in
    _words: list[str] = field(default_factory=list)
    _marker: str = ""  # of a list item whose text has not ended yet
    _lists: int = 0
    _font: str = ""

    def finished(self) -> list[Part]:
        self._end()
        return self.parts

    def walk(self, element: Element) -> None:
        page, links, tag = self.page, self.page.links, element.tag
        if page.is_gone(element) or page.styles.is_spoken_only(element):
            return
        if element in links.notes or element in links.returns or element in links.tab_controls:
            return
        if embedded := embedded_document(element):
            raise InputError(f"{page.name}, line {element.sourceline}: {embedded}")
        if element in links.tabs:  # a tab's name says whom its panel is for
            self._add(Heading(self._inner(links.tabs[element]), 4))
        if element in links.marks:
            self._footnote(element)
        elif tag in ("html", "body"):
            self._flow(element)
        elif is_control(element, page.styles):
            return
        elif part := frame(element):
            self._frame(element, part)
        elif re.fullmatch("h[1-6]", tag):
            self._add(Heading(self._inner(element), int(tag[1])))
        elif tag in ("ul", "ol"):
            self._list(element)
        elif tag == "table" and holds_data(element):
            for caption in element.findall("caption"):
                self._add(Paragraph("" if page.is_gone(caption) else self._inner(caption)))
            self._add(self._table(element))
        elif icons.is_icon(element):
            self._words.append(icons.among_words(element, text_of(element)) or self._generated(element))
        elif page.styles.is_raised(element) and not BLOCK.fullmatch(tag):
            space = " " if re.search(r"\s$", "".join(element.itertext())) else ""
            self._words.append(raised(self._inner(element)) + space)
        elif tag == "br":
            self._words.append(LINE_BREAK)
        else:
            self._flow(element)

    def small_print(self, element: Element, read: Callable[[_Flow, Element], None]) -> None:
        """Of the site's frame only whole sentences are kept, since one may hold an exception."""
        inner = _Flow(self.page)
        read(inner, element)
        for part in inner.finished():
            if isinstance(part, Paragraph) and is_small_print(part.text):
                self._add(part)

    def _frame(self, element: Element, part: str) -> None:
        if part != "header":
            self.small_print(element, _Flow._flow)
            return
        for title in filter(self.page.shows, element.iter("h1")):
            self._add(Heading(self._inner(title), 1))

    def _flow(self, element: Element) -> None:
        styles, outer = self.page.styles, self._font
        self._font = styles.of(element).get("font-family", element.get("face", outer)).partition(",")[0]
        apart, gap = BLOCK.fullmatch(element.tag), " " * styles.stands_apart(element)
        if apart:
            self._end()
        self._words += [gap, icons.generated(styles.of(element, "before"))]
        self._write(element.text, element)
        for child in element:
            self.walk(child)
            self._write(child.tail, element)
        self._words += [icons.generated(styles.of(element, "after")), gap]
        self._font = outer
        if apart:
            self._end()

    def _write(self, text: str | None, holder: Element) -> None:
        if text and "\n" in text and "pre" in (each.tag for each in (holder, *holder.iterancestors())):
            text = text.replace("\n", LINE_BREAK)
        self._words.append(as_drawn(text, self._font) if text and self._font else text or "")

    def _generated(self, element: Element) -> str:
        return "".join(icons.generated(self.page.styles.of(element, part)) for part in ("before", "after"))

    def _end(self) -> None:
        text, self._words = "".join(self._words), []
        if ended := paragraphs(text, self._marker, max(self._lists - 1, 0)):
            self.parts += ended
            self._marker = ""
        if not self.is_inner:
            self.parts += self.notes
            self.notes = []

    def _add(self, part: Part) -> None:
        own, self.notes = self.notes, []
        self._end()
        if isinstance(part, Heading) and self._marker:
            part, self._marker = Heading(f"{self._marker} {part.text}".lstrip("- "), part.level), ""
        self.parts.append(part)
        self.notes += own

    def _inner(self, element: Element) -> str:
        inner = _Flow(self.page, is_inner=True)
        inner._flow(element)
        text = on_one_line(inner.finished())
        self.notes += inner.notes
        return text

    def _footnote(self, link: Element) -> None:
        note, marks = self.page.links.marks[link], self.page.marks
        if note not in marks:
            shown = raised(text_of(link))
            marks[note] = shown if NOTE_MARK.fullmatch(shown) else raised(str(len(marks) + 1))
            if not self.page.styles.is_struck(note):
                words = without_number(self._inner(note), text_of(link))
                self.notes.append(Paragraph(f"{marks[note]} {words}"))
        follows_mark = NOTE_MARK.fullmatch("".join(self._words)[-1:])
        self._words.append(" " * bool(follows_mark) + marks[note])

    def _list(self, element: Element) -> None:
        self._end()
        last = self.parts[-1] if self.parts else None
        introduced = self._lists or (isinstance(last, Paragraph | Heading) and last.text.endswith(":"))
        if not introduced and is_menu(element, under_heading=isinstance(last, Heading)):
            return
        self._lists += 1
        numbers = markers(element, self.page.styles)
        self._words.append(element.text or "")
        for child in element:
            if child in numbers:
                self._end()
                self._marker = numbers[child]
            self.walk(child)
            self._marker = ""
            self._words.append(child.tail or "")
        self._end()
        self._lists -= 1

    def _table(self, table: Element) -> Table:
        cells = grid(self.page.name, table, self.page.is_gone)
        self.page.cells += len(cells) * max(map(len, cells), default=0)
        check_size(self.page.name, self.page.cells)
        texts = {cell: self._cell(cell) for cell in dict.fromkeys(cell for row in cells for cell in row)}
        rows = [[texts[cell] for cell in row] for row in cells]
        # Two rows of headers ("Price" over "Adult" and "Child") become one.
        heads = next((at for at, row in enumerate(cells) if not is_header(row)), 1)
        if heads > 1 and len({len(row) for row in rows[:heads]}) == 1 and len(set(rows[0])) > 1:
            rows[:heads] = [[" ".join(dict.fromkeys(column)) for column in zip(*rows[:heads], strict=True)]]
        return Table(rows, headed=bool(cells) and is_header(cells[0]))

    def _cell(self, cell: Element | None) -> str:
        if cell is None or self.page.is_gone(cell):
            return ""
        text = self._inner(cell)
        if re.search(r"\w", text):
            return text
        # With no words to see, the cell says what its icon is said to mean.
        inside = [each for each in cell.iterdescendants() if self.page.shows(each)]
        spoken = (text_of(each) for each in inside if self.page.styles.is_spoken_only(each))
        drawn = [
            each
            for each in inside
            if icons.is_icon(each) and not each.xpath("ancestor::button | ancestor::a")
        ]
        labels = (each.get("aria-label", "") for each in (cell, *inside))
        said = next(filter(None, [*spoken, *labels]), "") or "".join(
            icons.in_cell(each) for each in drawn[:1]
        )
        return said if re.search(r"\w", said) else text or said or named_sign(_answer_class(cell))


def _answer_class(cell: Element) -> str:
    """An empty cell of class "yes" or "no" is given its sign by a stylesheet."""
    return " ".join(re.findall(r"(?<!\S)(?:yes|no|tick|cross|check)(?!\S)", cell.get("class", "")))
