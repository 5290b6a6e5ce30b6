"""A PDF as a document, or the reason why its text cannot be had."""

from __future__ import annotations

import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rebut.documents.document import Document
from rebut.documents.extras import require
from rebut.documents.formats.parts import NEW_PAGE, Paragraph, Part, Table, as_document, on_one_line
from rebut.documents.formats.pdf.limits import MAX_PAGE_SECONDS, TOO_LARGE
from rebut.documents.formats.pdf.margins import bodies
from rebut.documents.formats.pdf.notes import without_footnotes
from rebut.documents.formats.pdf.order import in_reading_order
from rebut.documents.formats.pdf.page import Line, Page
from rebut.documents.formats.pdf.prose import Prose
from rebut.documents.formats.pdf.tables import Grid, with_tables
from rebut.documents.symbols import UNREADABLE
from rebut.errors import InputError, RebutError

_SCANNER = f"{__package__}.scanner"


def read_pdf(path: Path, data: bytes) -> Document:
    pages = _scan(path, data)
    _check_legible(path, pages)
    return as_document(str(path), _parts(pages))


def _scan(path: Path, data: bytes) -> list[Page]:
    require("pdfplumber", extra="docs", purpose=f"reading {path}")
    done = subprocess.run([sys.executable, "-P", "-m", _SCANNER], input=data, capture_output=True)
    complaint = done.stderr.decode(errors="replace").strip()
    if "Timeout (" in complaint:
        raise InputError(f"{path}: a page takes more than the limit of {MAX_PAGE_SECONDS} s to read")
    if done.returncode < 0 and not complaint:  # pdfium ends its process when it is refused memory
        raise InputError(f"{path}: a damaged PDF, or one that {TOO_LARGE}")
    if done.returncode:
        raise RebutError(
            f"{path}: the PDF reader stopped: {complaint.rpartition(chr(10))[2] or done.returncode}"
        )
    result: list[Page] | str = pickle.loads(done.stdout)  # written by the scanner, not taken from the file
    if isinstance(result, str):
        raise InputError(f"{path}: {result}")
    return result


def _check_legible(path: Path, pages: Sequence[Page]) -> None:
    """A page that cannot be read may hold an exception, so it is an error. A cover is let pass."""
    remedy = "run OCR on it first, for example with ocrmypdf"
    if all(page.is_picture or not page.lines for page in pages):
        raise InputError(f"{path}: this PDF has no text, as when it is scanned; {remedy}")
    for page in pages:
        number, text = page.number, "".join(line.text for line in page.lines)
        unmapped = text.count(UNREADABLE)
        if page.is_picture and (number > 1 or pages[-1].number < 4):
            raise InputError(
                f"{path}, page {number}: a scanned page or a picture; {remedy}, or remove the page"
            )
        if unmapped > 5 + len(text) / 10:
            raise InputError(f"{path}, page {number}: its fonts do not say which letters they draw; {remedy}")


def _parts(pages: Sequence[Page]) -> Iterator[Part]:
    texts, footnotes = zip(*map(without_footnotes, pages), strict=True)
    sizes: Counter[float] = Counter()
    for line in (line for page in texts for line in page.lines):
        sizes[line.size] += len(line.text)
    size = sizes.most_common(1)[0][0]
    prose = Prose([line for page in texts for line in page.lines], size)
    notes: dict[int, list[Paragraph]] = {}
    for page, own in zip(pages, footnotes, strict=True):
        notes.setdefault(page.number, []).extend(Paragraph(prose.joined(note)) for note in own)
    kept, small_print = bodies(texts, size)
    yield from _with_notes(_body(kept, prose), notes)
    yield from map(Paragraph, small_print)


def _with_notes(parts: Iterator[Part], notes: dict[int, list[Paragraph]]) -> Iterator[Part]:
    """A page's notes come before the part that ends the page, unless they are marked in that part."""
    page = 0
    for part in parts:
        text = on_one_line([part])
        turned = range(page, page := page + text.count(NEW_PAGE))
        due = [note for number in turned for note in notes.pop(number, ())]
        late = [note for note in due if note.text.split()[0] in text.rpartition(NEW_PAGE)[0]]
        yield from (*(note for note in due if note not in late), part, *late)
    yield from (note for own in notes.values() for note in own)


def _body(pages: Sequence[Page], prose: Prose) -> Iterator[Part]:
    items: list[tuple[Line | Grid, int]] = []  # each with the number of pages that start just before it
    reached = 0
    for page in pages:
        for item in with_tables(in_reading_order(page.lines)):
            items.append((item, page.number - reached))
            reached = page.number
    for is_text, group in groupby(items, lambda each: isinstance(each[0], Line)):
        own = list(group)
        if is_text:
            yield from prose.parts([line for line, _ in own if isinstance(line, Line)], [n for _, n in own])
        else:
            yield from _tables([(grid, breaks) for grid, breaks in own if isinstance(grid, list)], prose)


def _tables(grids: Sequence[tuple[Grid, int]], prose: Prose) -> Iterator[Part]:
    """A table that runs on to the next page is one table, without its repeated header."""
    rows: list[list[str]] = []
    headed = False
    for grid, breaks in grids:
        own = [[prose.joined(cell) for cell in row] for row in grid]
        if rows and breaks and len(own[0]) == len(rows[0]) and own[1:] + own[: own[0] != rows[0]]:
            own = own[own[0] == rows[0] :]
            is_split = all(cell[:1].islower() for cell in own[0] if cell) and not all(own[0])
            is_split |= all(cell[:1].islower() for cell in own[0]) and rows[-1][0][:1].isupper()
            own[0][0] = NEW_PAGE * breaks + own[0][0]
            if is_split:  # the rest of a row that the page's end cut through
                rows[-1] = [f"{start} {rest}" for start, rest in zip(rows[-1], own.pop(0), strict=True)]
            rows += own
            continue
        yield from (Table(rows, headed), Paragraph(NEW_PAGE * breaks))
        rows, headed = own, all(line.bold for cell in grid[0] for line in cell)
    yield Table(rows, headed)
