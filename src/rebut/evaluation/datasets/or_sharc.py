"""OR-ShARC: a government rule text, a scenario and a question. The answer checked is always "Yes."."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from pydantic import AliasChoices, Field

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, json_rows, locate, parsed, text_of
from rebut.evaluation.rows import Label, Row


class Turn(Record):
    question: str = Field(validation_alias=AliasChoices("follow_up_question", "followup_question"))
    answer: str = Field(validation_alias=AliasChoices("follow_up_answer", "followup_answer"))


class Utterance(Record):
    utterance_id: Text
    gold_snippet_id: Text
    question: Text
    scenario: str
    history: list[Turn]
    answer: Text


def read(path: Path) -> Iterator[Row]:
    file = locate(path, "open_retrieval_sharc_dev.json", "open_retrieval_sharc_*.json")
    utterances = list(json_rows(file, Utterance))
    texts = locate(file.parent, "id2snippet.json")
    snippets = parsed(text_of(texts), Record, texts)
    for place, row in utterances:
        source = snippets.get(row.gold_snippet_id) if isinstance(snippets, dict) else None
        if not isinstance(source, str):
            raise InputError(f"{place}: {texts} has no rule text {row.gold_snippet_id!r}")
        history = [f"{turn.question} {turn.answer}." for turn in row.history]
        case = "\n".join(filter(None, (row.scenario.strip(), *history, row.question)))
        # Any other answer is the follow-up question that a missing fact calls for.
        expected = {"Yes": Label.CONFIRMED, "No": Label.DEFEATED}.get(row.answer, Label.UNDECIDED)
        tag = "history" if history else "scenario_only" if row.scenario.strip() else "question_only"
        why = row.answer if expected is Label.UNDECIDED else ""
        yield Row(
            row.utterance_id, row.gold_snippet_id, source, case, "Yes.", expected, (tag,), row.question, why
        )
