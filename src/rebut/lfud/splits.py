"""Training and test items. Task 2 quotes a proposition's other sentences, so they must stay together."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from rebut.lfud.items import Item, words_of

By = Literal["proposition", "sentence"]
TEST_SHARE = 204 / 804  # the paper's


class Split(NamedTuple):
    train: tuple[Item, ...]
    test: tuple[Item, ...]


def split(items: Sequence[Item], *, by: By = "proposition", seed: int = 0) -> Split:
    """Part the items, in their order. `by="sentence"` is the paper's split, which leaks.

    Split a whole set, and pick tasks afterwards. Outside sentences are parted among themselves, so adding
    negatives moves no proposition.
    """
    own = _held_out((unit_of(item, by) for item in items if item.proposition is not None), seed)
    outside = _held_out((unit_of(item, by) for item in items if item.proposition is None), seed)
    tested = [unit_of(item, by) in (outside if item.proposition is None else own) for item in items]
    return Split(
        tuple(item for item, test in zip(items, tested, strict=True) if not test),
        tuple(item for item, test in zip(items, tested, strict=True) if test),
    )


def unit_of(item: Item, by: By = "proposition") -> str:
    """What stays on one side of a split."""
    return " ".join(words_of(item.proposition if by == "proposition" and item.proposition else item.sentence))


def rank(text: str, seed: int) -> bytes:
    """A seeded place in a shuffle, the same on every machine and whatever else is shuffled."""
    return hashlib.sha256(f"{seed}:{text}".encode(errors="replace")).digest()


def _held_out(units: Iterable[str], seed: int) -> set[str]:
    shuffled = sorted(set(units), key=lambda unit: rank(unit, seed))
    return set(shuffled[: max(1, round(len(shuffled) * TEST_SHARE))])
