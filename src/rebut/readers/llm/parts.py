"""A source as numbered sentences, cut into parts that fit a prompt.

The model cites sentences by number, so a rule's quote is always text that is really there.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rebut.documents.blocks import Kind
from rebut.documents.document import Document, Quote
from rebut.documents.outline import outline
from rebut.readers.llm.prompting import line

PART_SIZE = 3000  # characters; dense rules give a reply ten times as long, some 8,000 tokens


@dataclass(frozen=True)
class Numbered:
    number: int
    quote: Quote
    shown: str
    clause: str
    section: tuple[int, int]
    above: tuple[int, ...]  #: its heading, its table's header and the stem of its list
    is_title: bool


def numbered(documents: Sequence[Document]) -> list[Numbered]:
    found: list[Numbered] = []
    for index, document in enumerate(documents, 1):
        sentences = outline(document)
        numbers = {sentence: number for number, sentence in enumerate(sentences, len(found) + 1)}
        header = None
        for sentence, number in numbers.items():
            clause = " ".join(sentence.clause)
            shown = line(
                n=number,
                document=index if len(documents) > 1 else None,
                kind=None if sentence.kind is Kind.PARAGRAPH else sentence.kind.name.lower(),
                clause=clause,
                under=numbers[sentence.stem] if sentence.stem else None,
                text=sentence.text,
            )
            leads = (sentence.heading, sentence.stem, header if sentence.kind is Kind.ROW else None)
            above = tuple(numbers[lead] for lead in leads if lead)
            is_title = sentence.kind in (Kind.HEADING, Kind.HEADER_ROW)
            quote = document.quote(*sentence.passage.span)
            found.append(Numbered(number, quote, shown, clause, (index, sentence.section), above, is_title))
            header = sentence if sentence.kind is Kind.HEADER_ROW else header
    return found


def in_parts(sentences: Sequence[Numbered], size: int = PART_SIZE) -> Iterator[list[Numbered]]:
    """Runs of whole sections where they fit, and otherwise of whole sentences."""
    part: list[Numbered] = []
    for _, grouped in groupby(sentences, lambda sentence: sentence.section):
        section = list(grouped)
        for piece in [section] if _size(section) <= size else [[each] for each in section]:
            if part and _size(part) + _size(piece) > size:
                yield part
                part = []
            part += piece
    if part:
        yield part


def _size(sentences: Sequence[Numbered]) -> int:
    return sum(len(sentence.quote.text) for sentence in sentences)
