"""Sentences from other sets: BIG-bench's as negatives or as task 1, and LOGIC's as task 2."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text
from rebut.lfud.items import NO, Broken, Item, ItemSet, words_of
from rebut.lfud.kinds import Kind
from rebut.lfud.published import Named
from rebut.lfud.questions import classification, identification
from rebut.lfud.splits import rank

Label = TypeVar("Label")
_GROUP = 16  # LOGIC's sentences that serve as one another's wrong options


class BigBenchRow(Record):
    text: Text
    label: Annotated[Literal["positive", "negative"], BeforeValidator(str.lower)]  #: negative is valid


class LogicRow(Record):
    source_article: str
    updated_label: Named


class ClimateRow(Record):
    source_article: str
    logical_fallacies: Named


def distinct(
    rows: Iterable[tuple[str, str, Label]], task: int
) -> tuple[list[tuple[str, str, Label]], list[Broken]]:
    """Each sentence once, given its place, text and label. One that is empty or has two labels is broken."""
    copies = defaultdict(list)
    for row in rows:
        copies[words_of(row[1])].append(row)
    kept, broken = [], []
    for words, (first, *others) in copies.items():
        if not words:
            broken += [Broken(row[0], task, "the sentence is empty") for row in (first, *others)]
        elif rival := next((other for other in others if other[2] != first[2]), None):
            broken.append(Broken(first[0], task, f"the same sentence has another label on {rival[0]}"))
        else:
            kept.append(first)
    return kept, broken


def bigbench_set(rows: Iterable[tuple[str, str, bool]]) -> ItemSet:
    """Each row says whether it is valid. Fallacies and valid sentences are in one style here."""
    kept, broken = distinct(rows, 1)
    items = []
    for number, (_, text, valid) in enumerate(kept):
        asked = identification(text, valid=valid, seed=0)
        items.append(Item(f"{number}.1", 1, None, text, None, asked.question, asked.options, asked.answer))
    return ItemSet("bigbench", tuple(items), tuple(broken))


def logic_set(rows: Iterable[tuple[str, str, Kind]]) -> ItemSet:
    """LOGIC has no propositions. Random groups stand in for them, so that no option crosses a split."""
    kept, broken = distinct(rows, 2)
    kept.sort(key=lambda row: rank(row[1], 0))
    groups, items = max(1, len(kept) // _GROUP), []
    for number, (place, text, kind) in enumerate(kept):
        group = number % groups
        if asked := classification(text, kind, [row[1:] for row in kept[group::groups]], 0):
            question = (asked.question, asked.options, asked.answer)
            items.append(Item(f"{number}.2", 2, f"group {group}", text, kind, *question))
        else:
            broken.append(Broken(place, 2, "too few other kinds to draw wrong options from"))
    return ItemSet("logic", tuple(items), tuple(broken))


def as_negatives(sentences: Sequence[str], items: Sequence[Item]) -> tuple[Item, ...]:
    """Task 1 for valid sentences, asked in the set's own words: any other wording would mark them."""
    models = [item for item in items if item.task == 1 and item.question.count(item.sentence) == 1]
    if not models:
        raise InputError("negatives need a set that has task 1")
    negatives = []
    for number, sentence in enumerate(sentences):
        model = models[int.from_bytes(rank(sentence, 0)) % len(models)]
        question = model.question.replace(model.sentence, sentence)
        negative = Item(f"valid-{number}.1", 1, None, sentence, None, question, model.options)
        negatives.append(replace(negative, answer=model.options.index(NO)))
    return tuple(negatives)
