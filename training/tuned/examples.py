"""Training examples, as tokens with targets. This module and the trainer need nothing of Rebut's."""

from __future__ import annotations

import json
import lzma
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Example:
    """A target is a head, the rows whose mean logits it scores, the right class and a weight.

    A link is the rows of a unit, and the number of its head's link: its own for a root, -1 if unknown.
    """

    task: str
    held: bool
    ids: list[int]
    targets: list[tuple[str, int, int, int, float]] = field(default_factory=list)
    links: list[tuple[int, int, int]] = field(default_factory=list)

    def teach(self, head: str, label: int, rows: slice | None = None, weight: float = 1.0) -> None:
        rows = rows or slice(0, 1)
        if rows.stop > rows.start:
            self.targets.append((head, rows.start, rows.stop, int(label), weight))


def save(path: Path, examples: Iterable[Example]) -> None:
    with lzma.open(path, "wt", preset=2) as file:
        file.writelines(
            json.dumps(list(vars(each).values()), separators=(",", ":")) + "\n" for each in examples
        )


def load(path: Path) -> list[Example]:
    with lzma.open(path, "rt") as file:
        return [Example(*json.loads(line)) for line in file]
