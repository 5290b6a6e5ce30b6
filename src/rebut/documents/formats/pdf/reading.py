"""A PDF as a document, or the reason why its text cannot be had."""

from __future__ import annotations

import pickle
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from rebut.documents.document import Document
from rebut.documents.extras import require
from rebut.documents.formats.parts import NEW_PAGE, Paragraph, Part, Table, as_document
from rebut.documents.formats.pdf import scanner
from rebut.documents.formats.pdf.margins import bodies
from rebut.documents.formats.pdf.page import Line, Page
from rebut.documents.formats.pdf.prose import Prose
from rebut.documents.formats.pdf.tables import Grid, with_tables
from rebut.errors import InputError, RebutError

_UNMAPPED = re.compile(r"\(cid:\d+\)|[\0-\x1f]")  # a letter whose font does not say which it is


def read_pdf(path: Path, data: bytes) -> Document:
    pages = _scan(path, data)
    _check_legible(path, pages)
    pages = [replace(page, lines=tuple(_legible(line) for line in page.lines if line.text)) for page in pages]
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    size = sizes.most_common(1)[0][0]
    return as_document(str(path), _parts(bodies(pages, size), size))


def _scan(path: Path, data: bytes) -> list[Page]:
    require("pdfplumber", extra="docs", purpose=f"reading {path}")
    done = subprocess.run([sys.executable, "-P", "-m", scanner.__name__], input=data, capture_output=True)
    complaint = done.stderr.decode(errors="replace").strip()
    if "Timeout (" in complaint:
        raise InputError(f"{path}: a page takes more than the limit of {scanner.MAX_PAGE_SECONDS} s to read")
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
    for number, page in enumerate(pages, 1):
        text, unmapped = _UNMAPPED.subn("", "".join(line.text for line in page.lines))
        if page.is_picture and (number > 1 or len(pages) < 4):
            raise InputError(
                f"{path}, page {number}: a scanned page or a picture; {remedy}, or remove the page"
            )
        if unmapped > 5 + len(text) / 10:
            raise InputError(f"{path}, page {number}: its fonts do not say which letters they draw; {remedy}")


def _legible(line: Line) -> Line:
    return replace(line, text=_UNMAPPED.sub("\ufffd", line.text), size=max(line.size, 1))


def _parts(pages: Sequence[Sequence[Line]], size: float) -> Iterator[Part]:
    prose = Prose([line for lines in pages for line in lines], size)
    items: list[tuple[Line | Grid, int]] = []  # each with the number of pages that start just before it
    unused = 0
    for lines in pages:
        unused += 1
        for item in with_tables(lines):
            items.append((item, unused))
            unused = 0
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
            own[0][0] = NEW_PAGE * breaks + own[0][0]
            rows += own
            continue
        yield from (Table(rows, headed), Paragraph(NEW_PAGE * breaks))
        rows, headed = own, all(line.bold for cell in grid[0] for line in cell)
    yield Table(rows, headed)
