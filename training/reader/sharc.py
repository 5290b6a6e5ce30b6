"""Fact questions from OR-ShARC, whose scenarios were written by people and wander off the point."""

from __future__ import annotations

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from rebut.evaluation.datasets import or_sharc
from rebut.evaluation.rows import Part, part_of
from rebut.readers.local import judges, wording
from training.reader.questions import Labelled

_KIND = re.compile(r"(?:Are you|Is it|Is this) (an? .+?)\W*", re.I)


def _condition(question: str, draw: random.Random) -> str:
    kind = _KIND.fullmatch(question)
    if kind and draw.random() < 0.5:
        return wording.as_sentence(wording.phrase(kind[1]))
    return wording.statement(question)


def _answered(turns: list[dict[str, str]]) -> dict[str, str]:
    return {
        turn["follow_up_question"]: turn["follow_up_answer"] for turn in turns if "follow_up_answer" in turn
    }


def sharc_questions(folder: Path) -> Iterator[Labelled]:
    """Only the rule texts of `rebut eval --part tuning` are used, so that the others can measure."""
    tuning = {row.id for row in part_of(list(or_sharc.read(folder)), Part.TUNING)}
    lines = (folder / "open_retrieval_sharc_dev.json").read_text("utf-8").splitlines()
    rows = [
        row for row in map(json.loads, lines) if row["utterance_id"] in tuning and row["scenario"].strip()
    ]
    draw = random.Random(0)
    for row in rows:
        labels = {
            question: judges.YES if answer.lower() == "yes" else judges.NO
            for question, answer in _answered(row["evidence"]).items()
        }
        # What the dialogue went on to ask, the scenario did not say.
        asked = [*_answered(row["history"]), *[row["answer"]] * row["answer"].endswith("?")]
        labels |= {question: judges.UNKNOWN for question in asked[-2:] if question not in labels}
        for question, label in labels.items():
            asking = judges.fact_question(row["scenario"].strip(), _condition(question, draw))
            yield Labelled("sharc", asking, label, row["gold_snippet_id"])
