"""A source's sentences as a policy stores them."""

from __future__ import annotations

from collections.abc import Sequence

from rebut.documents.blocks import Kind
from rebut.documents.document import Document
from rebut.documents.outline import Sentence
from rebut.documents.passage import Passage
from rebut.policy.policy import Policy
from rebut.policy.records import Form, Quotation

_FORMS = {Kind.HEADING: Form.HEADING, Kind.ITEM: Form.ITEM, Kind.ROW: Form.ROW, Kind.HEADER_ROW: Form.ROW}


def quoted(document: Document, sentences: Sequence[Sentence], first: int = 1) -> list[Quotation]:
    """A quotation for each sentence, numbered from `first`, and placed in the outline."""
    found: list[Quotation] = []
    ending_at = {each.passage.span[1]: f"s{number}" for number, each in enumerate(sentences, first)}
    header = None
    for at, sentence in enumerate(sentences):
        opens = not at or sentence.paragraph != sentences[at - 1].paragraph
        header = sentence if sentence.kind is Kind.HEADER_ROW else header if sentence.cells else None
        above = header if sentence.kind is Kind.ROW and header else sentence.stem or sentence.heading
        quote = document.quote(*sentence.passage.span)
        # Answers cite clauses by number, so the model has to see the numbers.
        number = f"{sentence.clause[-1]}. " if opens and _is_numbered(sentence) else ""
        words = number + sentence.text
        found.append(
            Quotation(
                f"s{first + at}",
                quote,
                reads="" if words == " ".join(quote.text.split()) else words,
                form=_FORMS.get(sentence.kind, Form.OPENING) if opens else Form.SENTENCE,
                under=ending_at.get(above.passage.span[1], "") if above else "",
            )
        )
    return found


def _is_numbered(sentence: Sentence) -> bool:
    above = sentence.stem or sentence.heading
    own = sentence.kind is Kind.HEADING or not above or sentence.clause != above.clause
    return bool(sentence.clause) and own


def all_quoted(policy: Policy) -> list[Quotation]:
    """The policy's quotations, and one for each other quote in it, with a heading where it names one."""
    found, placed = list(policy.quotations), {each.quote for each in policy.quotations}
    headings: dict[tuple[str, str], str] = {}
    for quote in sorted((q for q in policy.quotes if q not in placed), key=lambda q: (q.source, q.span)):
        if quote.heading and (quote.source, quote.heading) not in headings:
            headings[quote.source, quote.heading] = f"#{len(found)}"
            found.append(Quotation(f"#{len(found)}", quote, quote.heading, Form.HEADING))
        if words := Passage.of(quote.text, [(0, len(quote.text))]).text:
            under = headings.get((quote.source, quote.heading or ""), "")
            found.append(Quotation(f"#{len(found)}", quote, words, Form.OPENING, under))
    return found
