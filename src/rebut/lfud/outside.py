"""Sentences from other sets: BIG-bench's as negatives or as task 1, and LOGIC's as task 2."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut.errors import InputError
from rebut.lfud.items import NO, Item
from rebut.lfud.splits import rank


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
