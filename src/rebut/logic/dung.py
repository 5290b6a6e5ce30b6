"""Grounded and preferred extensions of an abstract argumentation framework (Dung, 1995)."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

from rebut.errors import InputError
from rebut.logic.budget import Budget

A = TypeVar("A", bound=Hashable)


def grounded(arguments: Iterable[A], attacks: Iterable[tuple[A, A]]) -> frozenset[A]:
    """The least set that holds every argument it defends. An attack is `(attacker, target)`."""
    return frozenset(_settle(_targets(arguments, attacks))[0])


def preferred(
    arguments: Iterable[A], attacks: Iterable[tuple[A, A]], *, budget: Budget | None = None
) -> list[frozenset[A]]:
    """The maximal sets that are free of conflict and defend all their members."""
    targets = _targets(arguments, attacks)
    accepted, defeated = _settle(targets)
    # Every preferred extension holds the grounded one, so only what that leaves open needs a search.
    undecided = [each for each in targets if each not in accepted and each not in defeated]
    places = {each: place for place, each in enumerate(undecided)}
    hits, hit_by = [0] * len(undecided), [0] * len(undecided)
    for attacker, place in places.items():
        for target in targets[attacker]:
            if target in places:
                hits[place] |= 1 << places[target]
                hit_by[places[target]] |= 1 << place
    return [
        frozenset([*accepted, *(undecided[place] for place in _members(extension))])
        for extension in _maximal_admissible(hits, hit_by, budget or Budget())
    ]


def _targets(arguments: Iterable[A], attacks: Iterable[tuple[A, A]]) -> dict[A, list[A]]:
    targets: dict[A, list[A]] = {argument: [] for argument in arguments}
    for attacker, target in attacks:
        if attacker not in targets or target not in targets:
            raise InputError(f"the attack of {attacker!r} on {target!r} names an unknown argument")
        targets[attacker].append(target)
    return targets


def _settle(targets: dict[A, list[A]]) -> tuple[set[A], set[A]]:
    """The grounded extension, and the arguments that it attacks, in linear time."""
    threats = dict.fromkeys(targets, 0)
    for attacked in targets.values():
        for target in attacked:
            threats[target] += 1
    accepted = [argument for argument, count in threats.items() if not count]
    defeated: set[A] = set()
    for winner in accepted:
        for loser in targets[winner]:
            if loser not in defeated:
                defeated.add(loser)
                for relieved in targets[loser]:
                    threats[relieved] -= 1
                    if not threats[relieved]:
                        accepted.append(relieved)
    return set(accepted), defeated


def _maximal_admissible(hits: list[int], hit_by: list[int], budget: Budget) -> list[int]:
    """Backtracking over bit sets. Taking an argument is tried before leaving it, so supersets come first."""
    found: list[int] = []
    harmless = sum(1 << place for place, targets in enumerate(hits) if not targets >> place & 1)
    branches = [(0, harmless, 0, 0)]
    while branches:
        taken, free, beaten, threats = branches.pop()
        unanswered = threats & ~beaten
        budget.spend(2 + unanswered.bit_count() + len(found) // 8 + len(hits) // 256)
        possible = taken | free
        if any(possible | extension == extension for extension in reversed(found)):
            continue
        if not free and not unanswered:
            found.append(taken)
            continue
        options = min(
            (hit_by[place] & free for place in _members(unanswered)), key=int.bit_count, default=free
        )
        if not options:
            continue
        choice = options & -options
        place = choice.bit_length() - 1
        # An argument that is already defended is in every maximal set from here.
        if hit_by[place] & ~beaten:
            branches.append((taken, free ^ choice, beaten, threats))
        free &= ~(choice | hits[place] | hit_by[place])
        branches.append((taken | choice, free, beaten | hits[place], threats | hit_by[place]))
    return found


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
