"""What the parser finds in a text, before it is given names and turned into rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from rebut.discourse.units import Segment
from rebut.documents.outline import Sentence
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.outcomes import Mention


@dataclass(frozen=True)
class Test:
    """One condition, as a whole sentence. `is_scope` marks one that says who or what a rule is for."""

    text: str
    sentence: Sentence = field(compare=False)
    is_scope: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Formula, ...]
    count: int = 1  #: how many of them must hold


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Fails:
    part: Formula


@dataclass(frozen=True)
class Shown:
    """A condition that is presumed not to hold: a waiver, or an exception inside a condition."""

    part: Formula
    sentence: Sentence = field(compare=False)


Formula: TypeAlias = Test | AnyOf | AllOf | Fails | Shown


def any_of(parts: Iterable[Formula]) -> Formula:
    found = tuple(parts)
    return found[0] if len(found) == 1 else AnyOf(found)


def all_of(parts: Iterable[Formula]) -> Formula:
    found = tuple(parts)
    return found[0] if len(found) == 1 else AllOf(found)


def tests(formulas: Iterable[Formula]) -> Iterator[Test]:
    for formula in formulas:
        if isinstance(formula, Test):
            yield formula
        else:
            yield from tests(formula.parts if isinstance(formula, AnyOf | AllOf) else [formula.part])


def is_numeric(formulas: Iterable[Formula]) -> bool:
    return any(limits(test.text) for test in tests(formulas))


@dataclass(eq=False)
class Exemption:
    """Switches a norm, or another exemption, off."""

    condition: Formula
    sentences: list[Sentence]
    exemptions: list[Exemption] = field(default_factory=list)


@dataclass(eq=False)
class Norm:
    """An outcome and when it holds.

    A norm that only points at its outcome ("so are", "are not") has no `mention`: it `echoes` another
    norm's, the same way round or not.
    """

    segment: Segment
    sentences: list[Sentence]
    mention: Mention | None = None
    echoes: tuple[Norm, bool] | None = None
    conditions: list[Formula] = field(default_factory=list)
    necessary: list[Formula] = field(default_factory=list)  #: those of the conditions that follow "only"
    requirements: list[Formula] = field(default_factory=list)  #: added later, for every route to the outcome
    exemptions: list[Exemption] = field(default_factory=list)
    is_fallback: bool = False  #: it holds where another norm's conditions fail
    contrasts: Norm | None = None  #: that other norm
    overrides: bool = False  #: it is worded as an exception to what went before
    is_cell: bool = False

    @property
    def sentence(self) -> Sentence:
        return self.segment.sentence


@dataclass(frozen=True)
class Adjustment:
    """A waiver of a condition stated elsewhere, or a new limit for it."""

    text: str
    when: Formula
    segment: Segment
    is_limit: bool
    earlier: tuple[Test, ...]  #: the conditions that it might be about, nearest last

    @property
    def sentence(self) -> Sentence:
        return self.segment.sentence
