"""The program that finds each page's lines: a PDF on standard input, pickled pages on standard output.

It has a process to itself because a small PDF can unpack or loop without end, and only a process can be
held to a limit of memory and time.
"""

from __future__ import annotations

import contextlib
import faulthandler
import pickle
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import pypdfium2

from rebut.documents.formats.pdf.drawing import Drawing, drawing_of
from rebut.documents.formats.pdf.ink import Ink
from rebut.documents.formats.pdf.limits import MAX_MEMORY_BYTES, MAX_PAGE_SECONDS, MAX_PAGES, TOO_LARGE
from rebut.documents.formats.pdf.lines import cell_of, lines_of, ruled_cells, with_drawings
from rebut.documents.formats.pdf.page import Box, Line, Page
from rebut.documents.formats.pdf.words import words_of
from rebut.errors import InputError


def _lowered(line: Line, by: float) -> Line:
    def lowered(box: Box) -> Box:
        return Box(box.left, box.top + by, box.right, box.bottom + by)

    cell = line.cell and (line.cell[0], lowered(line.cell[1]))
    return replace(line, top=line.top + by, bottom=line.bottom + by, cell=cell)


def _is_picture(drawing: Drawing, paper: Box) -> bool:
    """A scan may bear a header, a footer or a stamp in real letters, so those in the margins do not count."""
    across, down = 0.06 * paper.width, 0.08 * paper.height
    body = Box(paper.left + across, paper.top + down, paper.right - across, paper.bottom - down)
    pictured = sum(each.width * each.height for each in drawing.pictures) / (paper.width * paper.height or 1)
    outlined = sum(max(each.width, each.height) < 30 for each in drawing.shapes) > 200  # letters as shapes
    if not any(body.holds(*each.middle) for each in drawing.letters):
        return pictured > 0.15 or outlined
    return (pictured > 0.4 or outlined) and len(drawing.letters) < 60


def _sides(number: int, page: pypdfium2.PdfPage) -> Iterator[Page]:
    """A page's text in each direction that it runs in, the commonest first."""
    page.set_rotation(0)
    drawing, ink = drawing_of(page), Ink(page)
    is_picture = _is_picture(drawing, ink.paper)
    directions = [each for each, _ in Counter(each.quarters for each in drawing.letters).most_common()] or [0]
    words = {quarters: words_of(drawing, ink, quarters) for quarters in directions}
    for quarters in directions:
        cells = ruled_cells([rule.turned(quarters) for rule in drawing.rules]) if words[quarters] else []
        lines = lines_of(words.pop(quarters), cells)
        filled = Counter(line.cell[0] for line in lines if line.cell)
        # A heading that is turned to fit its column belongs to the table around it.
        for other, own in words.items():
            inside = {word: cell_of(word.turned(quarters - other), cells) for word in own}
            inside = {word: cell for word, cell in inside.items() if cell and filled[cell[0]] > 1}
            for line in lines_of(list(inside), [(n, box.turned(other - quarters)) for n, box in cells]):
                box = line.turned(quarters - other)
                lines.append(Line(*box.corners, line.text, line.size, line.bold, cell=cell_of(box, cells)))
            own[:] = [word for word in own if word not in inside]
        lines = lines if quarters else with_drawings(lines, cells, drawing, ink)
        paper = ink.paper.turned(quarters)
        yield Page(number, paper.height, tuple(_lowered(line, -paper.top) for line in lines), is_picture)


def _pages(data: bytes) -> Iterator[Page]:
    pdf = pypdfium2.PdfDocument(data)
    if len(pdf) > MAX_PAGES:
        raise InputError(f"has {len(pdf)} pages, more than the limit of {MAX_PAGES}")
    if pdf.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL:
        raise InputError("an XFA form, which only Adobe's reader draws; print it to a new PDF from there")
    pdf.init_forms()
    for number, page in enumerate(pdf, 1):
        faulthandler.dump_traceback_later(MAX_PAGE_SECONDS, exit=True)
        yield from _sides(number, page)
        page.close()


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if getattr(error, "err_code", None) in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
        return "this PDF is locked with a password; save a copy without one"
    return TOO_LARGE if isinstance(error, MemoryError) else f"a damaged PDF: {error or type(error).__name__}"


def main() -> None:
    data = sys.stdin.buffer.read()
    with contextlib.suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    faulthandler.dump_traceback_later(MAX_PAGE_SECONDS, exit=True)
    result: list[Page] | str
    try:
        result = list(_pages(data))
    except Exception as error:  # a damaged file can set off any error in the parser
        result = _explain(error)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main()
