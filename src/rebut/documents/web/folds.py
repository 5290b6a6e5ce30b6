"""Tell text that is folded away, one click from sight, from text that is hidden for good."""

from __future__ import annotations

import re

from rebut.documents.web.styles import Element, Styles

_PANEL = re.compile(
    r"accordion|collaps|expand|disclosure|toggle|spoiler|read-?more|show-?more|until-found|tabpanel|tab-?item"
    r"|(?<![a-z])(?:tabs?|tabcontent|panel|faqs?|answer|region)(?![a-z])",
    re.I,
)
_WITHDRAWN = re.compile(
    r"(?<![a-z])(?:old|archived?|legacy|draft|expired|deprecated|previous)(?![a-z])", re.I
)
#: Alpine, Radix, Headless UI and Bootstrap mark the panel itself.
_PANEL_ATTRIBUTES = {"aria-labelledby", "x-show", "x-collapse", "data-state", "data-headlessui-state"}
_PANEL_ATTRIBUTES |= {"data-bs-parent", "data-parent", "popover"}


def is_opener(element: Element) -> bool:
    """A control that opens a panel."""
    keys = ("aria-expanded", "aria-controls", "data-toggle", "data-bs-toggle", "onclick", "@click")
    return any(key in element.attrib for key in keys)


def is_folded(element: Element, styles: Styles) -> bool:
    """For a hidden element: whether a reader can open it, as with the answer of a FAQ."""
    if styles.can_open(element) or _PANEL_ATTRIBUTES & set(element.attrib):
        return True
    if re.fullmatch(r"S:\w+", element.get("id", "")):
        return True  # React streams a part of the page hidden, and a script moves it into place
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
