"""Gather a page's words and small drawings into lines, each knowing the ruled cell that it lies in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from pdfplumber import table as ruling

from rebut.documents.formats.parts import PICTURE
from rebut.documents.formats.pdf.drawing import Drawing
from rebut.documents.formats.pdf.ink import Ink
from rebut.documents.formats.pdf.page import Box, Letter, Line
from rebut.documents.formats.pdf.words import Word
from rebut.documents.markdown.withdrawn import STROKE
from rebut.documents.markers import MARKER, raised

Cell = tuple[int, Box]

_BULLET = re.compile(r"^[\ue000-\uf8ff●○■□▪▫►▸➢➤◆❖∙·\x7f\ufffd](?: |$)|^o$")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx", re.I)
_SLACK = 3  # points, by which the rules of a table may miss each other
_MOST_ICONS = 300  # on a page; more are a drawing


def ruled_cells(rules: Sequence[Box]) -> list[Cell]:
    def edge(rule: Box) -> dict[str, float | str]:
        (x, y), is_level = rule.middle, rule.width > rule.height
        box = Box(rule.left, y, rule.right, y) if is_level else Box(x, rule.top, x, rule.bottom)
        place = {"x0": box.left, "x1": box.right, "top": box.top, "bottom": box.bottom, "doctop": box.top}
        return {**place, "width": box.width, "height": box.height, "orientation": "h" if is_level else "v"}

    edges = ruling.merge_edges(
        [edge(rule) for rule in rules if max(rule.width, rule.height) > 1], *[_SLACK] * 4
    )
    edges = [each for each in edges if max(each["width"], each["height"]) > _SLACK]
    cells = ruling.intersections_to_cells(ruling.edges_to_intersections(edges, _SLACK, _SLACK))
    tables = [table for table in ruling.cells_to_tables(cells) if len({cell[0] for cell in table}) > 1]
    return [(number, Box(*cell)) for number, table in enumerate(tables) for cell in table]


def cell_of(box: Box, cells: Sequence[Cell]) -> Cell | None:
    x, y = box.middle
    return next((cell for cell in cells if cell[1].holds(x, y)), None)


def lines_of(words: Sequence[Word], cells: Sequence[Cell]) -> list[Line]:
    has_spaces = any(word.spaced for word in words)
    groups: list[tuple[Cell | None, list[Word]]] = []
    for word in words:
        cell = cell_of(word, cells)
        if groups and groups[-1][0] == cell and _continues(groups[-1][1], word, has_spaces):
            groups[-1][1].append(word)
        else:
            groups.append((cell, [word]))
    return [_line(own, cell) for cell, own in _mended(groups)]


def _continues(words: list[Word], word: Word, has_spaces: bool) -> bool:
    last = words[-1]
    if not last.is_level_with(word):
        return False
    gap = (word.left - last.right) / max(last.height, word.height, 1)
    marked = f"{_BULLET.sub('•', last.text)} {word.text} ".replace(STROKE, "")
    if len(words) == 1 and 0 < gap < 6 and MARKER.match(marked):
        return True
    # Where spaces are drawn as letters, even a narrow gap without one lies between two cells.
    return -0.5 < gap < (1.2 if last.spaced or not has_spaces else 0.5)


def _mended(groups: list[tuple[Cell | None, list[Word]]]) -> list[tuple[Cell | None, list[Word]]]:
    """Puts back in its line what was drawn later: a form's value, or a mark that a browser has raised."""
    kept: list[tuple[Cell | None, list[Word]]] = []
    rows: dict[int, list[list[Word]]] = {}
    for cell, words in groups:
        row = int(words[0].middle[1] // 12)
        near = [each for at in (row - 1, row, row + 1) for each in rows.get(at, ()) if each]
        hosts = [each for each in near if _fits(words, each, is_next=each is kept[-1][1])]
        hosts = (
            [own for own_cell, own in kept if own_cell == cell and any(own is each for each in hosts)]
            if hosts
            else []
        )
        if not hosts:
            kept.append((cell, words))
            rows.setdefault(row, []).append(words)
            continue
        hosts[0][:] = sorted([*words, *(word for host in hosts for word in host)], key=lambda word: word.left)
        for host in hosts[1:]:
            host.clear()
    return [(cell, words) for cell, words in kept if words]


def _fits(words: list[Word], line: list[Word], *, is_next: bool) -> bool:
    first, last = words[0], words[-1]
    is_typed = first.letters[0].is_typed
    if not first.is_level_with(line[0]) or (is_next and not is_typed and first.left > line[-1].right):
        return False
    gap = max(first.left - line[-1].right, line[0].left - last.right)
    clashes = any(word.shared_width(each) > 0.3 * word.height for word in words for each in line)
    return gap < (1.5 if is_typed else 0.6) * line[0].height and (is_typed or not clashes)


def _line(words: Sequence[Word], cell: Cell | None) -> Line:
    letters = [letter for word in words for letter in word.letters]
    size = Counter(round(letter.size, 1) for letter in letters).most_common(1)[0][0]
    usual = next(letter for letter in letters if round(letter.size, 1) == size)
    text = _spelled(words[0], usual)
    for before, word in pairwise(words):
        is_typed = word.letters[0].is_typed or before.letters[0].is_typed
        touches = word.left - before.right < 0.1 * size and not is_typed
        text += ("" if touches else " ") + _spelled(word, usual)
    fonts = {letter.font for letter in letters if letter.text[0].isalnum()}
    bold = bool(fonts) and all(map(_BOLD.search, fonts))
    decoration = all(letter.decoration for letter in letters)
    text = _BULLET.sub("• ", text).strip() if len(words) > 1 or text in "o·" else text
    return Line(words[0].left, usual.top, words[-1].right, usual.bottom, text, size, bold, decoration, cell)


def _spelled(word: Word, usual: Letter) -> str:
    def is_raised(letter: Letter) -> bool:
        lift = (usual.bottom - 0.2 * usual.size) - (letter.bottom - 0.2 * letter.size)
        return letter.size < 1.05 * usual.size and lift > 0.17 * usual.size and not letter.is_typed

    runs = (("".join(letter.text for letter in run), up) for up, run in groupby(word.letters, is_raised))
    return "".join(raised(text) if up else text for text, up in runs)


def with_drawings(lines: list[Line], cells: Sequence[Cell], drawing: Drawing, ink: Ink) -> list[Line]:
    """Browsers draw a bullet as a shape, and a tick or a cross is often one too."""
    for box in _small(drawing):
        level = [at for at, line in enumerate(lines) if line.top < box.middle[1] < line.bottom]
        if any(lines[at].shared_width(box) > 1 for at in level) and max(box.width, box.height) < 7:
            continue
        cell = cell_of(box, cells)
        after = next((at for at in level if 0 < lines[at].left - box.right + 1 < 1.5 * lines[at].size), None)
        sign = ink.sign(box) if max(box.width, box.height) >= 5 else ""
        if after is not None and lines[after].cell == cell and sign is not None:
            line = lines[after]
            lead = f"• {sign}" if not cell and (sign or max(box.width, box.height) < 7) else sign
            if lead and not line.text.startswith("•"):
                lines[after] = replace(line, left=box.left, text=f"{lead.strip()} {line.text}")
        elif sign is not None and min(box.width, box.height) >= 5:
            _place(lines, box, sign or PICTURE, cell)
    return lines


def _place(lines: list[Line], box: Box, sign: str, cell: Cell | None) -> None:
    """A drawing by itself is a line of its own, after the nearest text on its left."""
    if any(line.shared_width(box) > 1 and line.shared_height(box) > 1 for line in lines):
        return
    row = cell[1] if cell else box
    before = [at for at, line in enumerate(lines) if line.shared_height(row) > 0 and line.right <= box.left]
    if before:
        at = max(before, key=lambda at: (round(lines[at].left), at))
        line = lines[at]
        top = line.top if line.is_level_with(box) else box.middle[1] - line.size / 2
        lines.insert(
            at + 1, Line(box.left, top, box.right, top + line.size, sign, line.size, False, cell=cell)
        )


def _small(drawing: Drawing) -> Iterator[Box]:
    """The shapes and pictures of a letter's size. Those that overlap are one."""
    boxes = [
        box
        for box in (*drawing.shapes, *drawing.pictures)
        if min(box.width, box.height) > 1.5 and max(box.width, box.height) < 30
    ]
    merged: list[Box] = []
    for box in boxes if len(boxes) <= _MOST_ICONS else ():
        if merged and min(box.shared_width(last := merged[-1]), box.shared_height(last)) > 0:
            low, high = (
                (min(box.left, last.left), min(box.top, last.top)),
                (max(box.right, last.right), max(box.bottom, last.bottom)),
            )
            merged[-1] = Box(*low, *high)
        else:
            merged.append(box)
    return (box for box in merged if 0.4 < box.width / box.height < 2.5)
