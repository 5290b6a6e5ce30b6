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
    is_hidden = element in styles.veiled or (styles.is_hidden(element) and not _is_folded(element, styles))
    return is_hidden or styles.is_struck(element)


def keep_visible_children(root: Element, styles: Styles) -> None:
    """A child can undo its parent's `visibility: hidden`. Such a parent stays, without its own words."""
    visible = [each for each in root.iter() if styles.visibility(each)]
    holders = {holder for each in visible for holder in each.iterancestors()}
    holders |= {each for each in root.iter() if styles.of(each, "before").get("visibility") == "visible"}
    holders |= {each for each in root.iter() if styles.of(each, "after").get("visibility") == "visible"}

    def empty(holder: Element) -> None:
        styles.make_clear(holder)
        holder.text = holder.text and " "
        for child in holder:
            child.tail = child.tail and " "
            if styles.visibility(child):
                continue
            if child in holders:
                empty(child)
            else:
                styles.veiled.add(child)

    for each in root.iter():
        is_veil = each in holders and each.tag not in ("html", "body") and styles.visibility(each) is False
        if is_veil and not _is_folded(each, styles):
            empty(each)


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
