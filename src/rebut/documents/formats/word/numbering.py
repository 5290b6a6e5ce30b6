"""The numbers that Word shows before paragraphs. The file holds only the recipe for them."""

from __future__ import annotations

import re

from rebut.documents.formats.word.markup import Element, W, setting
from rebut.documents.formats.word.runs import font_of
from rebut.documents.markers import BULLET, numeral
from rebut.documents.symbols import as_drawn

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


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

    def _scheme(self, name: str) -> Element | None:
        scheme = self._schemes.get(setting([self._lists.get(name)], "abstractNumId"))
        link = setting([scheme], "numStyleLink")
        return self._linked.get(link) if link else scheme

    def level_of(self, name: str, styles: list[str]) -> int:
        """The level of a list that names one of these paragraph styles as its own."""
        scheme = self._scheme(name)
        levels = [] if scheme is None else scheme.findall(f"{W}lvl")
        named = {setting([level], "pStyle"): int(level.get(f"{W}ilvl", 0)) for level in levels}
        return next((named[style] for style in styles if style in named), 0)

    def next(self, name: str, level: int) -> tuple[str, Element | None]:
        """The next marker of a list at this level, and the level's definition."""
        scheme = self._scheme(name)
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


def crossed(definition: Element | None) -> str:
    """The cross that a list has for a bullet, if it does: it says "not" of each item."""
    bullet = as_drawn(setting([definition], "lvlText") or "", font_of([definition]))
    return f"{bullet} " if re.fullmatch("[✗✘✕✖❌☒]", bullet) else ""
