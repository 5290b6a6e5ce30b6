"""A source text and exact quotations from it."""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from rebut.documents.markdown.shown import shown
from rebut.documents.markdown.traced import GAP, Traced

_HEADING = re.compile(r"^ {0,3}(?:#{1,6}[ \t]+(\S.*)|(\w[^\n|]*)\n {0,3}(?:={2,}|-{2,})[ \t]*$)", re.M)


@dataclass(frozen=True)
class Quote:
    """`text` is exactly the characters at `span` in the source named `source`."""

    source: str
    span: tuple[int, int]
    text: str
    heading: str | None = None
    page: int | None = None


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    pages: tuple[int, ...] = ()  #: where each page starts in the text, if the file has pages

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode("utf-8", "surrogatepass")).hexdigest()

    @cached_property
    def shown(self) -> Traced:
        """The text as plain Markdown, without what its reader does not see."""
        return shown(self.name, self.text)

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        return [
            (self.shown.places[each.start()], (each[1] or each[2]).replace(GAP, "").rstrip("# \t").lstrip())
            for each in _HEADING.finditer(self.shown.text)
        ]

    def quote(self, start: int, end: int) -> Quote:
        above = bisect_right(self._headings, start, key=lambda heading: heading[0])
        heading = self._headings[above - 1][1] if above else None
        page = bisect_right(self.pages, start) or None
        return Quote(self.name, (start, end), self.text[start:end], heading, page)
