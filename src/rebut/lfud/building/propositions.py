"""Propositions from the user's list, from their documents, or made up by the model."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from rebut.documents.files import read_text
from rebut.documents.sources import read_documents
from rebut.errors import InputError, ModelError
from rebut.lfud.building.prompting import instructions
from rebut.lfud.items import words_of
from rebut.lfud.runs import Remote, Run
from rebut.lfud.sets import Proposition, Traits
from rebut.lfud.splits import rank
from rebut.models.chat.replies import Form, InvalidReply
from rebut.readers.llm.prompting import line, material

T = TypeVar("T")
_AT_A_TIME = 20
_MOST_WORDS = 60
_PASSAGE = 3000  # characters
_FRUITLESS_ROUNDS = 3


class _Made(BaseModel):
    text: str
    traits: Traits


class _Quoted(_Made):
    quote: str


class Generated(BaseModel):
    propositions: list[_Made]


class Extracted(BaseModel):
    propositions: list[_Quoted]


class Described(BaseModel):
    traits: list[Traits]


def listed(path: Path) -> list[str]:
    """One proposition to a line, each once."""
    found = {}
    for number, raw in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if len(words := words_of(raw)) > _MOST_WORDS:
            raise InputError(
                f"{path}, line {number}: more than {_MOST_WORDS} words, which is no single proposition; "
                "for running text, use --documents"
            )
        if words and words not in found:
            found[words] = " ".join(raw.split())
    if not found:
        raise InputError(f"{path}: has no propositions")
    return list(found.values())


def passages(paths: Iterable[Path]) -> list[tuple[str, str]]:
    """All the documents' text, in pieces, each with its document's name."""
    documents = [document for path in paths for document in read_documents(path)]
    return [(Path(each.name).name, piece) for each in documents for piece in _pieces(each.text)]


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        piece = text[start : start + _PASSAGE]
        if start + _PASSAGE < len(text):
            cuts = (piece.rfind(gap, _PASSAGE // 2) for gap in ("\n\n", ". ", "\n", " "))
            piece = piece[: next((cut + 1 for cut in cuts if cut > 0), _PASSAGE)]
        start += len(piece)
        if re.search(r"\w", piece):
            yield piece.strip()


def sample(things: Sequence[T], limit: int | None, seed: int, key: Callable[[T], str] = str) -> list[T]:
    """A seeded choice, in the order given."""
    chosen = sorted(range(len(things)), key=lambda place: rank(key(things[place]), seed))[:limit]
    return [things[place] for place in sorted(chosen)]


def unique(propositions: Iterable[Proposition]) -> list[Proposition]:
    found: dict[tuple[str, ...], Proposition] = {}
    for each in propositions:
        found.setdefault(words_of(each.text), each)
    return list(found.values())


def mix(propositions: Sequence[Proposition]) -> dict[str, int]:
    """The counts of the paper's table 1."""
    traits = [each.traits for each in propositions]
    named = Counter[str]([*(each.quantity for each in traits), *(each.polarity for each in traits)])
    pronouns, human = sum(each.has_pronoun for each in traits), sum(each.human_subject for each in traits)
    return {
        **{name: named[name] for name in ("singular", "particular", "universal", "affirmative", "negative")},
        "with_pronouns": pronouns,
        "without_pronouns": len(traits) - pronouns,
        "human_subject": human,
        "other_subject": len(traits) - human,
    }


class Collector:
    def __init__(self, chat: Remote, run: Run, seed: int) -> None:
        self._chat, self._run, self._seed = chat, run, seed

    def describe(self, texts: Sequence[str], origin: str) -> list[Proposition]:
        def accept(batch: Sequence[str], reply: Described) -> list[Proposition]:
            if len(reply.traits) != len(batch):
                raise InvalidReply(f"there are {len(batch)} propositions, but {len(reply.traits)} entries")
            pairs = zip(batch, reply.traits, strict=True)
            return [Proposition(text=text, origin=origin, traits=traits) for text, traits in pairs]

        batches = [texts[start : start + _AT_A_TIME] for start in range(0, len(texts), _AT_A_TIME)]
        asked = [(batch, "\n".join(line(proposition=text) for text in batch)) for batch in batches]
        return self._ask("Describing propositions", "describe", asked, Described, accept)

    def extract(self, pieces: Sequence[tuple[str, str]]) -> list[Proposition]:
        def accept(piece: tuple[str, str], reply: Extracted) -> list[Proposition]:
            name, text = piece[0], " ".join(words_of(piece[1]))
            for each in reply.propositions:
                if not (quote := " ".join(words_of(each.quote))) or quote not in text:
                    raise InvalidReply(f"the passage does not hold the quote {each.quote!r}")
            return [_proposition(each, name, each.quote) for each in reply.propositions]

        asked = [(piece, line(passage=piece[1])) for piece in pieces]
        return self._ask("Reading documents", "extract", asked, Extracted, accept)

    def generate(self, count: int, taken: Sequence[Proposition]) -> list[Proposition]:
        """`count` propositions that are not among those `taken`, which the model is not shown."""

        def accept(_: None, reply: Generated) -> list[Proposition]:
            return [_proposition(each, "generated") for each in reply.propositions]

        made: list[Proposition] = []
        fruitless = rounds = 0
        while len(made) < count:
            wanted = [line(count=min(_AT_A_TIME, count - len(made)), round=(rounds := rounds + 1))]
            shown = material({"Wanted": wanted, "Taken": [line(text=each.text) for each in made[-200:]]})
            new = self._ask(
                f"Making propositions, round {rounds}", "generate", [(None, shown)], Generated, accept
            )
            before, made = len(made), unique([*taken, *made, *new])[len(taken) :][:count]
            if (fruitless := fruitless + (len(made) == before)) == _FRUITLESS_ROUNDS:
                raise ModelError(
                    f"{self._chat.model} gave only {len(made)} different propositions of {count}"
                )
        return made

    def _ask(
        self,
        title: str,
        prompt: str,
        asked: Sequence[tuple[T, str]],
        form: type[Form],
        accept: Callable[[T, Form], list[Proposition]],
    ) -> list[Proposition]:
        told = instructions(prompt, "traits")

        def work(row: tuple[T, str]) -> list[Any]:
            reply = self._chat.fill(told, row[1], form, lambda got: accept(row[0], got), sample=self._seed)
            return [each.model_dump() for each in reply.value]

        done = self._run.each(title, asked, work, lambda row: [told, row, self._seed])
        if failed := [row.error for row in done if row.error]:
            raise ModelError(f"{failed[0]}. Finished work is kept, and the same command resumes")
        return [Proposition.model_validate(each) for row in done for each in row.result]


def _proposition(made: _Made, origin: str, quote: str | None = None) -> Proposition:
    if not 0 < len(words_of(made.text)) <= _MOST_WORDS:
        raise InvalidReply(f"a proposition must have 1 to {_MOST_WORDS} words")
    return Proposition(text=" ".join(made.text.split()), origin=origin, quote=quote, traits=made.traits)
