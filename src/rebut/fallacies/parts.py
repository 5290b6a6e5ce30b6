"""A text of any length, as parts of about one argument each. Together they hold all of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rebut.documents.passage import Passage

Span = tuple[int, int]

_FEWEST_WORDS = 25  # a shorter paragraph is often one step, or one turn of a dialogue
_MOST_WORDS = 120
_MOST_LETTERS = 1000  # of a sentence; one that never ends is taken in pieces
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n\s*")
_ITEM = re.compile(r"\n(?=[ \t]*(?:[-*•+#]+|\d{1,3}[.)])[ \t])")


@dataclass(frozen=True)
class Part:
    passage: Passage
    sentences: tuple[Span, ...]  #: in `passage.text`

    @property
    def text(self) -> str:
        return self.passage.text

    def place(self, span: Span) -> Span:
        """Where a stretch of this part stands in the original."""
        return self.passage.cut(*span).span

    def around(self, place: Span) -> list[Part]:
        """The sentences before a stretch of the original, and those after it."""
        sentences = [self.passage.cut(*span) for span in self.sentences]
        before = [each for each in sentences if each.span[1] <= place[0]]
        after = [each for each in sentences if each.span[0] >= place[1]]
        return [_joined(run) for run in (before, after) if run]


def overlap(one: Span, other: Span) -> int:
    """The characters that two spans share."""
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def parts_of(text: str) -> list[Part]:
    return _parts(_groups(text))


def readings_of(text: str) -> list[Part]:
    """The parts, and a short ending by itself too: it may owe nothing to the sentence before it."""
    groups = _groups(text)
    return _parts(groups) + ([_joined(groups[-1])] if _ends_short(groups) else [])


def _groups(text: str) -> list[list[Passage]]:
    groups: list[list[Passage]] = []
    for sentences in _paragraphs(text):
        if groups and _words(groups[-1]) < _FEWEST_WORDS:
            groups[-1] += sentences
        elif sentences:
            groups.append(sentences)
    return groups


def _parts(groups: list[list[Passage]]) -> list[Part]:
    if _ends_short(groups):
        *earlier, last = groups
        groups = [*earlier, [earlier[-1][-1], *last]]  # the whole paragraph before it would drown it
    return [_joined(run) for group in groups for run in _runs(group)]


def _ends_short(groups: list[list[Passage]]) -> bool:
    return len(groups) > 1 and _words(groups[-1]) < _FEWEST_WORDS


def _stretches(text: str, mark: re.Pattern[str], span: Span) -> Iterator[Span]:
    return pairwise([span[0], *(found.end() for found in mark.finditer(text, *span)), span[1]])


def _paragraphs(text: str) -> Iterator[list[Passage]]:
    for paragraph in _stretches(text, _PARAGRAPH, (0, len(text))):
        items = (Passage.of(text, [item]) for item in _stretches(text, _ITEM, paragraph))
        yield [piece for item in items for sentence in item.sentences() for piece in _pieces(sentence)]


def _pieces(sentence: Passage) -> Iterator[Passage]:
    start = 0
    while len(sentence.text) - start > _MOST_LETTERS:
        end = sentence.text.rfind(" ", start + 1, start + _MOST_LETTERS) + 1 or start + _MOST_LETTERS
        yield sentence.cut(start, end).strip()
        start = end
    yield sentence.cut(start).strip()


def _words(sentences: list[Passage]) -> int:
    return sum(max(each.text.count(" ") + 1, len(each.text) // 10) for each in sentences)


def _runs(sentences: list[Passage]) -> Iterator[list[Passage]]:
    """A long paragraph in near-equal runs. Neighbours share a sentence, so a step keeps its premise."""
    total = _words(sentences)
    size = total / -(-total // _MOST_WORDS)
    start = seen = 0
    for end, sentence in enumerate(sentences, 1):
        seen += _words([sentence])
        if seen >= size or end == len(sentences):
            yield sentences[max(start - 1, 0) : end]
            start, seen = end, 0


def _joined(sentences: list[Passage]) -> Part:
    places: list[int] = []
    spans = []
    for sentence in sentences:
        spans.append((len(places), len(places) + len(sentence.text)))
        places += [*sentence.places, sentence.places[-1]]
    return Part(Passage(" ".join(each.text for each in sentences), tuple(places[:-1])), tuple(spans))
