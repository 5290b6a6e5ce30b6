"""Look things up in the XML of a Word file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # repeats a text box
_ABSENT = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}rPr", _FALLBACK}


def setting(holders: Sequence[Element | None], path: str) -> str | None:
    """The value at `path` in the first element that has it. A bare switch, such as bold, is "1"."""
    steps = "/".join(W + step for step in path.split("/"))
    found = (holder.find(steps) for holder in holders if holder is not None)
    return next((each.get(f"{W}val", "1") for each in found if each is not None), None)


def is_on(holders: Sequence[Element], path: str) -> bool:
    return setting(holders, path) not in (None, "0", "false", "off", "none")


def within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost descendants of these kinds, through content controls and tracked insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _ABSENT:
            yield from within(child, *tags)
