"""Whether a condition holds, fails or is open; what shows it; and what would settle it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from operator import mul
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from rebut.deciding.verdict import Reason
from rebut.logic import Literal as Atom
from rebut.policy.formulas import Condition, Literal

_Item = TypeVar("_Item")
_UNMENTIONED = (Reason.MISSING_FACT, Reason.NOT_COVERED)


class Gap(NamedTuple):
    """Why a condition is open. One that is `urgent` is never presumed away."""

    reason: Reason
    about: Literal
    urgent: bool = False


class Standing(NamedTuple):
    """`shown` and `absent` are the body of a logic rule that would rest on `truth`."""

    truth: bool | None
    shown: tuple[Atom, ...] = ()
    absent: tuple[Atom, ...] = ()
    presumed: tuple[Condition, ...] = ()  #: conditions that were taken not to hold
    reads: frozenset[str] = frozenset()  #: while the facts about these stay, so does `truth`
    gaps: Mapping[Gap, float] = MappingProxyType({})  #: each with the chance that it alone decides
    chance: float = 0.5  #: that it holds, were each open question settled by a coin
    unmentioned: bool = False  #: it is open, and fails if all that the case does not mention is false

    @staticmethod
    def open(reason: Reason, about: Literal, *, urgent: bool = False) -> Standing:
        reads = frozenset([about.predicate])
        return Standing(
            None, reads=reads, gaps={Gap(reason, about, urgent): 1.0}, unmentioned=reason in _UNMENTIONED
        )

    def __invert__(self) -> Standing:
        if self.truth is not None:
            return Standing(not self.truth, *self[1:])
        return self._replace(shown=tuple(~each for each in self.shown), chance=1 - self.chance)

    @property
    def is_disputed(self) -> bool:
        """Whether only the reasoner can settle it."""
        return self.truth is None and all(gap.reason is Reason.CONFLICT for gap in self.gaps)

    @property
    def reason(self) -> Reason:
        found = {gap.reason for gap in self.gaps}
        order = (Reason.MISSING_FACT, Reason.UNCLEAR, Reason.CONFLICT)
        return next((reason for reason in order if reason in found), Reason.NOT_COVERED)

    def urgent(self) -> Standing:
        """The same, but never to be presumed away."""
        gaps = {gap._replace(urgent=True): share for gap, share in self.gaps.items()}
        return self._replace(gaps=gaps, unmentioned=False)


def at_least(count: int, parts: Sequence[Standing]) -> Standing:
    """Kleene's three-valued reading of "at least `count` of `parts`"."""
    held, failed, unsettled = (
        [each for each in parts if each.truth is truth] for truth in (True, False, None)
    )
    spare = len(parts) - count
    if len(failed) > spare:
        return _resting_on(False, _surest(failed, spare + 1))
    reads = frozenset().union(*(each.reads for each in parts))
    if len(held) >= count:
        return _resting_on(True, _surest(held, count))._replace(reads=reads)
    needed = count - len(held)
    disputed = [each for each in unsettled if each.is_disputed]
    chances = [each.chance for each in unsettled]
    gaps: dict[Gap, float] = {}
    pivots, chance = _pivots(chances, needed)
    for pivotal, part in zip(pivots, unsettled, strict=True):
        for gap, share in part.gaps.items():
            gaps[gap] = gaps.get(gap, 0.0) + pivotal * share
    return _resting_on(None, [*held, *disputed[:needed]])._replace(
        reads=reads,
        gaps=gaps,
        chance=chance,
        unmentioned=len(failed) + sum(each.unmentioned for each in unsettled) > spare,
    )


def all_of(parts: Sequence[Standing]) -> Standing:
    return parts[0] if len(parts) == 1 else at_least(len(parts), parts)


def once(groups: Iterable[Iterable[_Item]]) -> tuple[_Item, ...]:
    """The items of all the groups, in order, without repeats."""
    return tuple(dict.fromkeys(item for group in groups for item in group))


def _surest(parts: list[Standing], count: int) -> list[Standing]:
    return sorted(parts, key=lambda each: len(each.presumed))[:count]


def _resting_on(truth: bool | None, parts: Sequence[Standing]) -> Standing:
    return Standing(
        truth,
        once(each.shown for each in parts),
        once(each.absent for each in parts),
        once(each.presumed for each in parts),
        frozenset().union(*(each.reads for each in parts)),
    )


def _pivots(chances: Sequence[float], needed: int) -> tuple[list[float], float]:
    """For each event, the chance that it alone decides whether `needed` of them happen; and that they do."""
    if needed not in (1, len(chances)):
        others = ([*chances[:at], *chances[at + 1 :]] for at in range(len(chances)))
        return [_tally(each, needed)[-1] for each in others], 1 - sum(_tally(chances, needed))
    # One of many decides when all the others fail, and one of all when all the others hold.
    factors = [1 - each for each in chances] if needed == 1 else chances
    before = list(accumulate(factors, mul, initial=1.0))
    after = list(accumulate(reversed(factors), mul, initial=1.0))
    return list(map(mul, before, after[-2::-1])), 1 - before[-1] if needed == 1 else before[-1]


def _tally(chances: Sequence[float], limit: int) -> list[float]:
    """The chance that exactly 0, 1, … `limit - 1` of some independent events happen."""
    tally = [1.0] + [0.0] * (limit - 1)
    for chance in chances:
        tally = [
            same * (1 - chance) + fewer * chance for same, fewer in zip(tally, [0.0, *tally], strict=False)
        ]
    return tally
