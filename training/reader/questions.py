"""The corpus as labelled questions for the judges, worded exactly as the reader words them."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rebut.discourse.units import Role, Segment, Unit
from rebut.models.embedding import Embedder
from rebut.readers.local import judges, wording
from rebut.readers.local.limits import candidates, limits
from rebut.readers.local.outcomes import Mention, mentions, nearness, worth_comparing
from training.reader.corpus import Example, Mark, Marked
from training.reader.gold import gold_segments, sentences_of

_TRUTH = {"yes": judges.YES, "?": judges.UNKNOWN, "no": judges.NO}


@dataclass(frozen=True)
class Labelled:
    kind: str
    question: judges.Question
    label: int


def _read(marked: Marked) -> tuple[list[Segment], dict[Unit, Mark]]:
    found = [pair for sentence in sentences_of(marked) for pair in gold_segments(marked, sentence)]
    return [segment for segment, _ in found], {
        unit: mark for _, marks in found for unit, mark in marks.items()
    }


def _conditions(example: Example) -> dict[str, str]:
    segments, marks = _read(example.source)
    units = [(segment, unit) for segment in segments for unit in segment.having(*wording.CONDITIONS)]
    return {marks[unit].name: wording.condition(segment, unit) for segment, unit in reversed(units)}


def fact_questions(example: Example) -> Iterator[Labelled]:
    conditions = _conditions(example)
    for case in example.cases:
        for name, value in case.facts.items():
            if name not in conditions:
                continue
            if value in _TRUTH:
                yield Labelled("fact", judges.fact_question(case.text, conditions[name]), _TRUTH[value])
            if value not in ("yes", "no") and (bounds := limits(conditions[name])):
                found, start = candidates(case.text, bounds[0]), case.text.find(value)
                tied = [f for f in found if value != "?" and f.start < start + len(value) and f.end > start]
                for figure in found if value == "?" or len(tied) == 1 else []:
                    meaning = wording.blanked(conditions[name], bounds)
                    question = judges.value_question(case.text, meaning, figure, bounds[0], len(found))
                    yield Labelled("value", question, judges.YES if figure in tied else judges.UNKNOWN)


def near_miss_questions() -> Iterator[Labelled]:
    lines = Path(__file__).with_name("near_misses.txt").read_text("utf-8").splitlines()
    for case, _, conditions in (line.partition(" :: ") for line in lines if not line.startswith("#")):
        for sign, text in ((each[0], each[1:]) for each in conditions.split("; ")):
            condition = wording.as_sentence(text if text.endswith(".") else wording.phrase(text))
            yield Labelled("near miss", judges.fact_question(case, condition), "+?-".index(sign))


def _identity(text: str, mark: Mark) -> tuple[str, bool]:
    return mark.name or "_", not wording.is_free(text) if mark.sign == "=" else mark.sign != "-"


def _label(first: tuple[str, bool], second: tuple[str, bool]) -> int:
    if first[0] != second[0] or first[0] == "_":
        return judges.UNRELATED
    return judges.SAME if first[1] == second[1] else judges.OPPOSITE


def _claims(case: str, answer: Marked) -> Iterator[tuple[str, tuple[str, bool]]]:
    segments, marks = _read(answer)
    for mention in mentions(segments):
        text = mention.text
        if text.lower() in ("yes.", "no."):
            text = wording.as_addressed(wording.statement(case, affirmed=text.lower() == "yes."))
        yield text, _identity(text, marks[mention.units[0]])


def outcome_questions(example: Example, embedder: Embedder) -> Iterator[Labelled]:
    segments, marks = _read(example.source)
    found: list[Mention] = list(mentions(segments))
    names = [_identity(mention.text, marks[mention.units[0]]) for mention in found]
    vectors = embedder.embed([mention.text for mention in found])
    is_open = [mention.units[0].role is Role.LEFT_OPEN for mention in found]
    for earlier, later in worth_comparing(found, vectors):
        if not is_open[earlier] and not is_open[later] and {names[earlier][0], names[later][0]} != {"_"}:
            question = judges.outcome_question(
                found[earlier].text, found[later].text, nearness(found, earlier, later)
            )
            yield Labelled("link", question, _label(names[earlier], names[later]))
    draw = random.Random(example.id)
    for case in example.cases:
        for text, name in (claim for answer in case.answers for claim in _claims(case.text, answer)):
            order = [int(at) for at in np.argsort(-vectors @ embedder.embed([text])[0]) if not is_open[at]]
            related = [at for at in order if _label(names[at], name) != judges.UNRELATED]
            others = [at for at in order if at not in related][:3]
            for at in (
                draw.sample(related, min(2, len(related)))
                + others[:1]
                + draw.sample(others[1:], len(others) > 1)
            ):
                yield Labelled(
                    "claim", judges.outcome_question(found[at].text, text), _label(names[at], name)
                )
