"""Tell text that is folded away, one click from sight, from text that is hidden for good."""

from __future__ import annotations

import re

from rebut.documents.web.styles import Element, Styles

_PANEL = re.compile(
    r"accordion|collaps|expand|disclosure|toggle|spoiler|read-?more|show-?more|until-found|tabpanel|tab-?item"
    r"|(?<![a-z])(?:tabs?|tabcontent|panel|faqs?|answer|region|more|tooltip|tooltiptext|fade|wow|reveal|animated?)(?![a-z])",
    re.I,
)
_WITHDRAWN = re.compile(
    r"(?<![a-z])(?:old|archived?|legacy|draft|expired|deprecated|previous)(?![a-z])", re.I
)
#: Alpine, Radix, Headless UI and Bootstrap mark the panel itself.
_PANEL_ATTRIBUTES = {"aria-labelledby", "x-show", "x-collapse", "data-state", "data-headlessui-state"}
_PANEL_ATTRIBUTES |= {
    "data-bs-parent",
    "data-parent",
    "popover",
    "x-cloak",
    "v-cloak",
    "ng-cloak",
    "data-aos",
}


def is_opener(element: Element) -> bool:
    """A control that opens a panel."""
    keys = ("aria-expanded", "aria-controls", "data-toggle", "data-bs-toggle", "onclick", "@click")
    return any(key in element.attrib for key in keys)


def is_withdrawn(element: Element, styles: Styles) -> bool:
    """Struck through, or hidden for good."""
    return styles.is_struck(element) or (styles.is_hidden(element) and not _is_folded(element, styles))


def is_streamed(element: Element) -> bool:
    """React sends a late part of a page hidden, and a script then moves it into place."""
    return re.fullmatch(r"S:\w+", element.get("id", "")) is not None


def _is_folded(element: Element, styles: Styles) -> bool:
    """For a hidden element: whether a reader can open it, as with the answer of a FAQ."""
    if styles.can_open(element) or _PANEL_ATTRIBUTES & set(element.attrib):
        return True
    if is_streamed(element):
        return True
    if _WITHDRAWN.search(_names(element)):
        return False
    before, parent = element.getprevious(), element.getparent()
    if before is not None and not (before.tail or "").strip():
        near = [before, *before] if len(before) < 3 else [before]
        asks = "".join(before.itertext()).strip().endswith("?") and before.tag != "p"
        if asks or any(is_opener(each) and "aria-controls" not in each.attrib for each in near):
            return True
    if _PANEL.search(_names(element)):
        return True
    # Inside an open panel, a hidden paragraph is hidden for good. A panel follows its title.
    is_body = element.tag in ("div", "dd", "section") or (before is not None and before.tag != element.tag)
    return parent is not None and is_body and bool(_PANEL.search(_names(parent)))


def _names(element: Element) -> str:
    names = " ".join(element.get(key, "") for key in ("class", "id", "role", "hidden"))
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names)
