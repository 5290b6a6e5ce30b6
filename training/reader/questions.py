"""The corpus as labelled questions for the judges, worded exactly as the reader words them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.conversation import Conversation
from rebut.readers.local import judges, wording
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.numbers.limits import candidates, limits
from rebut.readers.local.outcomes import Mention, mentions, nearness, worth_comparing
from rebut.readers.local.surroundings import surroundings
from rebut.readers.local.topics import Topic, Topics
from training.reader.corpus import Example, Mark, Marked
from training.reader.gold import gold_segments, sentences_of

Name = tuple[str, bool]  # an outcome, and which way round
_TRUTH = {"yes": judges.YES, "?": judges.UNKNOWN, "no": judges.NO}


@dataclass(frozen=True)
class Labelled:
    kind: str
    question: judges.Question
    label: int
    source: str = ""
    surroundings: tuple[float, ...] = ()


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
                yield Labelled(
                    "fact", judges.fact_question(case.text, conditions[name]), _TRUTH[value], example.id
                )
            if value not in ("yes", "no") and (bounds := limits(conditions[name])):
                found, start = candidates(case.text, bounds[0]), case.text.find(value)
                tied = [f for f in found if value != "?" and f.start < start + len(value) and f.end > start]
                for figure in found if value == "?" or len(tied) == 1 else []:
                    meaning = wording.blanked(conditions[name], bounds)
                    question = judges.value_question(case.text, meaning, figure, bounds[0], len(found))
                    yield Labelled(
                        "value", question, judges.YES if figure in tied else judges.UNKNOWN, example.id
                    )


def near_miss_questions() -> Iterator[Labelled]:
    lines = Path(__file__).with_name("near_misses.txt").read_text("utf-8").splitlines()
    for case, _, conditions in (line.partition(" :: ") for line in lines if not line.startswith("#")):
        for sign, text in ((each[0], each[1:]) for each in conditions.split("; ")):
            condition = wording.as_sentence(text if text.endswith(".") else wording.phrase(text))
            yield Labelled("near miss", judges.fact_question(case, condition), "+?-".index(sign))


def _identity(text: str, mark: Mark) -> Name:
    return mark.name or "_", not wording.is_free(text) if mark.sign == "=" else mark.sign != "-"


def _label(first: Name, second: Name) -> int:
    if first[0] != second[0] or first[0] == "_":
        return judges.UNRELATED
    return judges.SAME if first[1] == second[1] else judges.OPPOSITE


def claims_of(case: str, answer: Marked) -> Iterator[tuple[str, Name]]:
    segments, marks = _read(answer)
    for mention in mentions(segments):
        text = mention.text
        if text.lower() in ("yes.", "no."):
            text = wording.as_addressed(wording.statement(case, affirmed=text.lower() == "yes."))
        yield text, _identity(text, marks[mention.units[0]])


def _links(example: Example, found: list[Mention], names: list[Name], judge: Judges) -> Iterator[Labelled]:
    for earlier, later in worth_comparing(found, judge.embed([mention.text for mention in found])):
        if {names[earlier][0], names[later][0]} != {"_"}:
            question = judges.outcome_question(
                found[earlier].text, found[later].text, nearness(found, earlier, later)
            )
            label = _label(names[earlier], names[later])
            yield Labelled("link", question, label, example.id, surroundings(found, earlier, later, judge))


def topics_of(found: list[Mention], names: list[Name]) -> tuple[list[Topic], list[int]]:
    """The named outcomes, and which mention each of their wordings is."""
    groups: dict[str, list[int]] = {}
    for at, (name, _) in enumerate(names):
        if name != "_":
            groups.setdefault(name, []).append(at)
    topics = [
        Topic(
            tuple(found[at].text for at in group),
            tuple(dict.fromkeys(found[at].segment.sentence.text for at in group)),
        )
        for group in groups.values()
    ]
    return topics, [at for group in groups.values() for at in group]


def named_mentions(example: Example) -> tuple[list[Mention], list[Name]]:
    segments, marks = _read(example.source)
    found = [each for each in mentions(segments) if each.units[0].role is not Role.LEFT_OPEN]
    return found, [_identity(mention.text, marks[mention.units[0]]) for mention in found]


def outcome_questions(example: Example, judge: Judges) -> Iterator[Labelled]:
    found, names = named_mentions(example)
    yield from _links(example, found, names, judge)
    listed, places = topics_of(found, names)
    topics = Topics(listed, judge)
    for case in example.cases:
        evidence = Evidence(Conversation.of(case.text), judge)
        for text, name in (claim for answer in case.answers for claim in claims_of(case.text, answer)):
            for rank, candidate in enumerate(topics.shortlist(text, text, evidence)):
                at = places[candidate.place]
                label = _label(names[at], name)
                # The reader seldom gets past the first few, and the rest are mostly easy.
                if rank < 4 or (rank < 6 and zlib.crc32(f"{text}{rank}".encode()) % 3 == 0):
                    question = judges.outcome_question(found[at].text, text)
                    yield Labelled("claim", question, label, example.id, candidate.hints)
