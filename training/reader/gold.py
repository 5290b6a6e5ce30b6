"""The corpus's marks as the segments that a perfect tagger would give."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.document import Document
from rebut.documents.outline import Sentence, outline
from training.reader.corpus import Example, Mark, Marked


def marked_texts(examples: list[Example]) -> Iterator[Marked]:
    for example in examples:
        yield example.source
        yield from (answer for case in example.cases for answer in case.answers)


def sentences_of(marked: Marked) -> list[Sentence]:
    return outline(Document("corpus", marked.text))


def gold_segments(marked: Marked, sentence: Sentence) -> Iterator[tuple[Segment, dict[Unit, Mark]]]:
    places = sentence.passage.places
    cuts = [bisect_left(places, place) for place in marked.breaks if places[0] < place < places[-1]]
    for start, end in pairwise([0, *cuts, len(places)]):
        marks = {}
        for mark in marked.marks:
            first, last = max(start, bisect_left(places, mark.start)), min(end, bisect_left(places, mark.end))
            if first < last:
                marks[Unit(sentence, Role(mark.tag), first, last, float(mark.alternative))] = mark
        plain = all(mark.name == "_" for mark in marks.values() if mark.tag == "O")
        yield Segment(sentence, start, end, tuple(marks), plain=float(plain)), marks
