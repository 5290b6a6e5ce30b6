"""A source's sentences, and where a policy's quotes stand among them."""

from __future__ import annotations

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from rebut.documents.blocks import Kind
from rebut.documents.document import Document, Quote
from rebut.documents.outline import outline

_ALIKE = 0.5


@dataclass(frozen=True)
class Sentence:
    quote: Quote
    text: str  #: without markup
    key: str = ""  #: changes with its words, and with its heading, lead-in, list or table's first row
    section: int = 0
    is_title: bool = False


def sentences_of(documents: Iterable[Document]) -> list[Sentence]:
    return [sentence for document in documents for sentence in _sentences(document)]


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:8]


def overlap(one: Quote, other: Quote) -> bool:
    return one.source == other.source and one.span[0] < other.span[1] and other.span[0] < one.span[1]


def places(quote: Quote, document: Document) -> list[Quote]:
    """Wherever the document has the quote's words, however they are spaced. The likeliest place is first."""
    if not (words := quote.text.split()):
        return []
    before, after = r"(?<![^\W_])" * words[0][0].isalnum(), r"(?![^\W_])" * words[-1][-1].isalnum()
    pattern = before + r"\s+".join(map(re.escape, words)) + after
    found = [document.quote(*match.span()) for match in re.finditer(pattern, document.text)]
    return sorted(found, key=lambda each: (each.heading != quote.heading, abs(each.span[0] - quote.span[0])))


def located(quote: Quote, documents: Sequence[Document]) -> Quote | None:
    """Where the quote stands today. Its words have the last say, since its span may be old or missing."""
    for document in sorted(documents, key=lambda each: each.name != quote.source):
        if quote.text and document.text[slice(*quote.span)] == quote.text:
            return document.quote(*quote.span)
        if found := places(quote, document):
            return found[0]
    return None


def successor(quote: Quote, among: Sequence[Sentence]) -> Sentence | None:
    """The sentence that a quote which is gone has most likely become."""

    def likeness(sentence: Sentence) -> float:
        ours, theirs = quote.text.lower().split(), sentence.quote.text.lower().split()
        matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
        shared = sum(block.size for block in matcher.get_matching_blocks())
        return max(matcher.ratio(), 0.9 * shared / max(len(ours), 4))

    best = max(among, key=likeness, default=None)
    return best if best and likeness(best) >= _ALIKE else None


def _sentences(document: Document) -> Iterator[Sentence]:
    found, header = outline(document), None
    items: defaultdict[object, list[str]] = defaultdict(list)
    for each in (each for each in found if each.kind is Kind.ITEM):
        items[each.stem].append(each.text)
    seen: Counter[str] = Counter()
    for each in found:
        above = (each.heading, each.stem, header if each.kind is Kind.ROW else None)
        quote = document.quote(*each.passage.span)
        key = digest([quote.text.split(), quote.heading, [e.text for e in above if e], items.get(each)])
        is_title = each.kind in (Kind.HEADING, Kind.HEADER_ROW)
        yield Sentence(quote, each.text, digest([key, seen[key]]), each.section, is_title)
        seen[key] += 1
        header = each if each.kind is Kind.HEADER_ROW else header
