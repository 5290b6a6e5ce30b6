"""What is printed on a page, and where. Lengths are in points from the top left corner."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom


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
    height: float
    lines: tuple[Line, ...]  #: in the order they are drawn, which is the reading order, columns included
    is_picture: bool
