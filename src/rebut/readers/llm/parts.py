"""A source as numbered sentences, cut into parts that fit a prompt.

The model cites sentences by number, so a rule's quote is always text that is really there.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rebut.documents.blocks import Kind
from rebut.documents.document import Document, Quote
from rebut.documents.outline import outline
from rebut.policy.records import Form, Quotation
from rebut.readers.llm.prompting import line

PART_SIZE = 3000  # characters; dense rules give a reply ten times as long, some 8,000 tokens
_FORMS = {
    Kind.HEADING: Form.HEADING,
    Kind.PARAGRAPH: Form.SENTENCE,
    Kind.ITEM: Form.ITEM,
    Kind.HEADER_ROW: Form.ROW,
    Kind.ROW: Form.ROW,
}


@dataclass(frozen=True)
class Numbered:
    number: int
    quote: Quote
    shown: str
    clause: str
    section: tuple[int, int]
    above: tuple[int, ...]  #: its heading, its table's header and the stem of its list
    is_title: bool
    kind: Kind
    text: str  #: without markup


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
            section = (index, sentence.section)
            found.append(
                Numbered(number, quote, shown, clause, section, above, is_title, sentence.kind, sentence.text)
            )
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


def leads(some: Sequence[Numbered], sentences: Sequence[Numbered]) -> list[Numbered]:
    """What these sentences stand under, where it is not among them."""
    numbers = {number for each in some for number in each.above} - {each.number for each in some}
    return [sentences[number - 1] for number in sorted(numbers)]


def quotations(numbers: Collection[int], sentences: Sequence[Numbered]) -> tuple[Quotation, ...]:
    """These sentences with all that they stand under, since a list's item or a table's row needs its lead."""
    kept = [sentences[number - 1] for number in sorted(numbers)]
    while more := leads(kept, sentences):
        kept += more
    return tuple(
        Quotation(
            f"s{each.number}",
            each.quote,
            reads=each.text if each.text.split() != each.quote.text.split() else "",
            form=_FORMS[each.kind],
            under=f"s{each.above[-1]}" if each.above else "",
        )
        for each in sorted(kept, key=lambda each: each.number)
    )


def _size(sentences: Sequence[Numbered]) -> int:
    return sum(len(sentence.quote.text) for sentence in sentences)
