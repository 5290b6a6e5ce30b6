"""What a picture or an icon font says, above all the ticks and crosses of a table."""

from __future__ import annotations

import re

from rebut.documents.web.elements import text_of
from rebut.documents.web.styles import Element

TICK, CROSS = "✓", "✗"
_SIGNS = {
    CROSS: {"x", "xmark", "times", "close", "cross", "crossmark", "cancel", "clear", "ban", "block", "remove"}
    | {"no", "false", "unchecked", "excluded", "unavailable", "not"},
    TICK: {"check", "checkmark", "checked", "tick", "done", "ok", "yes", "true", "included", "available"},
    "–": {"minus", "dash"},
}
_ICON_FONT = re.compile(r"material-(?:icons|symbols)|google-symbols")
_FAMILY = re.compile(r"(?:fa|bi|glyphicon|icon|mdi|ti|ri|la|ph|pi|bx|ion|dashicons|lucide|feather|octicon)-")
_PAINT = re.compile(
    r"(?:text|fill|stroke|bg|[mp][xy]?|space|gap|no|inline|d|is|translate|align)-|block$|\w+:"
)


def named_sign(name: str) -> str:
    """The sign that a name stands for: "fa-check", "circle-xmark.svg" or "white_check_mark"."""
    words = set(re.findall("[a-z]+", re.sub(r"\d+x|(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return next((sign for sign, names in _SIGNS.items() if names & words), "")


def is_icon(element: Element) -> bool:
    if element.tag in ("img", "svg") or _ICON_FONT.search(element.get("class", "")):
        return True
    if element.tag == "input":
        return element.get("type") in ("checkbox", "radio")
    is_drawn = len(element) == 0 and not (element.text or "").strip()
    return is_drawn and (element.tag in ("i", "span", "em", "div") or "icon" in element.tag)


def label(icon: Element) -> str:
    """The words that the page gives for an icon."""
    titles = (text_of(each) for each in icon.iter("title", "text"))
    given = (icon.get(name, "").strip() for name in ("alt", "aria-label", "title"))
    return next(filter(None, given), "") or " ".join(titles)


def sign(icon: Element) -> str:
    """The tick or cross that an icon's names show it to be, or nothing."""
    if icon.tag == "input":
        return "☑" if "checked" in icon.attrib else "☐"
    classes = [name for name in icon.get("class", "").split() if not _PAINT.match(name)]
    classes = [name for name in classes if _FAMILY.match(name)] or classes
    links = [each.get(key, "") for each in icon.iter() for key in ("src", "href", "xlink:href")]
    files = [re.split("[/#]", link.partition("?")[0])[-1] for link in links if not link.startswith("data:")]
    keys = ("data-icon", "data-lucide", "data-feather", "data-testid", "icon", "name")
    ligature = text_of(icon) if icon.tag != "svg" else ""
    names = [ligature, *(icon.get(key, "") for key in keys), *files, " ".join(classes)]
    return next(filter(None, map(named_sign, names)), "")
