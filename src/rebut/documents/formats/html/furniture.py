"""Tell a page's content from the site around it."""

from __future__ import annotations

import re

from rebut.documents.web.elements import NO_PROSE, text_of
from rebut.documents.web.folds import is_opener
from rebut.documents.web.styles import Element, Styles

_SITE_ROLE = re.compile(r"navigation|search|menu|menubar")
_MENU = re.compile(
    r"((site|main|top)[-_]?)?(nav|navbar|navigation|breadcrumbs?)|skip-link|headerlink|hash-link"
    r"|cookie-?(banner|bar|notice|consent)|onetrust-consent-sdk"
)
_FRAME = re.compile(r"((site|page|main|top)[-_]?)?(header|footer|menu|sidebar)|banner|contentinfo")
_WRAPPER = re.compile(r"page|site|wrap|container|app|root|layout|body|__next|screen|outer|^$")
_PANEL_TITLE = re.compile(r"accordion|collaps|faq|question|toggle")


def is_main(element: Element) -> bool:
    return "main" in (element.tag, element.get("role"))


def _names(element: Element) -> list[str]:
    return f"{element.get('class', '')} {element.get('id', '')}".lower().split()


def is_control(element: Element, styles: Styles) -> bool:
    """A menu, a button or a pop-up that nothing on the page opens."""
    role = element.get("role", "")
    if NO_PROSE.fullmatch(element.tag) or _SITE_ROLE.fullmatch(role):
        return True
    if element.tag == "dialog" or role in ("dialog", "alertdialog"):
        return not styles.can_open(element) or "cookie" in " ".join(_names(element))
    if element.tag == "button":  # unless it holds the title of a folded section
        is_title = _PANEL_TITLE.search(" ".join(_names(element))) or text_of(element).endswith("?")
        return not (is_title or is_opener(element) or re.fullmatch("h[1-6]|dt", element.getparent().tag))
    return any(_MENU.fullmatch(each) for each in _names(element)) and element.find(".//h1") is None


def frame(element: Element) -> str | None:
    """Which part of the site's frame it is: "header", "footer" or "sidebar". A card's footer is none."""
    names = [element.tag, element.get("role", ""), *(each for each in _names(element) if each != "banner")]
    name = next((each for each in names if _FRAME.fullmatch(each)), None)
    if name is None:
        return None
    for each in element.iterancestors():
        is_wrapper = each.tag in ("html", "body") or _WRAPPER.search(" ".join(_names(each)))
        if not is_wrapper or is_main(each) or each.tag in ("article", "section", "li", "td", "blockquote"):
            return None
    return "header" if re.search("header|banner|menu", name) else "sidebar" if "side" in name else "footer"


def is_menu(listing: Element, *, under_heading: bool) -> bool:
    """A list of nothing but links. Under a heading, links to other pages may name what a rule covers."""
    links = [link for link in listing.iter("a") if link.get("href")]
    if under_heading and not all(link.get("href").startswith("#") for link in links):
        return False
    linked = sum(len(re.findall(r"\w", text_of(link))) for link in links)
    return linked >= len(re.findall(r"\w", text_of(listing)))
