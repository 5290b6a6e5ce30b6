"""What the links inside a page tie together: marks to their footnotes, and tabs to their panels."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from rebut.documents.markers import raised
from rebut.documents.web.elements import BLOCK, text_of
from rebut.documents.web.styles import Element, Styles

_MARK = re.compile(
    r"[\[(]?(?:(?:foot)?note )?(\d{1,3}|[a-h]|[ivx]{1,4}|\*{1,3}|[†‡§]{1,2}|[⁰¹²³⁴-⁹]+)[\])]?", re.I
)
_NOTE = re.compile(r"note|\bfn|ftn|edn", re.I)


class Links:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._order = {element: at for at, element in enumerate(root.iter())}
        self._targets = {
            name: each for each in reversed(self._order) if (name := each.get("id") or each.get("name"))
        }
        self.marks: dict[Element, Element] = {}  #: a link, and the footnote that it leads to
        self.tabs: dict[Element, Element] = {}  #: a panel, and the tab that names it
        self.returns: set[Element] = set()  #: the links from a footnote back to its mark
        for control in root.iter("a", "button", "li", "label", "sup", "span"):
            if (target := self._target(control)) is None:
                continue
            if {"tab", "pill"} & {control.get(key) for key in ("role", "data-toggle", "data-bs-toggle")}:
                self.tabs[target] = control
            elif self._order[target] > self._order[control] and _is_mark(control, styles):
                self.marks[control] = _note(target)
        self.notes = set(self.marks.values())
        self.tab_controls = set(self.tabs.values())
        self.returns = {link for note in self.notes for link in self._returns(note)}

    def _target(self, control: Element) -> Element | None:
        keys = ("aria-controls", "data-bs-target", "data-target", "aria-describedby")
        name = control.get("href", "").partition("#")[2] or next(filter(None, map(control.get, keys)), "")
        return self._targets.get(unquote(name).lstrip("#"))

    def _returns(self, note: Element) -> Iterator[Element]:
        for link in note.iter("a"):
            target = self._target(link)
            leads_back = target is not None and self._order[target] < self._order[note]
            if (leads_back and len(text_of(link)) < 7) or text_of(link).startswith("↩"):
                yield link


def _is_mark(link: Element, styles: Styles) -> bool:
    """As against a link such as the "4" of "see clause 4"."""
    text = text_of(link)
    if not _MARK.fullmatch(text):
        return False
    names = " ".join(link.get(key, "") for key in ("href", "class", "role", "id"))
    is_raised = any(map(styles.is_raised, [link.getparent(), *link.iter()]))
    return is_raised or bool(_NOTE.search(names)) or text[0] in "[*†‡" or raised(text) == text > "z"


def _note(target: Element) -> Element:
    """The element that holds a note's words. A link often leads only to its number."""
    note = target
    while not BLOCK.fullmatch(note.tag) and len(text_of(note)) < 7 and note.getparent() is not None:
        note = note.getparent()
    if note.tag in ("body", "html") or len(text_of(note)) < 7:
        following = (target if note.tag in ("body", "html") else note).getnext()
        return target if following is None else following
    parent = note.getparent()
    is_wrapped = parent.tag == "div" and re.fullmatch(r"(?:sd\w+note|ftn|edn)\d+", parent.get("id", ""))
    return parent if is_wrapped else note


def without_number(note: str, mark: str) -> str:
    """A note's words without the mark that it repeats at its start."""
    sign = _MARK.fullmatch(mark)
    forms = "|".join(re.escape(each) for each in (sign[1], raised(sign[1]))) if sign else "$^"
    return re.sub(rf"^(?:\[(?:{forms})\]|\(?(?:{forms})(?:[.:)]|(?<=\D)(?<![a-z])| (?=[A-Z])))\s*", "", note)
