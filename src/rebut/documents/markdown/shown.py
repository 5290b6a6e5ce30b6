"""A source as plain Markdown: what is left once a site has built it and a browser has drawn it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rebut.documents.markdown.includes import check_includes
from rebut.documents.markdown.inline import unmarked
from rebut.documents.markdown.references import with_raised_notes, without_targets
from rebut.documents.markdown.templates import without_directives, without_tags
from rebut.documents.markdown.traced import Traced, outside_code
from rebut.documents.markdown.withdrawn import (
    UnreadableError,
    has_front_matter,
    without_comments,
    without_rst_comments,
    without_struck,
)
from rebut.errors import InputError

_LINE_END = re.compile(r"\r\n?")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # of text that was copied from a terminal
_RST = re.compile(r"^\.\. (?:_[\w -]+:$|[\w-]+::)", re.M)
_TEMPLATE = re.compile(r"\{%-?\s*(?:extends|block|include)\b")
_SIGNS = outside_code(
    r"(?P<tick>:(?:(?:white_|heavy_)?check_mark|ballot_box_with_check|material-check[\w-]*):)",
    r"(?P<cross>(?<!\w):(?:x|cross_mark|heavy_multiplication_x|no_entry(?:_sign)?|material-close[\w-]*):)",
    r"(?<=[-*+] )(?:(?P<ticked>\[[xX]\])|(?P<box>\[ \]))(?= )",
)
_DRAWN = {"tick": "✓", "cross": "✗", "ticked": "☑", "box": "☐"}
_SYNTAX = re.compile(r"[\\`*_~<&\[{^%]|:(?=[a-z:])|^[!?]")


def shown(name: str, text: str) -> Traced:
    """Inline marks such as emphasis are still in it. They are read one block at a time."""
    source = _with_newlines(text).rewritten(_COLOUR_CODE, lambda _: [])
    if name.lower().endswith(".rst") or _RST.search(source.text):
        source = without_rst_comments(source)
    with _placed(name, text):
        source = without_targets(without_struck(without_directives(_built(name, source))))
        if re.search(r"<[A-Za-z/]", source.text):
            from rebut.documents.markdown.tags import without_html

            source = without_html(name, source)
    return with_raised_notes(source).rewritten(_SIGNS, lambda found: [_DRAWN[found.lastgroup or ""]])


def built(name: str, text: str) -> str:
    """A web page without its template's tags, if it is a template."""
    if not (has_front_matter(_LINE_END.sub("\n", text)) or _TEMPLATE.search(text)):
        return text
    with _placed(name, text):
        return _built(name, _with_newlines(text)).text


def literal(text: str) -> str:
    """One line as Markdown that shows exactly that line."""
    if not _SYNTAX.search(text) or ("<!--" not in text and "{%" not in text and _is_plain(text)):
        return text
    return _SYNTAX.sub(r"\\\g<0>", text)


def _is_plain(text: str) -> bool:
    try:
        return not re.match(r"\*+\s|\[[^]]*\]:", text) and unmarked(shown("text", text).text) == text
    except InputError:
        return False


def _with_newlines(text: str) -> Traced:
    return Traced(text, range(len(text))).rewritten(_LINE_END, lambda _: ["\n"])


def _built(name: str, source: Traced) -> Traced:
    source = without_comments(source)
    check_includes(name, source)
    return without_tags(source)


@contextmanager
def _placed(name: str, text: str) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        line = len(re.findall(r"\r\n?|\n", text[: error.place])) + 1
        raise InputError(f"{name}, line {line}: {error}") from None
