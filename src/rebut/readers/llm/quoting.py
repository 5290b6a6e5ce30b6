"""Find the words that the model quotes in the text that the user gave."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.documents.passage import Passage

Span = tuple[int, int]


def locate(quoted: str, text: str, taken: Sequence[Span] = ()) -> Span | None:
    """Where `quoted` stands, whatever its case, spacing and quotation marks; outside `taken` if it can."""
    needle = _plain(quoted).text
    if not needle:
        return None
    haystack = _plain(text)
    for words in dict.fromkeys((needle, needle.strip(".,;:!?\"' ") or needle)):
        # "5 kg" is not in "15 kg", nor "used" in "unused". Scripts without spaces have no such edges.
        before = "(?<![A-Za-z0-9])" if re.match("[A-Za-z0-9]", words) else ""
        after = "(?![A-Za-z0-9])" if re.match("[A-Za-z0-9]", words[-1]) else ""
        matches = re.finditer(before + re.escape(words) + after, haystack.text, re.I)
        spans = [haystack.cut(*match.span()).span for match in matches]
        free = [span for span in spans if not any(span[0] < end and start < span[1] for start, end in taken)]
        if spans:
            return (free or spans)[0]
    return None


def gaps(text: str, spans: Sequence[Span]) -> list[str]:
    """The stretches of `text` that no span covers."""
    found, at = [], 0
    for start, end in [*sorted(spans), (len(text), len(text))]:
        found.append(text[at:start].strip())
        at = max(at, end)
    return [gap for gap in found if gap]


def _plain(text: str) -> Passage:
    return Passage.of(text, [(0, len(text))])
