"""DF-QuAD strengths in an acyclic graph of attacks and supports (Rago and others, 2016)."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from math import prod
from typing import TypeVar

from rebut.errors import InputError

A = TypeVar("A", bound=Hashable)


def combine(base: float, attackers: Iterable[float], supporters: Iterable[float]) -> float:
    """Move the base score toward 0 or 1 by the gap between the two sides, each summed as 1 - ∏(1 - s)."""
    lead = prod(1 - each for each in attackers) - prod(1 - each for each in supporters)
    return base + lead * (1 - base if lead > 0 else base)


def dfquad(
    base: Mapping[A, float], *, attacks: Iterable[tuple[A, A]] = (), supports: Iterable[tuple[A, A]] = ()
) -> dict[A, float]:
    """The final strength of every argument. An edge is `(source, target)`."""
    for argument, score in base.items():
        if not 0 <= score <= 1:
            raise InputError(f"the base score of {argument!r} is {score}; it must be from 0 to 1")
    attackers, supporters = _sources(base, attacks), _sources(base, supports)
    try:
        order = list(TopologicalSorter({a: [*attackers[a], *supporters[a]] for a in base}).static_order())
    except CycleError as error:
        raise InputError(f"DF-QuAD needs an acyclic graph, but {error.args[1][0]!r} is on a cycle") from None
    strength: dict[A, float] = {}
    for argument in order:
        against = [strength[each] for each in attackers[argument]]
        strength[argument] = combine(
            base[argument], against, [strength[each] for each in supporters[argument]]
        )
    return strength


def _sources(arguments: Iterable[A], edges: Iterable[tuple[A, A]]) -> dict[A, dict[A, None]]:
    sources: dict[A, dict[A, None]] = {argument: {} for argument in arguments}
    for source, target in edges:
        if source not in sources or target not in sources:
            raise InputError(f"the edge from {source!r} to {target!r} names an unknown argument")
        sources[target][source] = None
    return sources
