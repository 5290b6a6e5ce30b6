"""Having a reader read only the sentences that need it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from rebut.authoring.editing.statements import pruned, without
from rebut.authoring.ledger import drafted_rules
from rebut.authoring.sentences import Sentence, sentences_of
from rebut.documents.document import Document
from rebut.policy.policy import Policy
from rebut.readers.reader import Reader, Reviser


def reread(policy: Policy, documents: Sequence[Document], due: Sequence[Sentence], reader: Reader) -> Policy:
    """The reader's statements on the `due` sentences, and perhaps on their neighbours."""
    if not due:
        return Policy()
    if isinstance(reader, Reviser):
        settled = pruned(without(policy, drafted_rules(policy)), policy)
        return reader.revise(settled, documents, [each.quote for each in due])
    sections = {(each.quote.source, each.section) for each in due}
    touched = [each for each in documents if any(name == each.name for name, _ in sections)]
    return reader.compile(
        [_excerpt(each, {n for name, n in sections if name == each.name}) for each in touched]
    )


def _excerpt(document: Document, sections: set[int]) -> Document:
    """The document with its other sections blanked, so that every span stays as it is.

    If the sections would then read otherwise, as when a footnote lies elsewhere, it is the whole document.
    """
    text, sentences = document.text, sentences_of([document])
    firsts = [next(run) for _, run in groupby(sentences, lambda each: each.section)]
    starts = [0, *(text.rfind("\n", 0, each.quote.span[0]) + 1 for each in firsts[1:]), len(text)]
    pieces = (
        text[start:end] if first.section in sections else "\n" * (end - start)
        for first, start, end in zip(firsts, starts, starts[1:], strict=False)
    )
    excerpt = Document(document.name, "".join(pieces), document.pages)
    wanted = [(each.key, each.quote) for each in sentences if each.section in sections]
    return excerpt if [(each.key, each.quote) for each in sentences_of([excerpt])] == wanted else document
