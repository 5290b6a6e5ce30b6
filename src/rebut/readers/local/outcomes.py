"""The outcomes that a text speaks of, and which pairs of them are worth comparing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.outline import Sentence
from rebut.readers.local import wording
from rebut.readers.local.network import Array

_NEIGHBOURS = 2
_NEAREST = 2
_LEAST_LIKENESS = 0.25


@dataclass(frozen=True, eq=False)
class Mention:
    """One place where a text lays down an outcome."""

    segment: Segment
    units: tuple[Unit, ...]
    text: str
    cell: str = ""

    @property
    def words(self) -> str:
        """The outcome's own words, without the subject or topic that `text` may add."""
        return self.cell or " ".join(unit.text for unit in self.units) or self.text

    @property
    def is_plain(self) -> bool:
        conditions = self.segment.having(*wording.CONDITIONS, Role.OTHERWISE, Role.SAME_CONDITIONS)
        return self.segment.plain > 0.8 and not conditions and not self.cell


def _groups(segment: Segment) -> list[list[Unit]]:
    """Pieces of an outcome that a condition splits belong together; those joined by "and" do not."""
    groups: list[list[Unit]] = []
    for unit in segment.having(Role.OUTCOME, Role.LEFT_OPEN):
        joint = segment.before(unit).strip(" ,;:")
        if groups and (joint not in ("and", "but") or len(groups[-1][0].text.split()) < 3):
            groups[-1].append(unit)
        else:
            groups.append([unit])
    return groups


def _topic(sentence: Sentence) -> str:
    topic = sentence.stem if sentence.stem and len(sentence.stem.text.split()) < 9 else sentence.heading
    if topic is None or (topic.passage.span[0] < 4 and not topic.text.endswith((":", "?"))):
        return ""  # the document's title says nothing about one rule
    return topic.text


def mentions(segments: Iterable[Segment]) -> Iterator[Mention]:
    last: Mention | None = None
    for segment in segments:
        sentence = segment.sentence
        for units in _groups(segment):
            previous = last.segment.sentence if last else None
            near = previous and (previous.paragraph == sentence.paragraph or previous is sentence.stem)
            text = wording.resolved(
                wording.outcome(segment, units),
                last.text if last and near else "",
                _topic(sentence),
                continues=previous is sentence,
            )
            last = Mention(segment, tuple(units), text)
            yield last


def worth_comparing(found: Sequence[Mention], vectors: Array) -> Iterator[tuple[int, int]]:
    """Each mention meets its neighbours and the few most like it, so the model's work grows linearly."""
    plain = np.array([mention.is_plain for mention in found])
    for later, mention in enumerate(found):
        likeness = np.where(plain[:later] & plain[later], -1, vectors[:later] @ vectors[later])
        section = mention.segment.sentence.section
        near = [at for at in range(max(0, later - _NEIGHBOURS), later) if likeness[at] > -1]
        near = [at for at in near if found[at].segment.sentence.section == section]
        likeness[near] = -1
        alike = [int(at) for at in np.argsort(-likeness, kind="stable")[:_NEAREST]]
        yield from (
            (earlier, later) for earlier in near + [at for at in alike if likeness[at] > _LEAST_LIKENESS]
        )


def nearness(found: Sequence[Mention], earlier: int, later: int) -> tuple[float, ...]:
    first, second = found[earlier].segment, found[later].segment
    return (
        first.sentence is second.sentence,
        first.sentence.paragraph == second.sentence.paragraph,
        first.sentence.section == second.sentence.section,
        later - earlier == 1,
        first is second,
    )
