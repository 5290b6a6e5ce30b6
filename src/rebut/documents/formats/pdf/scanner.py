"""The program that finds each page's lines: a PDF on standard input, pickled pages on standard output.

It has a process to itself because a small PDF can unpack or loop without end, and only a process can be
held to a limit of memory and time.
"""

from __future__ import annotations

import contextlib
import faulthandler
import io
import logging
import pickle
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from rebut.documents.formats.pdf.page import Box, Line, Page
from rebut.documents.markers import MARKER, raised
from rebut.errors import InputError

MAX_PAGES = 2000
MAX_MEMORY_BYTES = 1_000_000_000
MAX_PAGE_SECONDS = 30
_BULLET = re.compile(r"^(?:[\ue000-\uf8ff●○■□▪▫►▸➢➤◆❖∙·\x7f]|\(cid:\d+\))(?: |$)|^o$")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx", re.I)

Shape = dict[str, Any]  # pdfplumber's record of a letter, word, rectangle or picture


def _box(shape: Shape) -> Box:
    return Box(shape["x0"], shape["top"], shape["x1"], shape["bottom"])


def _is_diagonal(shape: Shape) -> bool:
    """As a watermark is."""
    across, up = map(abs, shape.get("matrix", (1, 0))[:2])
    return bool(min(across, up) > 0.2 * max(across, up))


def _is_shading(shape: Shape) -> bool:
    return shape["object_type"] == "rect" and not shape["stroke"] and min(shape["width"], shape["height"]) > 3


def _cells(page: Any) -> list[tuple[int, Box]]:
    tables = (
        page.filter(lambda shape: not _is_shading(shape)).find_tables() if page.rects or page.lines else []
    )
    grids = [table for table in tables if len({cell[0] for cell in table.cells}) > 1]
    return [(number, Box(*cell)) for number, table in enumerate(grids) for cell in table.cells]


def _spelled(word: Shape, size: float, base: float) -> str:
    def is_raised(letter: Shape) -> bool:
        return bool(letter["size"] < 0.85 * size and letter["bottom"] < base - 0.2 * size)

    if not any(map(is_raised, word["chars"])):
        return str(word["text"])
    return "".join(raised(each["text"]) if is_raised(each) else each["text"] for each in word["chars"])


def _line(words: list[Shape], dots: list[Box]) -> Line:
    letters = [letter for word in words for letter in word["chars"]]
    side = "size" if words[0]["upright"] else "width"
    size = Counter(round(letter[side], 1) for letter in letters).most_common(1)[0][0]
    usual = _box(next(letter for letter in letters if round(letter[side], 1) == size))
    text = _spelled(words[0], size, usual.bottom)
    for before, word in pairwise(words):
        touches = word["upright"] and word["x0"] - before["x1"] < 0.1 * size
        text += ("" if touches else " ") + _spelled(word, size, usual.bottom)
    left = words[0]["x0"]
    text = _BULLET.sub("• ", text).strip()
    for dot in dots:  # browsers draw a bullet as a shape
        if 0 < left - dot.right < 1.5 * size and usual.top < dot.top < usual.bottom and text[:1] != "•":
            text, left = f"• {text}", dot.left
    fonts = {str(letter["fontname"]) for letter in letters if letter["text"].isalnum()}
    bold = bool(fonts) and all(map(_BOLD.search, fonts))
    decoration = all(letter.get("tag") == "Artifact" for letter in letters)
    return Line(
        left, usual.top, words[-1]["x1"], usual.bottom, text, size, bold, decoration, words[0]["cell"]
    )


def _continues(words: list[Shape], word: Shape) -> bool:
    last = words[-1]
    if not (last["upright"] and word["upright"]):
        return bool(last["upright"] == word["upright"] and last["cell"] == word["cell"])
    overlap = min(last["bottom"], word["bottom"]) - max(last["top"], word["top"])
    if overlap < 0.4 * min(last["height"], word["height"]) or last["cell"] != word["cell"]:
        return False
    gap = (word["x0"] - last["x1"]) / max(last["height"], word["height"], 1)
    marked = f"{_BULLET.sub('•', last['text'])} {word['text']} "
    if len(words) == 1 and 0 < gap < 6 and MARKER.match(marked):
        return True
    return bool(-0.5 < gap < (1.2 if last["spaced"] else 0.5))


def _page(page: Any) -> Page:
    cells = _cells(page)
    dots = [
        _box(each)
        for each in page.curves + page.rects
        if 1.5 < each["width"] < 7 and 1.5 < each["height"] < 7
    ]
    level = page.filter(lambda shape: not _is_diagonal(shape))
    # Where spaces are drawn as letters, even a narrow gap without one lies between two cells.
    spaced = {id(letter) for letter, following in pairwise(page.chars) if following["text"].isspace()}
    groups: list[list[Shape]] = []
    for word in level.extract_words(use_text_flow=True, return_chars=True, x_tolerance_ratio=0.15):
        middle = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
        word["cell"] = next((cell for cell in cells if cell[1].holds(*middle)), None)
        word["spaced"] = not spaced or id(word["chars"][-1]) in spaced
        if groups and _continues(groups[-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    pictured = sum(image["width"] * image["height"] for image in page.images) > 0.4 * page.width * page.height
    outlined = len(page.curves) > 200  # letters drawn as shapes
    is_picture = (pictured or outlined) and len(page.chars) < 60
    return Page(float(page.height), tuple(_line(words, dots) for words in groups), is_picture)


def _pages(data: bytes) -> Iterator[Page]:
    import pdfplumber

    with pdfplumber.open(io.BytesIO(data)) as pdf:
        if len(pdf.pages) > MAX_PAGES:
            raise InputError(f"has {len(pdf.pages)} pages, more than the limit of {MAX_PAGES}")
        for page in pdf.pages:
            faulthandler.dump_traceback_later(MAX_PAGE_SECONDS, exit=True)
            yield _page(page)
            page.close()


def _explain(error: BaseException) -> str:
    from pdfminer.pdfdocument import PDFEncryptionError

    cause = error.args[0] if error.args and isinstance(error.args[0], BaseException) else error
    if isinstance(cause, InputError):
        return str(cause)
    if isinstance(cause, PDFEncryptionError):
        return "this PDF is locked with a password; save a copy without one"
    if isinstance(cause, MemoryError):
        return f"unpacks to more than the limit of {MAX_MEMORY_BYTES // 1_000_000} MB"
    return f"a damaged PDF: {cause or type(cause).__name__}"


def main() -> None:
    logging.disable()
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
