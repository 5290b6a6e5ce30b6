"""Refuse a page whose site generator would put the text of another file into it."""

from __future__ import annotations

import logging
import re

from rebut.documents.markdown.traced import Traced, outside_code
from rebut.documents.markdown.withdrawn import UnreadableError

_TEXT_FILE = r"\.(?:md|mdx|markdown|txt|rst|adoc)\b"
_INCLUDES = outside_code(
    # Liquid, Jinja, ERB, mdBook and MkDocs also include layout and code, so the file's kind decides.
    rf"(?:\{{%-?\s*(?:include|render)[\w-]*|<%=\s*(?:partial|render)|\{{\{{\s*#include|\{{!)"
    rf"""[ (]*["']?[\w./-]{{1,200}}{_TEXT_FILE}""",
    rf"""^[ \t]*-+8<-+\s+["']?[\w./-]{{1,200}}{_TEXT_FILE}""",
    r"\{%-?\s*data\s+reusables\.[\w.-]+",
    r"\{\{[<%]\s*(?:include|readfile|excerpt-include)\s(?![^}\n]{0,200}\bcode=)[^}\n>%]{1,200}",
    r"^[ \t]*(?:\.\. include::|[`:]{3,}\{include\}) .+",
    r"\[!(?i:include) ?\[[^]\n]{0,200}\]\([^)\n]{1,200}\)\]",
    rf"!\[\[[^].\n]{{1,200}}(?:{_TEXT_FILE}|\.pdf|\]\])",
    rf"""^import\s+(?P<component>\w+)\s+from\s+["'][^"'\n]+{_TEXT_FILE}["']""",
    r"""\{%-?\s*include\w*\s+["']?(?P<layout>[\w./-]{1,200})["']?\s*-?%\}""",
)
_MYST = re.compile(r"^[ \t]*`{3,}\{include\} .+", re.M)

_log = logging.getLogger(__name__)


def check_includes(name: str, source: Traced) -> None:
    """An include of HTML is most often a banner or a widget, so it is only named in a warning."""
    layouts = []
    for found in (*_INCLUDES.finditer(source.text), *_MYST.finditer(source.text)):
        parts = found.groupdict()
        is_unused = parts.get("component") and not re.search(rf"(?<!\\)<{parts['component']}\b", source.text)
        if parts.get("layout"):
            layouts.append(parts["layout"])
        elif not (parts.get("literal") or is_unused):
            reason = f"{found[0].strip()!r:.100} includes text that is not read"
            raise UnreadableError(
                source.places[found.start()], f"{reason}; use the built page, or paste the text in"
            )
    if layouts:
        listed = ", ".join(dict.fromkeys(layouts))
        _log.warning("%s: included, and not read: %s; use the built page if a rule is there", name, listed)
