"""Find the tables among a page's lines, by their rules or else by their alignment."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from rebut.documents.formats.pdf.page import Box, Line

Cell = list[Line]
Grid = list[list[Cell]]

_TALLEST_CELL = 8  # lines, in a table without rules; anything taller is a column of text


def with_tables(lines: Sequence[Line]) -> Iterator[Line | Grid]:
    """The lines in their order, with those of each table gathered into it."""
    ruled: dict[int, dict[Box, Cell]] = {}
    for line in lines:
        if line.cell:
            ruled.setdefault(line.cell[0], {}).setdefault(line.cell[1], []).append(line)
    for table, own in groupby(lines, lambda line: line.cell and line.cell[0]):
        if table is None:
            yield from _aligned(list(own))
        elif cells := ruled.pop(table, None):
            yield _ruled(cells)


def _crossings(stretches: Iterable[tuple[float, float]]) -> list[float]:
    """The fewest points such that every stretch holds one. A merged cell then holds several."""
    points: list[float] = []
    for start, end in sorted(stretches, key=lambda stretch: stretch[1]):
        if not points or points[-1] < start:
            points.append(end - 0.5)
    return points


def _ruled(cells: dict[Box, Cell]) -> Grid:
    columns = _crossings((box.left, box.right) for box in cells)
    grid = []
    for y in _crossings((box.top, box.bottom) for box in cells):
        level = [box for box in cells if box.top <= y < box.bottom]
        grid.append([next((cells[box] for box in level if box.holds(x, y)), []) for x in columns])
    return grid


def _is_beside(before: Line, line: Line) -> bool:
    return line.left > before.right and line.top < before.bottom


def _row(lines: Sequence[Line], start: int) -> list[Cell]:
    """The cells of a row that starts at this line. Each cell is drawn whole before the next."""
    cells = [[lines[start]]]
    for at in range(start + 1, len(lines)):
        before, line = lines[at - 1], lines[at]
        if _is_beside(before, line):
            cells.append([line])
        elif 0 < line.top - before.top < 1.6 * line.size and (
            len(cells) == 1 or line.left > cells[-2][0].right
        ):
            cells[-1].append(line)
        else:
            break
        if len(cells[-1]) > _TALLEST_CELL:
            return []
    if len(cells) < 2:
        return []
    # The cells of a row line up at their tops, their middles or their bottoms.
    tops, bottoms = ([cell[end].top for cell in cells] for end in (0, -1))
    middles = [(top + bottom) / 2 for top, bottom in zip(tops, bottoms, strict=True)]
    level = any(max(each) - min(each) < 0.3 * lines[start].size for each in (tops, middles))
    return cells if level else []


def _aligned(lines: Sequence[Line]) -> Iterator[Line | Grid]:
    at = 0
    while at < len(lines):
        rows: Grid = []
        end = at
        while end < len(lines) and (row := _row(lines, end)):
            if len(rows) > 1 and len(_starts([*rows, row])) < len(_starts(rows)):
                break  # it runs across the table's columns, as columns of prose below it would
            rows.append(row)
            end += sum(map(len, row))
        if len(rows) > 1 and (grid := _in_columns(rows)):
            yield grid
        else:
            end = max(end, at + 1)
            yield from lines[at:end]
        at = end


def _stretch(cell: Cell) -> tuple[float, float]:
    return min(line.left for line in cell), max(line.right for line in cell)


def _starts(rows: Grid) -> list[float]:
    """Where each column starts."""
    starts: list[float] = []
    reach = -math.inf
    for left, right in sorted(_stretch(cell) for row in rows for cell in row):
        starts += [left] * (left > reach)
        reach = max(reach, right)
    return starts


def _in_columns(rows: Grid) -> Grid | None:
    bounds = list(pairwise([*_starts(rows), math.inf]))
    if len(bounds) < 2:
        return None
    return [
        [[line for cell in row if low <= _stretch(cell)[0] < high for line in cell] for low, high in bounds]
        for row in rows
    ]
