"""The case as premises that are short enough to judge."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from rebut.documents.conversation import Conversation, Speaker, Turn
from rebut.documents.document import Document, Quote
from rebut.documents.json_text import is_record
from rebut.documents.outline import outline
from rebut.readers.local import records, wording
from rebut.readers.local.conduct import only_asks
from rebut.readers.local.corrections import (
    LOOK_BACK,
    corrections,
    may_correct,
    withdraws,
    without_apology,
    without_last_clause,
)
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.network import Array
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.replies import answering

YES_OR_NO = re.compile(r"(?:(?P<yes>yes|yeah|yep)|no|nope)(?: *[,.!:;—–-]+ *|$)", re.I)
_ASKING = f"{cue('auxiliary').pattern}|{cue('open_question').pattern}"
#: A line with no full stop is not the start of the question on the next line.
_BEFORE_QUESTION = re.compile(rf"(?<=\w) *\r?\n(?=[A-Z])(?=(?i:{_ASKING}) [^\n]*\?)")
_PIECE_WORDS = 120
_RETRIEVED, _NEARLY = 3, 0.25


@dataclass(frozen=True)
class Said:
    """A sentence of the case, made whole if it only answers a question."""

    text: str
    quote: Quote
    amended: tuple[tuple[str, Quote], ...] = ()  #: figures put in by a later correction, with its quote
    repeats: tuple[str, ...] = ()  #: figures that it corrects an earlier sentence to


@dataclass(frozen=True)
class Piece:
    said: tuple[Said, ...]

    @cached_property
    def text(self) -> str:
        return " ".join(each.text for each in self.said)

    def at(self, place: int) -> Said:
        """The sentence that holds this character of `text`. A corrected figure quotes its correction."""
        ends = np.cumsum([len(each.text) + 1 for each in self.said])
        said = self.said[min(int(np.searchsorted(ends, place, "right")), len(ends) - 1)]
        quotes = (quote for words, quote in said.amended if self.text.startswith(words, place))
        return replace(said, quote=next(quotes, said.quote))


def is_question(text: str) -> bool:
    return text.rstrip("\"') ").endswith("?")


def _without_ignorance(text: str) -> str:
    found = cue("ignorance").search(text)
    if not found or is_question(text):
        return text
    rest = re.split(r"[,;] (?:but|though|although|and) ", text[found.end() :], maxsplit=1)[1:]
    kept = [re.sub(r"\W*(?:\b(?:but|though|although|and)\W*)?$", "", text[: found.start()]), *rest]
    return " ".join(wording.as_sentence(each) for each in kept if each)


@lru_cache(maxsize=4096)
def _sentences(turn: Turn) -> tuple[Said, ...]:
    if is_record(turn.text):
        return tuple(Said(text, turn.quote(*span)) for text, span in records.fields(turn.text))
    cuts = [0, *(found.end() for found in _BEFORE_QUESTION.finditer(turn.text)), len(turn.text)]
    said = [
        Said(records.spelt_out(each.text), turn.quote(*(start + edge for edge in each.passage.span)))
        for start, end in pairwise(cuts)
        for each in outline(Document("case", turn.text[start:end]))
    ]
    before = outline(Document("case", turn.asked))
    if said and (asked := [each.text for each in before if is_question(each.text) or only_asks(each.text)]):
        if first := _without_ignorance(said[0].text):
            first = answering(asked, first)
        said[0] = Said(first, said[0].quote)
    # "I'm not sure which plan" says nothing of the plan, but the model would take it for a denial.
    return tuple(
        Said(kept, each.quote) for each in said if re.search(r"\w", kept := _without_ignorance(each.text))
    )


def _correct(said: list[Said]) -> None:
    """Put each figure that the last sentence corrects in the place of the one that it replaces."""
    since, quote = max(0, len(said) - LOOK_BACK), said[-1].quote
    found = list(corrections([each.text for each in said[since:]]))
    for each in sorted(found, key=lambda each: each.clause, reverse=True):
        last, (start, end) = said[-1], each.clause
        if each.is_plain:
            said[-1] = replace(last, text=f"{last.text[:start]}{last.text[end:]}")
        else:
            said[-1] = replace(last, repeats=(*last.repeats, each.words))
    for each in sorted(found, key=lambda each: each.old.start, reverse=True):
        old = said[since + each.sentence]
        text = f"{old.text[: each.old.start]}{each.words}{old.text[each.old.end :]}"
        said[since + each.sentence] = replace(old, text=text, amended=((each.words, quote), *old.amended))
    if found:
        said[-1] = replace(said[-1], text=without_apology(said[-1].text))


def _turns(case: Conversation) -> Iterator[list[Said]]:
    said: list[Said] = []
    ends = [0]
    for turn in case.evidence:
        for each in _sentences(turn):
            before = said[-1].text if said else ""
            if said and withdraws(each.text) and not is_question(before):
                said[-1] = replace(said[-1], text=without_last_clause(before))
            said.append(each)
            if turn.speaker is Speaker.USER and may_correct(each.text, before):
                _correct(said)
        ends.append(len(said))
    return ([each for each in said[start:end] if each.text] for start, end in pairwise(ends))


def _retracts(text: str) -> bool:
    """Whether a text opens by taking something back, other than a figure."""
    return bool(cue("correction").match(text)) and not figures(text)


def _pieces(said: Sequence[Said]) -> Iterator[Piece]:
    start = words = 0
    for at, each in enumerate(said):
        words += len(each.text.split())
        if (words > _PIECE_WORDS or _retracts(each.text)) and at > start:
            yield Piece(tuple(said[start:at]))
            start, words = at, len(each.text.split())
    if said:
        yield Piece(tuple(said[start:]))


class Evidence:
    def __init__(self, case: Conversation, judge: Judges) -> None:
        self.as_of = case.day
        self.known, self._judge = dict(case.known), judge
        self.pieces = [piece for turn in _turns(case) for piece in _pieces(turn)]
        self.said = [each for piece in self.pieces for each in piece.said]
        self.text = " ".join(piece.text for piece in self.pieces)
        self._turns = case.evidence

    @cached_property
    def unknown(self) -> list[tuple[str, str]]:
        """The words after each "I don't know", with the source that their turn's quotes name."""
        return [
            (turn.quote(*found.span()).source, re.split(r"[.,;!?]", turn.text[found.end() :])[0])
            for turn in self._turns
            for found in cue("ignorance").finditer(turn.text)
        ]

    @cached_property
    def _vectors(self) -> Array:
        return self._judge.embed([each.text for each in self.said])

    @cached_property
    def question(self) -> str:
        """What the case asks last, which a bare "Yes." answers."""
        asked = [each.text for each in self.said if is_question(each.text)]
        unmarked = [each.text for each in self.said[-1:] if cue("auxiliary").match(each.text)]
        return (asked + unmarked)[-1] if asked or unmarked else ""

    @cached_property
    def assertions(self) -> list[Said]:
        """What the case states. A lone query ("how to boil an egg") states nothing."""
        query = (
            len(self.said) == 1
            and not self.text.endswith((".", "!"))
            and not re.search(r"\b(?:I|[Mm]y)\b", self.text)
        )
        if query or (len(self.said) == 1 and cue("open_question").match(self.text)):
            return []
        return [each for each in self.said if not is_question(each.text) and each.text != self.question]

    def likeness(self, vectors: Array) -> Array:
        """For each vector, how like it the case's nearest sentence is."""
        return np.asarray((vectors @ self._vectors.T).max(axis=1, initial=0))

    def about(self, text: str) -> list[Piece]:
        """The premises to try in turn: the likeliest pieces, newest first, and then those together."""
        if len(self.pieces) <= 1:
            return self.pieces
        likeness = dict(zip(self.said, self._vectors @ self._judge.embed([text])[0], strict=True))
        scores = [max(likeness[each] for each in piece.said) for piece in self.pieces]
        order = sorted(range(len(scores)), key=lambda at: -scores[at])
        # However often a thing was said before, the last word on it must be heard.
        latest = max(at for at in order if scores[at] >= scores[order[0]] - _NEARLY)
        chosen = {*order[:_RETRIEVED], latest}
        # "Sorry, it wasn't" may not name its subject, so it is also read with the piece that it corrects.
        corrects = {
            at + 1
            for at in chosen
            if at + 1 < len(order) and cue("correction").search(self.pieces[at + 1].text)
        }
        tried: list[Piece] = []
        for at in sorted(chosen | corrects, reverse=True):
            piece = self.pieces[at]
            if at not in corrects or not figures(piece.text):
                tried.append(piece)
            if at in corrects:
                tried.append(Piece(self.pieces[at - 1].said + piece.said))
        together = Piece(tuple(each for at in sorted(chosen | corrects) for each in self.pieces[at].said))
        return [*tried, together]

    def nearest(self, text: str, piece: Piece) -> Said:
        vectors = self._judge.embed([text, *(each.text for each in piece.said)])
        return piece.said[int(np.argmax(vectors[1:] @ vectors[0]))]
