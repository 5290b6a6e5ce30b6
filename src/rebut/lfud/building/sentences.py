"""For each proposition and kind: a fallacy, its halves, and a valid argument in the same style."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import Any

from pydantic import BaseModel

from rebut.lfud.building.prompting import demonstrations, instructions
from rebut.lfud.checks import faults
from rebut.lfud.items import words_of
from rebut.lfud.kinds import TWELVE, Kind, definition_of, name_of
from rebut.lfud.runs import Remote, Run
from rebut.lfud.sets import Entry, Parts, Proposition
from rebut.lfud.splits import rank
from rebut.models.chat.replies import InvalidReply
from rebut.readers.llm.prompting import line, material

_COUNTERPARTS = {"other_conclusion": "conclusion", "other_premise": "premise", "valid": "fallacy"}


class Exercise(BaseModel):
    fallacy: str
    premise: str
    conclusion: str
    other_conclusion: str
    other_premise: str
    valid: str

    @property
    def parts(self) -> Parts:
        return Parts(**self.model_dump(exclude={"fallacy", "valid"}))


def write(
    propositions: Sequence[Proposition], chat: Remote, run: Run, seed: int
) -> tuple[list[Entry], list[str]]:
    """The entries, as yet with no questions, and why any are missing."""
    told = instructions("write")

    def work(row: tuple[Proposition, Kind]) -> dict[str, Any]:
        attempts = count()

        def accept(reply: Exercise) -> Exercise:
            # Only a first reply goes back for its lengths: a model that cannot count still gets a set.
            return _checked(reply, row[0], {} if next(attempts) else _lengths(*row, seed))

        return chat.fill(told, _material(*row, seed), Exercise, accept, sample=seed).value.model_dump()

    rows = [(proposition, kind) for proposition in propositions for kind in TWELVE]
    entries, missing = [], []
    for done in run.each("Writing sentences", rows, work, lambda row: [told, _material(*row, seed), seed]):
        proposition, kind = done.row
        if done.error:
            missing.append(f"{name_of(kind)} for {proposition.text!r}: {done.error}")
            continue
        made, name = Exercise.model_validate(done.result), f"{rank(proposition.text, 0).hex()[:10]}-{kind}"
        shared = {
            "format": "rebut-lfud-set/1",
            "proposition": proposition,
            "writer": chat.model,
            "seed": seed,
        }
        fallacy = {"id": name, "sentence": made.fallacy, "kind": kind, "parts": made.parts}
        valid = {"id": f"{name}-valid", "sentence": made.valid, "kind": None, "parts": None}
        entries += [Entry.model_validate({**shared, **own, "questions": ()}) for own in (fallacy, valid)]
    return entries, missing


def _lengths(proposition: Proposition, kind: Kind, seed: int) -> dict[str, str]:
    """Left alone, a model makes the sound text the longer one. So half of the kinds must have it shorter."""
    places = {
        name: sorted(TWELVE, key=lambda each: rank(f"{name}:{each}:{proposition.text}", seed)).index(kind)
        for name in _COUNTERPARTS
    }
    return {name: "shorter" if place % 2 else "longer" for name, place in places.items()}


def _material(proposition: Proposition, kind: Kind, seed: int) -> str:
    lengths = _lengths(proposition, kind, seed).items()
    shown = (line(proposition=text, fallacy=bad, valid=good) for text, bad, good in demonstrations(kind))
    return material(
        {
            "Kind": [f"{name_of(kind)}: {definition_of(kind)}"],
            "Examples": shown,
            "Your proposition": [line(proposition=proposition.text)],
            "Lengths": (f"`{name}`: {length} than `{_COUNTERPARTS[name]}`" for name, length in lengths),
        }
    )


def _checked(reply: Exercise, proposition: Proposition, lengths: dict[str, str]) -> Exercise:
    made = Exercise(**{name: " ".join(text.split()) for name, text in reply})
    if empty := [name for name, text in made if not text]:
        raise InvalidReply(f"`{empty[0]}` is empty")
    problems = [f"`fallacy`: {fault}" for fault in faults(made.fallacy, proposition.text, made.parts)]
    problems += [f"`valid`: {fault}" for fault in faults(made.valid, proposition.text)]
    if words_of(made.fallacy) == words_of(made.valid):
        problems.append("`valid` is the same as `fallacy`")
    for name, wanted in lengths.items():
        own, other = (len(words_of(getattr(made, field))) for field in (name, _COUNTERPARTS[name]))
        if own > other if wanted == "shorter" else own < other:
            problems.append(f"`{name}` has {own} words, but must be {wanted} than its counterpart's {other}")
    if problems:
        raise InvalidReply("; ".join(problems))
    return made
