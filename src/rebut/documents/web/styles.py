"""The style that CSS gives each element of a page, on a desktop screen."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import resources
from itertools import pairwise
from typing import Any, TypeAlias

import cssselect2
import tinycss2
from lxml import etree

Element: TypeAlias = etree._Element
Style: TypeAlias = Mapping[str, str]
_Declarations: TypeAlias = Sequence[tuple[str, str, bool]]  # a property, its value, and "!important"
_Rule: TypeAlias = tuple[str, _Declarations]

_SCREEN_WIDTH = 1280
_DEEPEST_RULE = 8
_PROPERTY = re.compile(
    r"display|visibility|opacity|text-decoration|vertical-align|content|clip(-path)?|position|left|top"
    r"|font-(size|family)|(max-)?height|overflow(-y)?|list-style-type|mso-hide|color"
    r"|background(-color|-image)?|transition|animation(-name)?|transform|--.+"
)
_ALIASES = {"text-decoration-line": "text-decoration", "list-style": "list-style-type"}
_WHITE = re.compile(r"white|#fff(?:fff)?|rgb\(255, ?255, ?255\)")
_CLEAR = re.compile(r"transparent|rgba\([\d, ]+, ?0\)")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_WIDTH = re.compile(r"(min-|max-)?(?:device-)?width\s*(:|[<>]=?)\s*(\d+(?:\.\d+)?)(px|r?em)")
#: The part of a selector that a click or the pointer makes true.
_STATE = re.compile(
    r":(?:checked|target|hover|focus(?:-within|-visible)?)(?![\w-])"
    r"|\.(?:[\w-]*[-_])?(?:open(?:ed)?|active|show[n]?|expanded|visible|selected|current|in)(?![\w-])"
    r"|\[(?:open|aria-expanded|aria-selected|aria-hidden|data-state|data-open)\b[^]]*\]"
)
_EMPHASIS = {"b", "strong", "i", "em", "u", "br", "sup", "sub"}
_VISIBILITY = {"visible": True, "initial": True, "hidden": False, "collapse": False}
_SHOWING = {"display": "none", "visibility": "hidden", "opacity": "0", "max-height": "0", "height": "0"}


class Styles:
    """Each element's own declarations after the cascade. Nothing is inherited."""

    def __init__(self, root: Element, sheets: Iterable[str]) -> None:
        rules = [rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet))]
        classes = {name for element in root.iter() for name in element.get("class", "").split()}
        matchers = _defaults(), _matcher(rules, classes)
        opening = _matcher(_opening(rules), classes)
        self._styles: dict[tuple[Element, str | None], dict[str, str]] = {}
        self._openable: set[Element] = set()
        #: The elements that inherit `visibility: hidden` from a parent that has a visible child too.
        self.veiled: set[Element] = set()
        self._has_every_sheet = not root.xpath("//link[@rel='stylesheet'] | //script[@src]")
        controlled = {name for element in root.iter() for name in _targets(element)}
        for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            element = wrapper.etree_element
            matched = [(part, own) for each in matchers for _, _, part, own in each.match(wrapper)]
            if inline := element.get("style"):
                matched.append((None, _declarations(tinycss2.parse_blocks_contents(inline))))
            declared = [(part, *declaration) for part, own in matched for declaration in own]
            for part, name, value, _ in sorted(declared, key=lambda each: each[3]):
                self._styles.setdefault((element, part), {})[name] = value
            for part in {part for part, name, value, _ in declared if name[0] != "-" and "var(" in value}:
                own = self._styles[element, part]
                own |= {name: self._resolved(value, element) for name, value in own.items() if name[0] != "-"}
            if element.get("id") in controlled or (declared and opening.match(wrapper)):
                self._openable.add(element)

    def _resolved(self, value: str, element: Element) -> str:
        """With its custom properties filled in. One that no sheet sets, and that has no fallback, stays."""

        def inherited(found: re.Match[str]) -> str:
            styles = map(self.of, (element, *element.iterancestors()))
            return next((each[found[1]] for each in styles if found[1] in each), found[2] or found[0]).strip()

        for _ in range(_DEEPEST_RULE):
            value = _VARIABLE.sub(inherited, value[:500])
        return value

    def of(self, element: Element, part: str | None = None) -> Style:
        """`part` is a pseudo-element, such as "before"."""
        return self._styles.get((element, part), {})

    def visibility(self, element: Element) -> bool | None:
        """What the element itself declares. None if it takes its parent's."""
        return _VISIBILITY.get(self.of(element).get("visibility", ""))

    def make_clear(self, element: Element) -> None:
        """From now on it hides none of its children, and draws nothing before or after them."""
        self._styles.get((element, None), {}).pop("visibility", None)
        for part in ("before", "after"):
            if self.of(element, part).get("visibility") != "visible":
                self._styles.pop((element, part), None)

    def is_hidden(self, element: Element) -> bool:
        style = self.of(element)
        if not style:
            return False
        is_flat = "0" in (style.get("height"), style.get("max-height"))
        is_cut = is_flat and style.get("overflow-y", style.get("overflow")) == "hidden"
        moves = any(name in style for name in ("transition", "animation", "animation-name", "transform"))
        return (
            style.get("display") == "none"
            or self.visibility(element) is False
            or style.get("mso-hide") == "all"
            or ((is_cut or style.get("opacity") == "0") and not moves)  # what moves is about to be shown
            or (style.get("font-size") == "0" and self._is_uniform(element))  # on a row, it only closes gaps
            or self._is_white_on_white(element)
            or (self._is_transparent(element) and not moves)
        )

    def _is_uniform(self, element: Element) -> bool:
        """Whether all its words inherit its colour and size, since its children are only bare emphasis."""
        inside = element.iterdescendants()
        return all(each.tag in _EMPHASIS and not each.attrib and not self.of(each) for each in inside)

    def _is_transparent(self, element: Element) -> bool:
        """Transparent letters over a background may be cut out of it, as a gradient's are."""
        if not _CLEAR.fullmatch(self.of(element).get("color", "")) or not self._is_uniform(element):
            return False
        holders = (each for each in (element, element.getparent()) if each is not None)
        return not any(name.startswith("background") for each in holders for name in self.of(each))

    def _is_white_on_white(self, element: Element) -> bool:
        if not _WHITE.fullmatch(self.of(element).get("color", "")) or not self._is_uniform(element):
            return False
        for each in (element, *element.iterancestors()):
            paints = [value for name, value in self.of(each).items() if name.startswith("background")]
            if paints := paints or each.xpath("@bgcolor | @background"):
                return all(_WHITE.fullmatch(paint.lower()) for paint in paints) and each is element
        return self._has_every_sheet

    def stands_apart(self, element: Element) -> bool:
        """Whether the layout parts an element from the words beside it, though no space does."""
        parent = element.getparent()
        in_row = parent is not None and re.search("flex|grid", self.of(parent).get("display", ""))
        return bool(in_row) or self.of(element).get("display") in ("block", "flex", "grid", "table-cell")

    def can_open(self, element: Element) -> bool:
        """Whether a control names the element, or a rule such as `.faq.open .answer` shows it."""
        return element in self._openable

    def is_spoken_only(self, element: Element) -> bool:
        """Clipped away or moved off the screen, so that only a screen reader finds it."""
        style = self.of(element)
        clipped = re.fullmatch(r"rect\((?:[01](?:px)?[, ]*){4}\)", style.get("clip", ""))
        moved = any(re.match(r"-\d{4}|-\d{3}r?em", style.get(side, "")) for side in ("left", "top"))
        return bool(clipped) or moved or style.get("clip-path") in ("inset(50%)", "inset(100%)")

    def is_struck(self, element: Element) -> bool:
        return "line-through" in self.of(element).get("text-decoration", "")

    def is_raised(self, element: Element) -> bool:
        style = self.of(element)
        lifted = style.get("position") == "relative" and style.get("top", "").startswith("-")
        small = "font-size" in style and len("".join(element.itertext()).strip()) < 4
        top = style.get("vertical-align") in ("top", "text-top") and element.tag in ("span", "a", "small")
        return element.tag == "sup" or style.get("vertical-align") == "super" or (small and (lifted or top))


