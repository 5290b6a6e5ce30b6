"""Take out what a page does not show as live text: front matter, comments and struck words."""

from __future__ import annotations

import re

from rebut.documents.markdown.traced import GAP, Traced, between, outside_code

_KEY = r"""(?:["'a-z_][^\n:=]{0,60}|[\w-]{1,60})"""
_FRONT_MATTER = re.compile(
    r"\A[\ufeff\s]*(?:"
    rf"---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*+(?:{_KEY}:(?s:\s.*?))??^(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\n(?s:.*?)^\+\+\+)[ \t]*$",
    re.M,
)
_COMMENT = "|".join(
    [
        r"<!--(?s:.*?)(?:--!?>|(?P<unclosed>\Z))",
        between(r"\{%-?\s*(?:comment|if false)\s*-?%\}", r"\{%-?\s*end(?:comment|if)\s*-?%\}"),
        between(r"\{\{[<%]\s*comment\s*[>%]\}\}", r"\{\{[<%]\s*/comment\s*[>%]\}\}"),
        between(r"\{::comment\}", r"\{:/(?:comment)?\}"),
        between(r"\{\{?-?\s*/\*", r"\*/\s*-?\}\}?"),
        between(r"\{#\s", r"#\}"),
        between(r"<%#", r"%>"),
        between(r"\{>>", r"<<\}"),
        between(r"(?<!\S)%%", r"%%(?!\S)"),
    ]
)
_COMMENTS = outside_code(rf"(?:{_COMMENT})(?P<rest>[ \t]*\n)?")
#: In reStructuredText, a block after ".." that is no directive, note or target.
_RST_COMMENT = re.compile(r"^\.\.(?: (?![\w:-]+::|\[).*)?\n(?:\n*[ \t]+\S.*\n?)*", re.M)
_IN_PARAGRAPH = r"(?:[^~\n]|~(?!~)|\n(?![ \t>]*(?:\n|[-*+|#]+ |\d+\. )))"
#: A letter with a combining stroke through it. Struck text in a PDF is marked in this way too.
STROKE = "\u0336"
CROSSED_OUT = re.compile(f"(?:[^\n\f][\u0335{STROKE}])+")
_STRUCK = outside_code(
    CROSSED_OUT.pattern,
    between(r"\{--", r"--\}"),
    r"\{~~[^~]*~>(?P<put>[^~]*)~~\}",
    r"\{(?:\+\+|==)(?P<added>[^{}]*)(?:\+\+|==)\}",
    rf"(?<!~)~~(?!~){_IN_PARAGRAPH}+?~~(?!~)",
    # GitHub also strikes between single tildes. "~5 to ~10 days" and "10~20" are left.
    r"(?<![\w~/])~(?=[^\s~])[^~\n|]+(?<=[^\s(/–-])~(?![\w~£$€])",
)


class UnreadableError(Exception):
    """What a reader sees at `place` cannot be told from the source."""

    def __init__(self, place: int, reason: str) -> None:
        super().__init__(reason)
        self.place = place


def has_front_matter(text: str) -> bool:
    return _FRONT_MATTER.match(text) is not None


def without_comments(source: Traced) -> Traced:
    source = source.rewritten(_FRONT_MATTER, lambda _: [])

    def removed(found: re.Match[str]) -> list[str]:
        if found["unclosed"] is not None:
            raise UnreadableError(source.places[found.start()], "a comment is never closed; end it with -->")
        # A comment on lines of its own goes with them, so that it does not cut a table in two.
        before = source.text[max(found.start() - 80, 0) : found.start()].rpartition("\n")[2]
        return ["\n"] if found["rest"] and before.strip() else []

    return source.rewritten(_COMMENTS, removed)


def without_rst_comments(source: Traced) -> Traced:
    return source.rewritten(_RST_COMMENT, lambda _: ["\n"])


def without_struck(source: Traced) -> Traced:
    return source.rewritten(_STRUCK, lambda found: [found.span(found.lastgroup) if found.lastgroup else GAP])
