"""The sentences that "clause 4.2" or "paragraph (b)" names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.documents.outline import Sentence

_REFERENCE = re.compile(
    r"\b(?:(?:sub-?)?(?:clause|section|paragraph)|rule|article|condition|regulation|by-?e?law|item|point)s? "
    r"(\d+(?:\.\d+)*)?((?: ?\(\w{1,4}\))*)",
    re.I,
)


def refers_to(text: str, origin: Sentence, sentences: Sequence[Sentence]) -> set[Sentence]:
    """The sentences of the clause that a text names. "Paragraph (2)" is looked for near its origin first."""
    found = _REFERENCE.search(text)
    wanted = (*filter(None, [found[1]]), *re.findall(r"\w+", found[2])) if found else ()
    marker = found[2].strip() if found and not found[1] else ""
    if inline := {
        each
        for each in sentences
        if marker and each.paragraph == origin.paragraph and each.text.startswith(marker)
    }:
        return inline
    for depth in range(len(origin.clause), -1, -1) if wanted else ():
        path = origin.clause[:depth] + wanted
        named = {each for each in sentences if each is not origin and each.clause[: len(path)] == path}
        if named := named or {
            each for each in sentences if not depth and wanted[0] in each.clause and wanted[-1] in each.clause
        }:
            return named
    return set()