def _targets(control: Element) -> Iterator[str]:
    """The ids of the elements that a control opens."""
    for key, value in control.items():
        is_link = key == "href" and value.startswith(("#", "javascript:"))
        if is_link or re.search("aria-controls|onclick|.target|toggle|tab$", key):
            yield from re.findall(r"[\w:-]+", value)


@cache
def _defaults() -> Any:
    sheet = resources.files(__package__).joinpath("defaults.css").read_text("utf-8")
    return _matcher(_rules(tinycss2.parse_stylesheet(sheet)))


def _matcher(rules: Iterable[_Rule], classes: set[str] | None = None) -> Any:
    """Most of a framework's rules name a class that the page lacks, and need not be compiled."""
    matcher = cssselect2.Matcher()
    for selectors, declarations in rules:
        for selector in _listed(selectors):
            if classes is not None and not classes.issuperset(_classes(selector)):
                continue
            try:
                (compiled,) = cssselect2.compile_selector_list(selector)
            except (cssselect2.SelectorError, RecursionError, SyntaxError, ValueError):
                continue  # a browser, too, passes over a selector that it does not know
            matcher.add_selector(compiled, declarations)
    return matcher


def _classes(selector: str) -> Iterator[str]:
    tokens = tinycss2.parse_component_value_list(selector)
    return (name.value for dot, name in pairwise(tokens) if dot == "." and name.type == "ident")


