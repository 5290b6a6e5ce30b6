"""A labelled row, and the choice of the rows to run."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import Any, Protocol, TypeVar

from rebut.checking.typed import Answer
from rebut.errors import InputError


class Label(StrEnum):
    CONFIRMED = "confirmed"
    DEFEATED = "defeated"
    UNDECIDED = "undecided"
    NOT_CONFIRMED = "not_confirmed"  #: for sets that do not tell the last two apart


class Part(StrEnum):
    ALL = "all"
    TUNING = "tuning"
    HELDOUT = "heldout"


@dataclass(frozen=True)
class Row:
    """The inputs to one check, and its right verdict."""

    id: str
    source_id: str  #: rows that share it are not independent: they are split and resampled together
    source: str
    case: str | list[dict[str, Any]]  #: text, or chat messages
    answer: str | dict[str, Any]  #: text, or an assistant's message with its tool calls
    expected: Label
    tags: tuple[str, ...] = ()
    question: str = ""  #: the end of the case, if the answer is a bare yes or no to it
    why: str = ""
    facts: dict[str, Any] | None = None
    as_of: str | None = None
    policy: str | None = None  #: the text of a policy file, which Rebut reads in place of `source`
    assume: str | None = None  #: this and the next outrank the options of the run
    require_complete: bool | None = None
    reason: str | None = None  #: from here on, what else the report should say
    omitted: tuple[str, ...] | None = None  #: names of duties; none for a complete answer
    instead: str | None = None
    disagreements: tuple[str, ...] | None = None

    @property
    def answer_text(self) -> str:
        """The answer's words and then its calls, for those who take only text."""
        return self.answer if isinstance(self.answer, str) else Answer.of(self.answer, None).text

    @property
    def situation(self) -> str:
        """The case, the known facts and the date as one text, for those who take nothing else."""
        case = self.case
        lines = [case] if isinstance(case, str) else [f"{m.get('role')}: {m.get('content')}" for m in case]
        lines += [f"{name}: {value}" for name, value in (self.facts or {}).items()]
        return "\n".join([*lines, *([f"Today is {self.as_of}."] if self.as_of else [])])


class Selectable(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def source_id(self) -> str: ...

    @property
    def tags(self) -> tuple[str, ...]: ...


Chosen = TypeVar("Chosen", bound=Selectable)


@dataclass(frozen=True)
class Selection:
    """Which rows to run. A larger `limit` adds rows to those of a smaller one."""

    part: Part = Part.ALL
    only: tuple[str, ...] = ()  #: tags that a row must have
    sources: int | None = None
    limit: int | None = None
    seed: int = 0

    def of(self, rows: Sequence[Chosen], among: set[str] | None = None) -> list[Chosen]:
        """The chosen rows, in an order that the seed fixes. `among` names the sources allowed."""
        tags = {tag for row in rows for tag in row.tags}
        if unknown := [tag for tag in self.only if tag not in tags]:
            raise InputError(
                f"no row has the tag {unknown[0]!r}; the tags are: {', '.join(sorted(tags)) or 'none'}"
            )
        chosen = [row for row in part_of(rows, self.part) if set(self.only) <= set(row.tags)]
        chosen = [row for row in chosen if among is None or row.source_id in among]
        if not chosen:
            wanted = " and ".join([f"in the part {self.part}", *(f"tagged {tag}" for tag in self.only)])
            raise InputError(f"no row is {wanted}")
        sources = sorted({row.source_id for row in chosen}, key=lambda name: _rank(self.seed, "source", name))
        kept = set(sources[: self.sources])
        chosen = [row for row in chosen if row.source_id in kept]
        return sorted(chosen, key=lambda row: _rank(self.seed, "row", row.id))[: self.limit]


def part_of(rows: Sequence[Chosen], part: Part) -> list[Chosen]:
    """Half of the sources are for tuning and half are held out. No seed moves one across."""
    sources = sorted({row.source_id for row in rows}, key=lambda name: _rank("part", name))
    tuning = set(sources[: len(sources) // 2])
    return [row for row in rows if part is Part.ALL or (row.source_id in tuning) == (part is Part.TUNING)]


def digest(rows: Iterable[Any]) -> str:
    """The version of a data set: a hash of its rows, however their file was saved."""
    return hashlib.sha256(json.dumps([astuple(row) for row in rows]).encode()).hexdigest()


def _rank(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()
