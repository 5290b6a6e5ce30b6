"""Which of a set's questions are asked."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rebut.errors import InputError
from rebut.lfud.items import TASKS, Item, ItemSet
from rebut.lfud.splits import By, rank, split


class Part(StrEnum):
    ALL = "all"
    TRAIN = "train"
    TEST = "test"


@dataclass(frozen=True)
class Selection:
    tasks: tuple[int, ...] = ()  #: if empty, all that the set has
    split: Part = Part.ALL
    split_by: By = "proposition"
    split_seed: int = 0
    limit: int | None = None  #: questions a task
    seed: int = 0

    def of(self, found: ItemSet) -> list[Item]:
        """In the order of their tasks. Each task's sample is of the same sentences, as far as it can be."""
        present = sorted({item.task for item in found.items})
        if absent := [task for task in self.tasks if task not in present]:
            raise InputError(f"this set has no task {absent[0]}; it has {', '.join(map(str, present))}")
        parted = split(found.items, by=self.split_by, seed=self.split_seed)
        items = {Part.ALL: found.items, Part.TRAIN: parted.train, Part.TEST: parted.test}[self.split]
        chosen = []
        for task in self.tasks or present:
            if not (own := [item for item in items if item.task == task]):
                raise InputError(
                    f"the {self.split} split has no question of task {task}: the set is too small"
                )
            drawn = sorted(own, key=lambda item: rank(f"sample {item.sentence}", self.seed))
            kept = {item.id for item in drawn[: self.limit]}
            chosen += [item for item in own if item.id in kept]
        return chosen


def tasks_in(text: str) -> tuple[int, ...]:
    """The numbers in a list like "2,3"."""
    names = text.replace(",", " ").split()
    if not names or not set(names) <= set(map(str, TASKS)):
        raise InputError(f"--tasks must list numbers from 1 to 5, like 2,3, not {text!r}")
    return tuple(sorted(set(map(int, names))))