def _listed(selectors: str) -> list[str]:
    listed = [""]
    for token in tinycss2.parse_component_value_list(selectors):
        if token == ",":
            listed.append("")
        else:
            listed[-1] += token.serialize()
    return listed


def _rules(nodes: Iterable[Any], selectors: str = "", depth: int = 0) -> Iterator[_Rule]:
    nodes = list(nodes)
    if selectors and (declarations := _declarations(nodes)):
        yield selectors, declarations
    for node in nodes:
        if node.type not in ("qualified-rule", "at-rule") or node.content is None or depth > _DEEPEST_RULE:
            continue
        prelude, inner = tinycss2.serialize(node.prelude).strip(), selectors
        if node.type == "qualified-rule":
            inner = _nested(prelude, selectors)
        elif node.lower_at_keyword not in ("layer", "supports", "media") or (
            node.lower_at_keyword == "media" and not applies(prelude)
        ):
            continue
        yield from _rules(tinycss2.parse_blocks_contents(node.content), inner, depth + 1)


def _nested(selectors: str, outer: str) -> str:
    if not outer:
        return selectors
    inner = (each if "&" in each else f"& {each}" for each in _listed(selectors))
    return ",".join(inner).replace("&", f":is({outer})")[:2000]


def _declarations(nodes: Iterable[Any]) -> _Declarations:
    named = ((_ALIASES.get(n.lower_name, n.lower_name), n) for n in nodes if n.type == "declaration")
    return [(name, _value(name, n.value), n.important) for name, n in named if _PROPERTY.fullmatch(name)]


def _value(name: str, tokens: Sequence[Any]) -> str:
    if name == "content":
        return "".join(token.value for token in tokens if token.type == "string")
    value: str = tinycss2.serialize(each for each in tokens if each.type != "comment").strip().lower()
    return "0" if re.fullmatch(r"0(?:\.0+)?(?:px|pt|r?em|%)?", value) else value


def _opening(rules: Iterable[_Rule]) -> Iterator[_Rule]:
    """The rules that show something in a passing state, with that state taken out of their selectors."""
    for selectors, declarations in rules:
        if any(name in _SHOWING and value != _SHOWING[name] for name, value, _ in declarations):
            for selector in _listed(selectors):
                stateless, states = _STATE.subn(":not(html)", selector)
                if states and re.search(r"[.#[+~]", stateless):
                    yield stateless, declarations


def applies(media: str) -> bool:
    """Whether a media query holds on a desktop screen."""
    return any(_holds(query.strip()) for query in media.lower().split(","))


def _holds(query: str) -> bool:
    fits = not re.search(r"print|speech|portrait|prefers-|forced-colors", query)
    for bound, sign, number, unit in _WIDTH.findall(query):
        width = float(number) * (1 if unit == "px" else 16)
        fits &= width >= _SCREEN_WIDTH if bound == "max-" or "<" in sign else width <= _SCREEN_WIDTH
    return fits != query.startswith("not ")
