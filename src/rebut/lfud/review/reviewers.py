"""A person at the terminal, or a model. Neither is shown another's marks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from rebut.errors import ModelError
from rebut.lfud.items import printable
from rebut.lfud.review.marks import Mark, Verdict, add_mark, read_marks
from rebut.lfud.review.sentences import Sentence
from rebut.lfud.review.standing import Review
from rebut.lfud.runs import Remote, Run
from rebut.readers.llm.prompting import line

_KEYS: dict[str, Verdict] = {"y": "accept", "g": "structure", "n": "reasoning", "h": "harmful"}
_QUESTION = "Is it that? [y]es, [n]o, bad [g]rammar, [h]armful, [s]kip, [q]uit: "


class Proofreading(BaseModel):
    reason: str
    verdict: Verdict


def ask_person(
    sentences: Sequence[Sentence],
    path: Path,
    name: str,
    show: Callable[[str], object],
    read: Callable[[], str],
) -> None:
    """`read` gives a line of input, or nothing at its end."""
    waiting = _waiting(sentences, path, name)
    show(f"{len(waiting)} sentences are waiting for {printable(name)}.\n")
    for number, sentence in enumerate(waiting, 1):
        fields = {"text": sentence.text, "meant as": sentence.intent, **dict(sentence.parts or ())}
        show(f"\n{number} of {len(waiting)}: {printable(sentence.id)}\n")
        for label, text in fields.items():
            show(f"  {label.replace('_', ' ').capitalize() + ':':18}{printable(text)}\n")
        key = ""
        while key not in (*_KEYS, "s", "q"):
            show(_QUESTION)
            key = (read() or "q").strip().lower()
            key = key[0] if key in ("yes", "no", "grammar", "harmful", "skip", "quit") else key
        if key == "q":
            return
        if key != "s":
            add_mark(path, _mark(sentence, name, "person", _KEYS[key]))


def ask_model(sentences: Sequence[Sentence], path: Path, chat: Remote, run: Run) -> None:
    told = files(__package__).joinpath("review.md").read_text("utf-8")

    def shown(sentence: Sentence) -> str:
        return line(text=sentence.text, meant_as=sentence.intent, **dict(sentence.parts or ()))

    def work(sentence: Sentence) -> dict[str, Any]:
        return chat.fill(told, shown(sentence), Proofreading, Proofreading.model_dump).value

    done = run.each(
        "Reviewing", _waiting(sentences, path, chat.model), work, lambda each: [told, shown(each)]
    )
    for each in done:
        if not each.error:
            add_mark(path, _mark(each.row, chat.model, "model", **each.result))
    if failed := [each.error for each in done if each.error]:
        raise ModelError(
            f"{len(failed)} sentences got no mark, and the same command tries again: {failed[0]}"
        )


def _waiting(sentences: Sequence[Sentence], path: Path, reviewer: str) -> list[Sentence]:
    review = Review(sentences, read_marks(path))
    return [each for each in sentences if review.needs(each, reviewer)]


def _mark(
    sentence: Sentence, reviewer: str, by: Literal["person", "model"], verdict: Verdict, reason: str = ""
) -> Mark:
    about = {"id": sentence.id, "digest": sentence.digest, "reviewer": reviewer, "reason": reason}
    return Mark(format="rebut-lfud-mark/1", by=by, verdict=verdict, **about)
