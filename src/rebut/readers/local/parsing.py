"""Run the tagger over a document."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rebut.discourse.units import Segment
from rebut.documents.outline import Sentence
from rebut.readers.local.entries import with_all_entries, without_aside
from rebut.readers.local.network import members
from rebut.readers.local.repairs import repaired
from rebut.readers.local.tagger import Tagger, contexts, word_vectors

if TYPE_CHECKING:
    from rebut.models.nli import NLI

_BATCH = 64  # sentences whose token states are held at once


def parse(sentences: Sequence[Sentence], nli: NLI) -> list[Segment]:
    """The segments of the sentences, in order. A table's row is one segment with no units."""
    tagger = Tagger(members("tagger"))
    prose = [
        (context, sentence)
        for context, sentence in zip(contexts(sentences), sentences, strict=True)
        if not sentence.cells and any(letter.isalnum() for letter in sentence.text)
    ]
    # A sentence that is repeated is read as it was the first time, so that repeating it changes nothing.
    first: dict[str, str] = {}
    prose = [
        (context if each.stem else first.setdefault(each.text, context), each) for context, each in prose
    ]
    found = {each: [Segment(each, 0, len(each.text), ())] for each in sentences if each.cells}
    for start in range(0, len(prose), _BATCH):
        batch = prose[start : start + _BATCH]
        states = nli.states([(context, sentence.text) for context, sentence in batch])
        for (_, sentence), state in zip(batch, states, strict=True):
            found[sentence] = tagger.segments(sentence, word_vectors(sentence.text, state))
    segments = [without_aside(segment) for sentence in sentences for segment in found.get(sentence, ())]
    return repaired(with_all_entries(segments))
