"""The case as premises that are short enough to judge."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rebut.documents.conversation import Conversation, Turn
from rebut.documents.document import Document, Quote
from rebut.documents.outline import outline
from rebut.readers.local import wording
from rebut.readers.local.figures import figures
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.network import Array

YES_OR_NO = re.compile(r"(?:(?P<yes>yes|yeah|yep)|no|nope)(?: *[,.!:;—–-]+ *|$)", re.I)
_PIECE_WORDS = 120
_RETRIEVED = 3


@dataclass(frozen=True)
class Said:
    """A sentence of the case, made whole if it only answers a question."""

    text: str
    quote: Quote


@dataclass(frozen=True)
class Piece:
    said: tuple[Said, ...]

    @cached_property
    def text(self) -> str:
        return " ".join(each.text for each in self.said)

    def at(self, place: int) -> Said:
        """The sentence that holds this character of `text`."""
        ends = np.cumsum([len(each.text) + 1 for each in self.said])
        return self.said[min(int(np.searchsorted(ends, place, "right")), len(ends) - 1)]


def is_question(text: str) -> bool:
    return text.rstrip("\"') ").endswith("?")


def _without_ignorance(text: str) -> str:
    found = cue("ignorance").search(text)
    if not found or is_question(text):
        return text
    rest = re.split(r"[,;] (?:but|though|although|and) ", text[found.end() :], maxsplit=1)[1:]
    kept = [re.sub(r"\W*(?:\b(?:but|though|although|and)\W*)?$", "", text[: found.start()]), *rest]
    return " ".join(wording.as_sentence(each) for each in kept if each)


@lru_cache(maxsize=1024)
def _sentences(turn: Turn) -> tuple[Said, ...]:
    said = [Said(each.text, turn.quote(*each.passage.span)) for each in outline(Document("case", turn.text))]
    # "I'm not sure which plan" says nothing of the plan, but the model would take it for a denial.
    said = [
        Said(kept, each.quote) for each in said if re.search(r"\w", kept := _without_ignorance(each.text))
    ]
    asked = [each.text for each in outline(Document("case", turn.asked)) if is_question(each.text)]
    if said and asked:
        first = said[0].text
        if (reply := YES_OR_NO.match(first)) and not cue("open_question").match(asked[-1]):
            meant = wording.in_voice_of("I", wording.statement(asked[-1], affirmed=bool(reply["yes"])))
            first = f"{meant} {first[reply.end() :]}".strip()
        elif len(first.split()) <= 6 and not figures(asked[-1]):
            first = f"{asked[-1]} {first}"
        said[0] = Said(first, said[0].quote)
    return tuple(said)


def _pieces(said: Sequence[Said]) -> Iterator[Piece]:
    start = words = 0
    for at, each in enumerate(said):
        words += len(each.text.split())
        if words > _PIECE_WORDS and at > start:
            yield Piece(tuple(said[start:at]))
            start, words = at, len(each.text.split())
    if said:
        yield Piece(tuple(said[start:]))


class Evidence:
    def __init__(self, case: Conversation, judge: Judges) -> None:
        self.as_of, self._judge = case.as_of, judge
        self.pieces = [piece for turn in case.evidence for piece in _pieces(_sentences(turn))]
        self.said = [each for piece in self.pieces for each in piece.said]
        self.text = " ".join(piece.text for piece in self.pieces)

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
        order = sorted(
            range(len(self.pieces)), key=lambda at: -max(likeness[each] for each in self.pieces[at].said)
        )
        chosen = set(order[:_RETRIEVED])
        # "Sorry, 55" says nothing about its subject, so it goes with the piece that it corrects.
        corrects = {
            at + 1
            for at in chosen
            if at + 1 < len(order) and cue("correction").search(self.pieces[at + 1].text)
        }
        alone = [
            Piece(self.pieces[at - 1].said * (at in corrects) + self.pieces[at].said)
            for at in sorted(chosen | corrects, reverse=True)
        ]
        return [
            *alone,
            Piece(tuple(each for at in sorted(chosen | corrects) for each in self.pieces[at].said)),
        ]

    def nearest(self, text: str, piece: Piece) -> Said:
        vectors = self._judge.embed([text, *(each.text for each in piece.said)])
        return piece.said[int(np.argmax(vectors[1:] @ vectors[0]))]
