"""A source text and exact quotations from it."""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(\S[^\r\n]*)", re.M)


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

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode("utf-8", "surrogatepass")).hexdigest()

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        return [(found.start(), found[1].rstrip("# \t")) for found in _HEADING.finditer(self.text)]

    def quote(self, start: int, end: int) -> Quote:
        above = bisect_right(self._headings, start, key=lambda heading: heading[0])
        heading = self._headings[above - 1][1] if above else None
        return Quote(self.name, (start, end), self.text[start:end], heading)
