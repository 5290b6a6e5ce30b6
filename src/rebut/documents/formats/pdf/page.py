"""What is printed on a page, and where. Lengths are in points from the top left corner."""

from __future__ import annotations

from dataclasses import dataclass

_DESCENT = 0.2  # of a letter's size, the part of its box below the baseline


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def corners(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def shared_width(self, other: Box) -> float:
        """How far two boxes overlap from side to side. It is negative if there is a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: Box) -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def is_level_with(self, other: Box) -> bool:
        return self.shared_height(other) >= 0.4 * min(self.height, other.height)

    def turned(self, quarters: int) -> Box:
        """The box once the page is turned clockwise about its origin."""
        box = Box(*self.corners)
        for _ in range(quarters % 4):
            box = Box(-box.bottom, box.left, -box.top, box.right)
        return box


@dataclass(frozen=True)
class Letter(Box):
    text: str
    size: float
    font: str
    angle: float = 0  #: of its baseline, in degrees anticlockwise
    layer: int = 0  #: what is drawn later has a higher one
    decoration: bool = False
    is_typed: bool = False  #: into a form's field or a note on the page

    @property
    def quarters(self) -> int:
        """The clockwise quarter turns of the page that set it upright."""
        return round(self.angle / 90) % 4

    def at(self, text: str, x: float, y: float, bounds: Box) -> Letter:
        """A letter of this look that stands on a point. Its box has the same height in every font."""
        base, upright = Box(x, y, x, y).turned(self.quarters), bounds.turned(self.quarters)
        bottom = base.top + _DESCENT * self.size
        box = Box(base.left, bottom - self.size, max(upright.right, base.left), bottom).turned(-self.quarters)
        return self.moved(box, text)

    def moved(self, box: Box, text: str) -> Letter:
        look = self.size, self.font, self.angle, self.layer, self.decoration, self.is_typed
        return Letter(box.left, box.top, box.right, box.bottom, text, *look)


@dataclass(frozen=True)
class Line(Box):
    """Words on one line with no wide gap between them."""

    text: str
    size: float
    bold: bool
    decoration: bool = False  #: the file says that it is no part of the content
    cell: tuple[int, Box] | None = None  #: which ruled table it lies in, and the cell's borders


@dataclass(frozen=True)
class Page:
    """The text of a page that runs in one direction. A page with a table turned sideways is two."""

    number: int
    height: float
    lines: tuple[Line, ...]  #: in the order they are drawn
    is_picture: bool
