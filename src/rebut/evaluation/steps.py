"""A score for each step of the tuned reader, so that the worst can be found and mended."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from rebut.discourse.parser import Genre, bounded, parse
from rebut.discourse.tree import Act, Role
from rebut.documents.conversation import Conversation
from rebut.documents.outline import Sentence, outline
from rebut.documents.sources import read_document
from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, json_rows
from rebut.evaluation.tables import Table
from rebut.readers.tuned import TunedReader
from rebut.readers.tuned.answer.findings import find
from rebut.readers.tuned.answer.parts import Part, parts_of, sentences_of
from rebut.readers.tuned.case.evidence import Evidence
from rebut.readers.tuned.questions import CASE, Effect, Match, Says, Wording, of_fact, of_match
from rebut.readers.tuned.source.index import Index
from rebut.readers.tuned.source.quotations import quoted

Span = tuple[int, int]
_OVERLAP = 0.7  # of two spans' union, for them to count as the same


class Labels(Record):
    """One row. Each step is scored on the rows that have its fields. See training/tuned/steps.py."""

    document: str = ""
    conditions: list[Span] | None = None
    links: list[tuple[Span, Span]] = []  # noqa: RUF012 (pydantic copies it)
    case: str = ""
    parts: list[tuple[str, Act]] = []  # noqa: RUF012
    claim: str = ""
    deciding: list[Span] = []  # noqa: RUF012
    outcome: str = ""
    condition: str = ""
    expected: str = ""


@dataclass(frozen=True)
class StepScore:
    step: str
    items: int
    right: float
    baseline: float | None  #: the commonest label or, for links, the sentence before


#: A step, whether it was right, and what the baseline needs: the right label, or whether it was right itself.
_Mark = tuple[str, bool, str | bool | None]


def score_steps(path: Path) -> list[StepScore]:
    scorer, marks = _Scorer(path.parent), defaultdict[str, list[_Mark]](list)
    for place, row in json_rows(path, Labels):
        try:
            for mark in scorer.marks(row):
                marks[mark[0]].append(mark)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    if not marks:
        raise InputError(f"{path}: no row labels a step of reading")
    return [
        StepScore(step, len(own), fmean(m[1] for m in own), _baseline(own)) for step, own in marks.items()
    ]


def as_table(scores: list[StepScore]) -> Table:
    rows = [
        [s.step, str(s.items), f"{s.right:.0%}", "–" if s.baseline is None else f"{s.baseline:.0%}"]
        for s in scores
    ]
    return Table("Steps", ["", "Items", "Right", "Baseline"], rows)


def _baseline(marks: list[_Mark]) -> float | None:
    labels = [label for _, _, label in marks if label is not None]
    if not labels:
        return None
    return (labels.count(True) if isinstance(labels[0], bool) else max(map(labels.count, set(labels)))) / len(
        labels
    )


def _shared(one: Span, other: Span) -> float:
    return max(0, min(one[1], other[1]) - max(one[0], other[0])) / (
        max(one[1], other[1]) - min(one[0], other[0]) or 1
    )


class _Scorer:
    def __init__(self, folder: Path) -> None:
        self._folder, self._models = folder, TunedReader().models
        self._source = cache(self._read)

    def marks(self, row: Labels) -> Iterator[_Mark]:
        models, tokenizer = self._models, self._models.tokenizer
        evidence = Evidence(Conversation.of(row.case), tokenizer, models.embed)
        if row.conditions is not None:
            yield from self._tree(row, row.conditions)
        if row.parts:
            yield from self._acts(row, evidence)
        if row.deciding:
            sentences, index = self._source(row.document)
            [found] = find([Part((0, 0), Wording(row.claim), ())], index, evidence, (), models)
            shown = [sentences[at].passage.span for at in found.shown]
            retrieved = all(any(_shared(span, each) for each in shown) for span in row.deciding)
            yield "Deciding passages found", retrieved, None
            if retrieved:
                yield "What they do to the claim", found.effect is _named(Effect, row.expected), row.expected
        elif row.condition:
            [scores] = models.read(
                [of_fact(evidence.about([row.condition], CASE), Wording(row.condition), tokenizer)]
            )
            yield (
                "What a case says of a condition",
                scores.whole("fact").argmax() == _named(Says, row.expected),
                row.expected,
            )
        elif row.outcome:
            [scores] = models.read([of_match(row.case, Wording(row.claim), Wording(row.outcome), tokenizer)])
            yield (
                "What a claim says of an outcome",
                scores.whole("match").argmax() == _named(Match, row.expected),
                row.expected,
            )

    def _read(self, name: str) -> tuple[list[Sentence], Index]:
        document = read_document(self._folder / name)
        sentences = bounded(outline(document), self._models.tokenizer)
        return sentences, Index(quoted(document, sentences), self._models.tokenizer, self._models.embed)

    def _tree(self, row: Labels, conditions: list[Span]) -> Iterator[_Mark]:
        sentences = self._source(row.document)[0]
        tree = parse(sentences, Genre.RULES, self._models)
        found = [each.passage.span for each in tree if each.role is not Role.OUTCOME]
        for step, some, others in (
            ("Conditions found", conditions, found),
            ("Found conditions right", found, conditions),
        ):
            yield from (
                (step, any(_shared(each, other) >= _OVERLAP for other in others), None) for each in some
            )
        for dependent, head in row.links:
            own = [each for each in tree if _shared(each.sentence.passage.span, dependent)]
            heads = [tree[each.head].sentence.passage.span for each in own if each.head is not None]
            before = [each.passage.span for each in sentences if each.passage.span[1] <= dependent[0]][-1:]
            attached, naive = (any(_shared(each, head) for each in spans) for spans in (heads, before))
            yield "Sentences tied to their heads", attached, naive

    def _acts(self, row: Labels, evidence: Evidence) -> Iterator[_Mark]:
        texts, tokenizer = [text for text, _ in row.parts], self._models.tokenizer
        units = parse(sentences_of("".join(texts), tokenizer), Genre.ANSWER, self._models, evidence.question)
        parts, ends = parts_of(units, tokenizer), list(accumulate(map(len, texts)))
        for (_, act), span in zip(row.parts, zip([0, *ends], ends, strict=False), strict=True):
            nearest = max(parts, key=lambda each: _shared(each.span, span), default=None)
            yield "Speech acts of an answer", bool(nearest and nearest.act is act), act.value


def _named(classes: type[Effect | Says | Match], name: str) -> int:
    if name.upper() not in classes.__members__:
        raise InputError(
            f"`expected` cannot be {name!r}; use one of {', '.join(classes.__members__).lower()}"
        )
    return classes[name.upper()]
