"""The numbers that Word shows before paragraphs. The file holds only the recipe for them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeAlias

from lxml import etree

from rebut.documents.markers import BULLET, numeral

Element: TypeAlias = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def setting(holders: Sequence[Element | None], path: str) -> str | None:
    """The value at `path` in the first element that has it. A bare switch, such as bold, is "1"."""
    steps = "/".join(W + step for step in path.split("/"))
    found = (holder.find(steps) for holder in holders if holder is not None)
    return next((each.get(f"{W}val", "1") for each in found if each is not None), None)


class Numbering:
    """Counts paragraphs as they come, so ask for each one once, in order."""

    def __init__(self, definitions: Element | None) -> None:
        found = [] if definitions is None else list(definitions)
        self._lists = {each.get(f"{W}numId"): each for each in found if each.tag == f"{W}num"}
        self._schemes = {
            each.get(f"{W}abstractNumId"): each for each in found if each.tag == f"{W}abstractNum"
        }
        self._linked = {setting([scheme], "styleLink"): scheme for scheme in self._schemes.values()}
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next(self, name: str, level: int) -> tuple[str, Element | None]:
        """The next marker of a list at this level, and the level's definition."""
        scheme = self._schemes.get(setting([self._lists.get(name)], "abstractNumId"))
        if link := setting([scheme], "numStyleLink"):
            scheme = self._linked.get(link)
        if scheme is None:
            return "", None

        def override(depth: int) -> Element | None:
            return self._lists[name].find(f"{W}lvlOverride[@{W}ilvl='{depth}']")

        def definition(depth: int) -> Element | None:
            places = (
                each.find(f"{W}lvl[@{W}ilvl='{depth}']")
                for each in (override(depth), scheme)
                if each is not None
            )
            return next((each for each in places if each is not None), None)

        def start(depth: int) -> int:
            return int(
                setting([override(depth)], "startOverride") or setting([definition(depth)], "start") or 1
            )

        def shown(slot: re.Match[str]) -> str:
            depth = int(slot[1]) - 1
            style = "" if setting([own], "isLgl") else setting([definition(depth)], "numFmt")
            return numeral(counts.get(depth, start(depth)), _STYLES.get(style or "", "1"))

        own, counts = definition(level), self._counts.setdefault(scheme, {})
        restarts = (name, level) not in self._begun and setting([override(level)], "startOverride")
        self._begun.add((name, level))
        counts[level] = start(level) if restarts or level not in counts else counts[level] + 1
        for deeper in [depth for depth in counts if depth > level]:
            del counts[deeper]
        if setting([own], "numFmt") == "bullet":
            return BULLET, own
        return re.sub(r"%([1-9])", shown, setting([own], "lvlText") or "").strip(), own
