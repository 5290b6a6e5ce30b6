"""A page as it looks, to tell whether a word can be seen and what a small drawing is."""

from __future__ import annotations

import math

from pypdfium2 import PdfPage

from rebut.documents.formats.pdf.page import Box
from rebut.documents.symbols import CROSS, TICK

_SCALE = 2  # pixels to a point
_MOST_PIXELS = 8_000_000
_FAINTEST = 12  # the least difference, in 255 shades of grey, that counts as ink
_GRID = 9


class Ink:
    def __init__(self, page: PdfPage) -> None:
        """The page has to be unrotated."""
        left, bottom, right, top = page.get_bbox()
        self.paper = Box(left, -top, right, -bottom)
        self._scale = min(_SCALE, math.sqrt(_MOST_PIXELS / max(self.paper.width * self.paper.height, 1)))
        bitmap = page.render(self._scale, grayscale=True, may_draw_forms=False)
        self._pixels, self._stride = bytes(bitmap.buffer), bitmap.stride
        self._width, self._height = bitmap.width, bitmap.height
        bitmap.close()

    def _rows(self, box: Box) -> list[bytes]:
        def pixel(length: float, limit: int) -> int:
            return min(max(round(length * self._scale), 0), limit)

        left, right = (pixel(x - self.paper.left, self._width) for x in (box.left, box.right))
        top, bottom = (pixel(y - self.paper.top, self._height) for y in (box.top, box.bottom))
        starts = range(top * self._stride, bottom * self._stride, self._stride) if right > left else ()
        return [self._pixels[start + left : start + right] for start in starts]

    def is_blank(self, box: Box) -> bool:
        """Nothing shows there but level lines, as where text is white, covered, clipped or off the page."""
        return not any(max(row) - min(row) > _FAINTEST for row in self._rows(box))

    def sign(self, box: Box) -> str | None:
        """Whether a small drawing is a tick or a cross. It is "" for anything else, and None if blank."""
        rows = self._rows(Box(box.left - 0.5, box.top - 0.5, box.right + 0.5, box.bottom + 0.5))
        paper = rows[0][0] if rows else 0
        inked = {
            (x, y) for y, row in enumerate(rows) for x, shade in enumerate(row) if abs(shade - paper) > 40
        }
        if len(inked) < 4:
            return None
        return _shape(inked) or _shape(_inside(inked))


def _inside(inked: set[tuple[int, int]]) -> set[tuple[int, int]]:
    """What is drawn within a ring, or cut out of a disc."""
    xs, ys = zip(*inked, strict=True)
    centre, radius = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2), (max(xs) - min(xs)) / 2
    points = ((x, y) for x in range(min(xs), max(xs)) for y in range(min(ys), max(ys)))
    disc = {point for point in points if math.dist(point, centre) < 0.72 * radius}
    return min(disc & inked, disc - inked, key=len)


def _shape(inked: set[tuple[int, int]]) -> str:
    if len(inked) < 4:
        return ""
    xs, ys = zip(*inked, strict=True)
    left, top, width, height = min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
    cells = {(int((x - left + 0.5) * _GRID / width), int((y - top + 0.5) * _GRID / height)) for x, y in inked}

    def has(columns: range, rows: range) -> bool:
        return any((x, y) in cells for x in columns for y in rows)

    near, far, middle = range(2), range(_GRID - 2, _GRID), range(_GRID // 2, _GRID // 2 + 1)
    corners = [has(columns, rows) for rows in (near, far) for columns in (near, far)]
    if all(corners) and has(middle, middle) and not (has(middle, range(1)) or has(range(1), middle)):
        return CROSS
    is_hooked = has(near, range(3, 7)) and has(range(2, 5), far) and not has(range(2, 5), near)
    return TICK if corners[1] and not corners[0] and not corners[3] and is_hooked else ""
