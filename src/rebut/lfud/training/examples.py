"""What a model is trained on: a user's turn and the answer to it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rebut.errors import InputError
from rebut.lfud.items import Item, answer_of, prompt_of
from rebut.lfud.splits import rank

CHOICE_TASKS = (1, 2, 3, 4)
Say = Callable[[str], None]


@dataclass(frozen=True)
class Example:
    id: str
    prompt: str
    answer: str


def example_of(item: Item) -> Example:
    return Example(item.id, prompt_of(item), answer_of(item))


def teachable(items: Sequence[Item], tasks: Collection[int], say: Say) -> list[Item]:
    """The items of these tasks, with no more valid sentences than fallacies in task 1.

    If all of task 1 has one answer it is left out, since the model would learn only to give that answer.
    """
    chosen = [item for item in items if item.task in tasks and item.answer is not None]
    valid = sorted((item for item in chosen if item.valid), key=lambda item: rank(item.sentence, 0))
    fallacies = sum(item.task == 1 for item in chosen) - len(valid)
    spare = {item.id for item in valid[fallacies:]}
    chosen = [item for item in chosen if item.id not in spare]
    if fallacies and not valid:
        say("warning: task 1 is left out: without negatives it would teach the model to always say yes")
        chosen = [item for item in chosen if item.task != 1]
    if not chosen:
        raise InputError(f"there is nothing to train on in task {', '.join(map(str, sorted(tasks)))}")
    return chosen


E = TypeVar("E", bound=Example)


def shuffled(examples: Iterable[E], seed: int) -> list[E]:
    """Any first part of this is a fair sample, and lies within every longer one."""
    return sorted(examples, key=lambda example: rank(example.id, seed))


def digest(value: object) -> str:
    """A name for a JSON value, in which examples count by their text."""
    text = json.dumps(value, sort_keys=True, default=lambda example: [example.prompt, example.answer])
    return hashlib.sha256(text.encode()).hexdigest()[:16]
