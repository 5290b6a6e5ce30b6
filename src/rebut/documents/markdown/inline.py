"""Blank out the inline marks of Markdown: emphasis, code ticks, link targets, escapes and entities."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from rebut.documents.markdown.traced import GAP

_Rule = Callable[[StateInline, bool], bool]
_Edit = tuple[int, int, str]

_MARKUP = re.compile(r"[\\`*_\[<&]")
_LOOSE_BOLD = re.compile(r"(?<!\S)\*\*([^*\n]{1,300})\*\*")  # as editors write it: "**Note: **"
_RULES: dict[str, _Rule] = {
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "emphasis": rules_inline.emphasis.tokenize,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
    "entity": rules_inline.entity,
}


def unmarked(text: str) -> str:
    """The text with a `GAP` for each character of markup, so that every other one keeps its place."""
    if not _MARKUP.search(text):
        return text
    edits: list[_Edit] = []
    tokens = _parser().inline.parse(text, _parser(), {"text": text, "edits": edits}, [])
    letters = list(text)
    for start, end, shown in [*edits, *_emphasis(text, tokens)]:
        # A passage that starts or ends with an entity has to span the whole of it.
        opens = start == 0 or (text[start - 1].isspace() and text[end : end + 1].strip())
        pad = str.ljust if opens else str.rjust
        letters[start:end] = pad(shown, end - start, GAP)
    return _LOOSE_BOLD.sub(lambda found: f"{GAP * 2}{found[1]}{GAP * 2}", "".join(letters))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False})
    parser.inline.ruler2.disable("fragments_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    for name, rule in _RULES.items():
        parser.inline.ruler.at(name, _recording(name, rule))
    return parser


def _recording(name: str, rule: _Rule) -> _Rule:
    """markdown-it does not say where a token stood, so each rule is watched as it runs."""

    def recorded(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not rule(state, silent):
            return False
        if not silent and state.src is state.env["text"]:
            state.env["edits"] += _edits(name, state, start)
        return True

    return recorded


def _edits(name: str, state: StateInline, start: int) -> list[_Edit]:
    text, end = state.src, state.pos
    if name == "emphasis":
        for place, token in enumerate(state.tokens[start - end :], start):
            token.meta["place"] = place
        return []
    if name == "entity":
        return [(start, end, state.tokens[-1].content.replace("\n", " "))]
    if name == "escape":
        return (
            []
            if re.match(r"[\w ]|[^\x00-\x7f]", text[start + 1].replace("_", ""))
            else [(start, start + 1, "")]
        )
    if name in ("backticks", "autolink"):
        width = 1 if name == "autolink" else end - start - len(text[start:end].lstrip("`"))
        return [] if width == end - start else [(start, start + width, ""), (end - width, end, "")]
    label = start + (name == "image")
    if name == "image" and not (text[:start].strip(" \n>[") or text[end:].strip()):
        return [(start, end, "")]  # a picture by itself; among words it may be a tick, and its text stays
    return [(start, label + 1, ""), (state.md.helpers.parseLinkLabel(state, label), end, "")]


def _emphasis(text: str, tokens: list[Token]) -> Iterator[_Edit]:
    opened: list[tuple[int, int]] = []
    for token in tokens:
        if "place" not in token.meta or not token.nesting:
            continue
        place, width = token.meta["place"], len(token.markup)
        if token.nesting > 0:
            opened.append((place + 1 - width, place + 1))
            continue
        start, end = opened.pop()
        if not re.fullmatch(r"[\w)]\*[\w(]", text[max(start - 1, 0) : end + 1]):  # "2*3*4" is not 234
            yield from ((start, end, ""), (place, place + width, ""))
