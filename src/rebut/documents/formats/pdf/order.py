"""Put a page's lines in reading order. That is mostly the order they are drawn in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from rebut.documents.formats.pdf.page import Line

_MOST_LINES = 1500  # on a page; more are the labels of a map or a chart
_ENDED = re.compile(r"""[.!?:;]["”’)⁰¹²³⁴-⁹*†]*$""")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:an?|the|of|to|in|on|at|for|from|with|within|than|and|or|if|unless|is|are))$"
)


def in_reading_order(lines: Sequence[Line]) -> list[Line]:
    return list(_by_column(_downwards(lines))) if len(lines) <= _MOST_LINES else list(lines)


def _downwards(lines: Sequence[Line]) -> list[Line]:
    """Each line follows the one drawn before it, as far as the lines above and below it allow."""
    ordered: list[Line] = []
    place = 0
    for line in lines:
        stacked = [
            (at, each.top < line.top)
            for at, each in enumerate(ordered)
            if each.left < line.right and line.left < each.right and not each.is_level_with(line)
        ]
        first = max((at + 1 for at, is_above in stacked if is_above), default=0)
        last = min((at for at, is_above in stacked if not is_above), default=len(ordered))
        place = min(max(place, first), last) if first <= last else place
        ordered.insert(place, line)
        place += 1
    return ordered


def _by_column(lines: Sequence[Line]) -> Iterator[Line]:
    """Some programs draw the first line of each column, then the second line of each, and so on."""
    start = 0
    while start < len(lines):
        left, right = _sides(lines, start)
        run = lines[start : start + max(len(left) + len(right), 1)]
        if list(run) == [*left, *right] or not right:
            yield from left or run
            start += len(left or run)
            continue
        right = list(_by_column(right))
        if rows := _rows(left, right):
            yield from (line for row in rows for line in row)
        else:
            yield from [*left, *right] if _are_columns(left, right) else run
        start += len(run)


def _sides(lines: Sequence[Line], start: int) -> tuple[list[Line], list[Line]]:
    """The lines from `start` on either side of a gutter, for as long as it runs down the page."""
    pair = sorted(lines[start : start + 2], key=lambda line: line.left)
    if len(pair) < 2 or pair[0].right >= pair[1].left or abs(pair[0].top - pair[1].top) > 1.5 * pair[0].size:
        return [], []
    low, high, top = pair[0].right, pair[1].left, pair[0].top
    left: list[Line] = []
    right: list[Line] = []
    for line in lines[start:]:
        if line.cell or line.top < top - 0.5 * line.size or (line.left < low and line.right > high):
            break
        if line.left < low:
            left.append(line)
            low = max(low, line.right)
        else:
            right.append(line)
            high = min(high, line.left)
        top = line.top
    return left, right


def _wraps(before: Line, line: Line) -> bool:
    is_next = 0 < line.top - before.top < 2 * line.size
    is_open = line.text[0].islower() or _UNFINISHED.search(before.text)
    return is_next and not _ENDED.search(before.text) and bool(is_open)


def _flows(column: Sequence[Line]) -> bool:
    """Whether sentences run on from line to line, as they do not from one row of a table to the next."""
    is_wordy = median(len(line.text.split()) for line in column) >= 3
    has_sentence = any(re.search(r"[.!?](?: |$)", line.text) for line in column)
    return is_wordy and has_sentence and any(_wraps(before, line) for before, line in pairwise(column))


def _are_columns(left: Sequence[Line], right: Sequence[Line]) -> bool:
    return _flows(left) and (_flows(right) or all(_ENDED.search(line.text) for line in right[1:] or right))


def _rows(left: Sequence[Line], right: Sequence[Line]) -> list[list[Line]]:
    """The rows of a table with wrapped cells, each cell whole, if the two sides start afresh together."""
    starts = [line.top for before, line in pairwise(left) if not _wraps(before, line)]
    cuts = [
        line.top - 1
        for before, line in pairwise(right)
        if not _wraps(before, line) and any(abs(line.top - top) < 1 for top in starts)
    ]
    is_titled = not _ENDED.search(left[0].text) and len(left[0].text.split()) < 4
    if len(cuts) < 2 or len(cuts) < len(starts) or not is_titled:
        return []
    bands = pairwise([-float("inf"), *sorted(set(cuts)), float("inf")])
    return [[line for line in (*left, *right) if low <= line.top < high] for low, high in bands]
