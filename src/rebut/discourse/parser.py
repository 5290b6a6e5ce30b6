"""From sentences to a discourse tree. The model reads them a window at a time, with those just before."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from rebut.discourse.relations import Relation
from rebut.discourse.tree import Role, Tree, Unit
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.models.runtime import Floats, softmax
from rebut.models.tuned import COLUMNS, Model, Question, Scores, Tokenizer

OUTSIDE, BEGINS, CONTINUES = range(3)
RELATIONS = (None, *Relation)
LONGEST = 150  #: tokens of a sentence. A longer one is read, and quoted, in pieces
_NEW, _OVERLAP = 240, 100  # tokens of a window: those to parse, and those before them that may be their heads
_CASE = 130
_MARKS = {Kind.HEADING: "#", Kind.ITEM: "-", Kind.PARAGRAPH: "¶", Kind.ROW: "¶", Kind.HEADER_ROW: "¶"}


class Genre(StrEnum):
    """What counts as a unit."""

    RULES = "rules"  #: an outcome, a condition or an exception
    ANSWER = "answer"  #: one assertion or other speech act, with its provisos
    PROSE = "prose"  #: a clause, as in Rhetorical Structure Theory


@dataclass(frozen=True)
class Window:
    """The last part of `question` has two pieces for each sentence: a mark for its form, and its words."""

    question: Question
    sentences: Sequence[Sentence]
    parsed: int  #: how many of them an earlier window has parsed


def bounded(sentences: Sequence[Sentence], tokenizer: Tokenizer) -> list[Sentence]:
    """The sentences, with each that is longer than `LONGEST` cut into several."""
    found = []
    for sentence in sentences:
        rest = sentence.passage
        while len(words := tokenizer.head(rest.text[: 16 * LONGEST], LONGEST)) < len(rest.text):
            ends = (words.rfind(mark, len(words) // 2) + 1 for mark in (";", ",", " "))
            end = next(filter(None, ends), max(1, len(words)))
            found.append(replace(sentence, passage=rest.cut(0, end).strip()))
            rest = rest.cut(end).strip()
        found.append(sentence if rest is sentence.passage else replace(sentence, passage=rest))
    return [each for each in found if tokenizer.count(each.text)]


def windows(
    sentences: Sequence[Sentence], genre: Genre, tokenizer: Tokenizer, case: str = ""
) -> Iterator[Window]:
    sizes, start = [tokenizer.count(each.text) + 2 for each in sentences], 0
    while start < len(sentences):
        first, end = start, start + 1
        while first and sum(sizes[first - 1 : start]) <= _OVERLAP:
            first -= 1
        while end < len(sentences) and sum(sizes[start : end + 1]) <= _NEW:
            end += 1
        pieces = []
        for at in range(first, end):
            opens = not at or sentences[at].paragraph != sentences[at - 1].paragraph
            pieces += [_MARKS[sentences[at].kind] if opens else "", sentences[at].text]
        question = ((f"{genre}:", tokenizer.tail(case, _CASE)), tuple(pieces))
        yield Window(question, sentences[first:end], start - first)
        start = end


def parse(sentences: Sequence[Sentence], genre: Genre, model: Model, case: str = "") -> Tree:
    """`sentences` must be `bounded`. `case` is what an answer replies to."""
    views = list(windows(sentences, genre, model.tokenizer, case))
    units: list[Unit] = []
    tokens: list[slice] = []  # of each unit, within its sentence
    for view, scores in zip(views, model.read([each.question for each in views]), strict=True):
        known = len(units)
        for at, sentence in list(enumerate(view.sentences))[view.parsed :]:
            spans = model.tokenizer.spans(sentence.text)
            for run in _runs(scores.tokens("tag", 1, 2 * at + 1), spans, sentence.text, genre):
                units.append(Unit(sentence, spans[run.start][0], spans[run.stop - 1][1]))
                tokens.append(run)
        _attach(units, tokens, known, view, scores)
    return tuple(units)


def _runs(tags: Floats, spans: Sequence[tuple[int, int]], text: str, genre: Genre) -> list[slice]:
    """The tokens of each unit. Only a rule leaves words out, such as "if"; no unit starts inside a word."""
    runs: list[slice] = []
    tag = OUTSIDE
    for at, (start, end) in enumerate(spans):
        joined = at > 0 and text[start - 1 : start + 1].replace("'", "a").isalnum()
        last = tag
        tag = (last and CONTINUES) if joined or start == end else int(tags[at].argmax())
        tag = tag if genre is Genre.RULES else tag or CONTINUES
        if tag == BEGINS or (tag and not last):
            runs.append(slice(at, at + 1))
        elif tag:
            runs[-1] = slice(runs[-1].start, at + 1)
    worded = [
        run for run in runs if any(map(str.isalnum, text[spans[run.start][0] : spans[run.stop - 1][1]]))
    ]
    return worded or [slice(0, len(spans))]


def _attach(units: list[Unit], tokens: Sequence[slice], known: int, view: Window, scores: Scores) -> None:
    """Give each unit after the first `known` its role, its head in this window and its relation."""
    rows = {each: scores.rows[1][2 * at + 1] for at, each in enumerate(view.sentences)}
    first = len(units)
    while first and units[first - 1].sentence in rows:
        first -= 1
    pooled = np.array(
        [scores.logits[rows[units[at].sentence]][tokens[at]].mean(0) for at in range(first, len(units))]
    )
    links = np.einsum("di,gi->dg", pooled[:, COLUMNS["dependent"]], pooled[:, COLUMNS["governor"]])
    for at in range(known, len(units)):
        own, ranked = pooled[at - first], (-links[at - first]).argsort(kind="stable") + first
        # A unit that picks itself is a root.
        head = next(int(each) for each in ranked if each == at or not _hangs_from(int(each), at, units))
        units[at] = replace(
            units[at],
            role=list(Role)[own[COLUMNS["role"]].argmax()],
            head=None if head == at else head,
            relation=None if head == at else RELATIONS[1 + own[COLUMNS["relation"]][1:].argmax()],
            acts=tuple(softmax(own[COLUMNS["act"]]).tolist()),
        )


def _hangs_from(unit: int | None, ancestor: int, units: Sequence[Unit]) -> bool:
    while unit is not None and unit != ancestor:
        unit = units[unit].head
    return unit is not None
