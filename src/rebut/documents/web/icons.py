"""What a picture or an icon font says, above all the ticks and crosses of a table."""

from __future__ import annotations

import re

from rebut.documents.symbols import CROSS, TICK, UNREADABLE, as_drawn, named_sign
from rebut.documents.web.elements import text_of
from rebut.documents.web.styles import Element, Style

_LIGATURES = re.compile(r"material-(?:icons|symbols)|google-symbols")
_FAMILY = re.compile(r"(?:fa|bi|mdi|ti|ri|la|ph|pi|bx|ion|lucide|feather)-|.*[iI]con")
_PAINT = re.compile(r"(?:text|fill|stroke|bg|[mp][xy]?|space|gap|no|inline|d|translate)-|block$|\w+:")
_NAMING = ("data-icon", "data-lucide", "data-feather", "data-testid", "icon", "name")
_VERDICT = re.compile(r"(?:yes|no|tick|check(?: ?mark)?|cross|(?:not )?(?:included|allowed|available))", re.I)
_COLOURS = {TICK: re.compile("green|success|emerald"), CROSS: re.compile(r"\bred\b|danger|\brose\b")}


def is_icon(element: Element) -> bool:
    if element.tag in ("img", "svg") or _LIGATURES.search(element.get("class", "")):
        return True
    if element.tag == "input":
        return element.get("type") in ("checkbox", "radio") and not element.get("id")
    is_empty = len(element) == 0 and not (element.text or "").strip()
    return is_empty and (element.tag in ("i", "span", "em", "div") or "icon" in element.tag)


def in_cell(icon: Element, words: str = "") -> str:
    """What an icon says when it is all that a table's cell holds. `words` is the text inside it."""
    if said := _label(icon) or _sign(icon, words, any_name=True):
        return said
    paint = " ".join(icon.get(key, "") for key in ("class", "fill", "stroke", "style"))
    unknown = UNREADABLE if icon.tag == "svg" or _FAMILY.search(icon.get("class", "")) else ""
    return next((sign for sign, colour in _COLOURS.items() if colour.search(paint)), unknown)


def among_words(icon: Element, words: str = "") -> str:
    """A tick, a cross or an emoji, with a space after it. Any other icon only decorates."""
    label = _label(icon)
    if label and len(label) < 4 and not label.isascii():
        return label
    sign = named_sign(label.replace("allowed", "yes")) if _VERDICT.fullmatch(label) else ""
    sign = sign or _sign(icon, words, any_name=False)
    return f" {sign} " if sign in (TICK, CROSS, "☑", "☐") else ""


def generated(style: Style) -> str:
    """What a rule such as `.no::before { content: "✗" }` puts on the page, unless it only decorates."""
    if style.get("display") == "none":
        return ""
    text = as_drawn(style.get("content", ""), style.get("font-family", "fontawesome").partition(",")[0])
    return f" {text} " if re.search(r"[✓✔✅☑✗✘✕✖❌]|[^\W_]{2}", text) else ""


def _label(icon: Element) -> str:
    given = (icon.get(name, "").strip() for name in ("alt", "aria-label", "title"))
    titles = (text_of(each) for each in icon.iter("title", "text"))
    return re.sub("<[^<>]*>", "", next(filter(None, given), "") or " ".join(titles))


def _sign(icon: Element, words: str, *, any_name: bool) -> str:
    """Without `any_name`, a class such as "clear" or a file such as "close-up.jpg" does not count."""
    if icon.tag == "input":
        return "☑" if "checked" in icon.attrib else "☐"
    classes = [name for name in icon.get("class", "").split() if not _PAINT.match(name)]
    if not (any_name or icon.tag in ("i", "svg") or any(map(_FAMILY.match, classes))):
        classes = [name for name in classes if _VERDICT.fullmatch(name)]
    links = [each.get(key, "") for each in icon.iter() for key in ("src", "href", "xlink:href")]
    files = [re.split("[/#]", link.partition("?")[0])[-1] for link in links if not link.startswith("data:")]
    if icon.tag == "img" and not any_name:
        files = [name for name in files if "icon" in name or _VERDICT.fullmatch(name.partition(".")[0])]
    names = [words, *(icon.get(key, "") for key in _NAMING), *files, " ".join(classes)]
    return next(filter(None, map(named_sign, names)), "")
