"""For each proposition and kind: a fallacy, its halves, and a valid argument in the same style."""

from __future__ import annotations

from collections.abc import Sequence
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
        reply = chat.fill(told, _material(*row), Exercise, lambda got: _checked(got, row[0]), sample=seed)
        return reply.value.model_dump()

    rows = [(proposition, kind) for proposition in propositions for kind in TWELVE]
    entries, missing = [], []
    for done in run.each("Writing sentences", rows, work, lambda row: [told, _material(*row), seed]):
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


def _material(proposition: Proposition, kind: Kind) -> str:
    shown = (line(proposition=text, fallacy=bad, valid=good) for text, bad, good in demonstrations(kind))
    return material(
        {
            "Kind": [f"{name_of(kind)}: {definition_of(kind)}"],
            "Examples": shown,
            "Your proposition": [line(proposition=proposition.text)],
        }
    )


def _checked(reply: Exercise, proposition: Proposition) -> Exercise:
    made = Exercise(**{name: " ".join(text.split()) for name, text in reply})
    if empty := [name for name, text in made if not text]:
        raise InvalidReply(f"`{empty[0]}` is empty")
    problems = [f"`fallacy`: {fault}" for fault in faults(made.fallacy, proposition.text, made.parts)]
    problems += [f"`valid`: {fault}" for fault in faults(made.valid, proposition.text)]
    if words_of(made.fallacy) == words_of(made.valid):
        problems.append("`valid` is the same as `fallacy`")
    if problems:
        raise InvalidReply("; ".join(problems))
    return made
