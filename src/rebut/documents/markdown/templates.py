"""Take out the directions to a site generator, such as Jekyll, Hugo, Docusaurus or MkDocs."""

from __future__ import annotations

import re

from rebut.documents.markdown.traced import GAP, Traced, between, outside_code
from rebut.documents.markdown.withdrawn import UnreadableError

#: Stands for a value that the generator fills in.
UNKNOWN = "…"
_TAGS = outside_code(
    rf"(?P<tag>{between(r'[{]%', r'%[}]')}|{between(r'[{][{][<%]', r'[>%][}][}]')})",
    rf"(?P<value>(?<!=){between(r'[{][{]', r'[}][}]')}|{between('<%=', '%>')})",
    between("<%", "%>"),
)
_UNIT = re.compile(
    r"[ *_-]*(?:%|(?:(?:working|business|calendar) )?(?:minute|hour|day|week|month|year)s?\b"
    r"|(?:percent|kg|lbs?|km|miles|pounds|dollars|euros)\b)"
)
_BRANCH = re.compile(r"\{%-?\s*(?:else|elsif|elif|when)\b")
_OPTIONAL = re.compile(
    r"\{%-?\s*(?:if|unless)\b(?!\s+true\b)[^%]{0,500}%\}"
    r"(?P<text>(?:(?!\{%-?\s*(?:if|unless|els|elif|end(?:if|unless))).){0,2000}+)(?!\{%-?\s*el)",
    re.S,
)
_TITLE = re.compile(
    r"""\b(?:title|label|summary|heading|question)=(["'])(?P<title>.+?)\1"""
    r"""|^\W+(?:details|tab|expand|accordion)\s+"?(?P<bare>[^="]+?)"?(?:\s+expandable)?\s*[-%>]+\}"""
)
_CONTENT = re.compile(r"""\b(?:content|text)=(["'])(.+?)\1""", re.S)
_STRING = re.compile(r"""\{\{-?\s*(["'])(?![/#])(.*?)\1""")
_LINES = outside_code(
    r"""^import\s+(?:[\w\s{},*$]{1,500}?\sfrom\s+)?["'][^"'\n]+["'];?[ \t]*$""",
    r"^export\s+(?:(?:const|let|var)\s+\w+\s*=|default\s+\w+\s*[(;]|function\s+\w+\().*(?:\n.+)*",
    r"^[ \t]*:{3,}[ \t]*(?:\{[^}\n]*\}|[\w-]+)?[ \t]*\[?(?P<titled>[^]\n{]*).*(?:\n:[\w-]+:.*)*",
    r"""^[ \t]*(?:(?:!!!|\?\?\?\+?)(?:[ \t]+[a-z_ -]+)?|===(?= "))[ \t]*(?:"(?P<quoted>.*)")?[ \t]*$""",
    r"^(?:[-*]|1\.) .*\n\{:toc\}",
    r"^(?:\[TOC\]|\[\[_TOC_\]\]|\[\[!\w+.*\]\]|\([\w-]+\)=)[ \t]*$",
    r"^\*\[[^]\n]+\]:.*",
)
#: A MyST directive is fenced like code. An admonition's text shows, and a picture's address does not.
_MYST = re.compile(r"^(?P<fence>[ \t]*`{3,})\{(?P<name>[\w-]+)\}(?P<title>.*)(?:\n[ \t]*:[\w-]+:.*)*", re.M)
_INLINE = outside_code(
    r"\{:[^{}\n]*\}",
    r"\{ ?[#.][A-Za-z][^{}\n]*\}",
    r"(?<=>)[ \t]*\[![A-Za-z]+\][+-]?",
    r"""(?<!=)\{(?P<quote>["'])(?P<string>[^{}\n]*)(?P=quote)\}""",
)


def without_tags(source: Traced) -> Traced:
    """Liquid, Jinja, Hugo and ERB. The title that a tag gives to a folded section stays."""

    def shown(found: re.Match[str]) -> list[str | tuple[int, int]]:
        def within(part: re.Match[str], group: int | str) -> tuple[int, int]:
            return found.start() + part.start(group), found.start() + part.end(group)

        if found["value"]:
            string = _STRING.match(found[0])
            before, after = (
                source.text[found.start() - 1 : found.start()],
                source.text[found.end() : found.end() + 30],
            )
            if not string and (before in ("£", "$", "€") or _UNIT.match(after)):
                reason = "a template fills in a figure here; use the built page as the source"
                raise UnreadableError(source.places[found.start()], reason)
            return [within(string, 2) if string else UNKNOWN]
        if _BRANCH.match(found[0]):
            reason = "a template chooses between two texts here; use the built page as the source"
            raise UnreadableError(source.places[found.start()], reason)
        if (optional := _OPTIONAL.match(source.text, found.start())) and _has_words(optional["text"]):
            reason = "a template chooses whether to show this text; use the built page as the source"
            raise UnreadableError(source.places[found.start()], reason)
        kept: list[str | tuple[int, int]] = []
        if title := _TITLE.search(found[0]):
            kept += ["\n\n", within(title, "title" if title["title"] else "bare"), "\n\n"]
        if content := _CONTENT.search(found[0]):
            kept.append(within(content, 2))
        return kept

    return source.rewritten(_TAGS, shown)


def _has_words(text: str) -> bool:
    return re.search(r"\w", re.sub(r"<[^<>]*>|\{[{%][^{}]*[%}]\}", "", text)) is not None


def without_directives(source: Traced) -> Traced:
    """MDX's imports, the fences of admonitions, and attribute lists. An admonition's title stays."""

    def fenced(found: re.Match[str]) -> list[str | tuple[int, int]]:
        if found["name"] in ("image", "figure"):
            return [found.span("fence")]
        return [found.span("fence"), "\n", found.span("title")]

    source = source.rewritten(_MYST, fenced).rewritten(
        _LINES, lambda found: ["\n", found.span(found.lastgroup), "\n"] if found.lastgroup else []
    )
    return source.rewritten(_INLINE, lambda found: [found.span("string") if found["string"] else GAP])
