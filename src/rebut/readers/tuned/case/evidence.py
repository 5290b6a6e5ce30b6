"""The case as lines that may give facts: what the user said, and what tools returned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from rebut.documents.conversation import Conversation, Speaker, Turn
from rebut.documents.document import Quote
from rebut.documents.json_text import is_record
from rebut.documents.passage import Passage
from rebut.language.dates import dates
from rebut.models.runtime import Floats
from rebut.models.tuned import Tokenizer
from rebut.readers.tuned.case.records import fields
from rebut.readers.tuned.source.index import Embed

_LONGEST_LINE = 60  # tokens
_LONGEST_QUESTION = 40
_AS_NEAR = 0.15  # in cosine: an item with a line this close to the best may have the same field


@dataclass(frozen=True)
class Line:
    """A sentence of the case, or a field of a record, as the model is shown it."""

    text: str
    quote: Quote
    record: tuple[int, int] | None = None  #: for a tool's words: their turn, and the item that they are about
    asked: str = ""  #: the bot's question that it replies to, which itself states nothing


class Evidence:
    def __init__(self, case: Conversation, tokenizer: Tokenizer, embed: Embed) -> None:
        self.today = case.day
        self.known = dict(case.known)
        self._tokenizer, self._embed = tokenizer, embed
        self.lines = [
            replace(line, text=self._dated(line.text))
            for number, turn in enumerate(case.evidence)
            for line in self._lines(turn, number)
        ]

    @cached_property
    def question(self) -> str:
        """The end of what the user said, which is what an answer replies to."""
        return " ".join([each.text for each in self.lines if not each.record][-12:])

    def about(self, topics: Sequence[str], tokens: int, among: Sequence[Line] | None = None) -> list[Line]:
        """The lines, in order. If they have too many tokens: the last, and those nearest to some topic."""
        lines = self.lines if among is None else among
        sizes = [self._tokenizer.count(each.asked, each.text) for each in lines]
        if sum(sizes) <= tokens:
            return list(lines)
        likeness = self.likeness(lines, topics)
        ranks = (-likeness).argsort(0, kind="stable").argsort(0, kind="stable").min(1)
        chosen: set[int] = set()
        # The line after one may correct it: "Sorry, 45."
        near = (at + shift for at in np.lexsort((-likeness.max(1), ranks)).tolist() for shift in (0, 1))
        for at in (len(lines) - 1, *near):
            if at < len(lines) and at not in chosen and sizes[at] <= tokens:
                chosen.add(at)
                tokens -= sizes[at]
        return [lines[at] for at in sorted(chosen)]

    def items(self, topic: str) -> list[list[Line]]:
        """The lines of each thing that the tools returned, if it may speak of the topic; the latest first."""
        grouped: dict[tuple[int, int], list[Line]] = {}
        for line in self.lines:
            if line.record:
                grouped.setdefault(line.record, []).append(line)
        found = [grouped[key] for key in sorted(grouped, key=lambda key: (-key[0], key[1]))]
        best = [float(self.likeness(lines, [topic]).max()) for lines in found]
        return [lines for lines, own in zip(found, best, strict=True) if own >= max(best) - _AS_NEAR]

    def nearest(self, topic: str, lines: Sequence[Line]) -> Line:
        return lines[int(self.likeness(lines, [topic]).argmax())] if len(lines) > 1 else lines[0]

    def likeness(self, lines: Sequence[Line], topics: Sequence[str]) -> Floats:
        vectors = self._embed([f"{each.asked} {each.text}".strip() for each in lines])
        return np.asarray(np.einsum("li,ti->lt", vectors, self._embed(topics)))

    def _lines(self, turn: Turn, number: int) -> Iterator[Line]:
        if is_record(turn.text):
            for field in fields(turn.text):
                for _, words in self._chunks(field.words):
                    yield Line(words, turn.quote(*field.span), (number, field.item))
            return
        asked, start = self._asked(turn.asked), 0
        for paragraph in turn.text.splitlines(keepends=True):
            for sentence in Passage.plain(turn.text, [(start, start + len(paragraph))]).sentences():
                for at, words in self._chunks(sentence.text):
                    quote = turn.quote(*sentence.cut(at, at + len(words)).span)
                    yield Line(words, quote, (number, 0) if turn.speaker is Speaker.TOOL else None, asked)
                    asked = ""
            start += len(paragraph)

    def _chunks(self, text: str) -> Iterator[tuple[int, str]]:
        at = 0
        while at < len(text):
            words = self._tokenizer.head(text[at : at + 16 * _LONGEST_LINE], _LONGEST_LINE) or text[at]
            if at + len(words) < len(text):
                words = words[: words.rfind(" ") + 1] or words
            if words.strip():
                yield at, words
            at += len(words)

    def _asked(self, said: str) -> str:
        """Of all that the bot said, only its last question is shown."""
        sentences = Passage.of(said, [(max(0, len(said) - 2000), len(said))]).sentences()
        asked = [each.text for each in sentences if each.text.endswith("?")]
        return f"(Asked: {self._tokenizer.tail(asked[-1], _LONGEST_QUESTION)})" if asked else ""

    def _dated(self, text: str) -> str:
        """After each date, how far it is from today. The model cannot count days."""
        for found in reversed(list(dates(text, self.today))) if self.today else ():
            if isinstance(found.value, date) and self.today and not found.last:
                days = (self.today - found.value).days
                apart = f"{days} days ago" if days >= 0 else f"in {-days} days"
                text = f"{text[: found.end]} ({apart}){text[found.end :]}"
        return text


def pieces(lines: Sequence[Line]) -> tuple[str, ...]:
    """Two pieces of a question for each line: what was asked, and the line itself."""
    return tuple(piece for line in lines for piece in (line.asked, line.text))
