"""Searching a large table, or an outcome with many rivals, a few neighbouring rules at a time.

A search of all the rules together takes time that grows with the cube of their number. A piece is a policy
with only the rules that could meet. What is found in one must be confirmed on the whole policy.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction
from functools import cache
from itertools import accumulate, islice
from math import inf
from operator import or_

from rebut.authoring.probe import Probe
from rebut.authoring.search import Space
from rebut.policy.bounds import Bound
from rebut.policy.formulas import AtLeast, Literal, Symbol, names
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Priority, Rule

#: With more rules than this, a predicate is searched in pieces.
CROWD = 16
NEIGHBOURS = 4

#: An end of a range: a number, and -1, 0 or 1 for just under it, at it, or just over it.
_End = tuple[Fraction | float, int]


class Pieces:
    def __init__(self, probe: Probe) -> None:
        self._probe, self._policy = probe, probe.policy
        self._labelled = {rule.label: rule for rule in probe.policy.rules}
        self._ranking: dict[str, list[Priority]] = {}
        for priority in probe.policy.priorities:
            for name in (priority.stronger, priority.weaker):
                self._ranking.setdefault(name, []).append(priority)
        self.index = cache(lambda name: Neighbours(self._policy.rules_for(name), self._policy))

    def is_crowded(self, name: str) -> bool:
        return len(self._policy.rules_for(name)) > CROWD

    def needed(self, target: str) -> bool:
        return any(map(self.is_crowded, self._probe.reach(target)))

    def ranked_with(self, rule: Rule) -> list[Rule]:
        found = (name for each in self._ranking.get(rule.label, ()) for name in (each.stronger, each.weaker))
        return [self._labelled[name] for name in islice(found, 2 * NEIGHBOURS) if name in self._labelled]

    def space(self, target: str, kept: Iterable[Rule] = ()) -> Space:
        """The piece with the rules `kept`. Any other crowded predicate has only its first and last few."""
        chosen: dict[str, dict[Rule, None]] = {}
        for rule in kept:
            chosen.setdefault(rule.head.predicate, {})[rule] = None
        reached, rules = [target], list[Rule]()
        for name in reached:
            own: Sequence[Rule] = self._policy.rules_for(name)
            if self.is_crowded(name):
                own = list(chosen.get(name) or (*own[:NEIGHBOURS], *own[-2:]))
            rules += own
            ranks = [
                p
                for each in (name, *(rule.label for rule in own))
                for p in self._ranking.get(each, ())[:CROWD]
            ]
            read = (*(each for rule in own for each in rule.reads), *names(c for p in ranks for c in p.body))
            sides = (each for p in ranks for each in (p.stronger, p.weaker) if each not in self._labelled)
            reached += [each for each in dict.fromkeys((*read, *sides)) if each not in reached]
        present = {*reached, *(rule.label for rule in rules)}
        priorities = dict.fromkeys(p for name in sorted(present) for p in self._ranking.get(name, ())[:CROWD])
        policy = Policy(
            tuple(self._policy.vocabulary[name] for name in reached),
            tuple(rules),
            tuple(each for each in priorities if present.issuperset((each.stronger, each.weaker))),
        )
        return Space(Probe(policy, self._probe.lines), target)


class Neighbours:
    """An index of one predicate's rules by their conditions. A set of rules is a bit for each."""

    def __init__(self, rules: Sequence[Rule], policy: Policy) -> None:
        self._rules, self._policy = rules, policy
        self._heads: dict[object, int] = {}
        self._reading: dict[str, int] = {}
        self._having: dict[str, dict[object, int]] = {}
        self._units: dict[str, str] = {}
        self._exceptions = 0
        spans: dict[str, list[tuple[_End, _End, int]]] = {}
        for at, rule in enumerate(rules):
            bit = 1 << at
            self._heads[rule.head] = self._heads.get(rule.head, 0) | bit
            self._exceptions |= bit * rule.is_exception
            for name in rule.reads:
                self._reading[name] = self._reading.get(name, 0) | bit
            for name, values in self._values(rule).items():
                having = self._having.setdefault(name, {})
                having |= {value: having.get(value, 0) | bit for value in (None, *values)}
            for name, (low, high) in self._spans(rule).items():
                spans.setdefault(name, []).append((low, high, at))
        self._ranges = {name: _Ranges(found) for name, found in spans.items()}

    def meeting(self, rule: Rule, *, ranked: bool | None = None) -> list[Rule]:
        """A few rules that could apply with this one.

        With `ranked`, only its rivals that an exception does, or does not, set apart from it in rank.
        """
        found = ~_union(self._excluded(rule).values())
        if ranked is not None:
            others = ~self._exceptions if rule.is_exception else self._exceptions
            found &= (others if ranked else ~others) & ~self._heads.get(rule.head, 0)
        sharing = found & _union(self._reading.get(name, 0) for name in rule.reads)
        return list(
            islice((each for mask in (sharing, found & ~sharing) for each in self._in(mask)), NEIGHBOURS)
        )

    def following(self, rule: Rule) -> Iterator[Rule]:
        """For each of the rule's ranges, the next band up among rules that are otherwise like it."""
        excluded = self._excluded(rule)
        for name, (_, high) in self._spans(rule).items():
            unlike = _union(mask for other, mask in excluded.items() if other != name)
            above = self._ranges[name].after(high) if name in self._ranges else ()
            yield from islice((self._rules[at] for at in above if not unlike >> at & 1), 1)

    def _in(self, mask: int) -> Iterator[Rule]:
        mask &= (1 << len(self._rules)) - 1
        while mask:
            yield self._rules[(mask & -mask).bit_length() - 1]
            mask &= mask - 1

    def _excluded(self, rule: Rule) -> dict[str, int]:
        """By name, the rules that need it to be something else."""
        found = {
            name: self._ranges[name].outside(*span)
            for name, span in self._spans(rule).items()
            if name in self._ranges
        }
        for name, values in self._values(rule).items():
            having = self._having.get(name, {})
            found[name] = having.get(None, 0) & ~_union(having.get(value, 0) for value in values)
        return found

    def _values(self, rule: Rule) -> Mapping[str, set[object]]:
        """The yes or no, or the values of a choice, that the rule needs each name to have."""
        found: dict[str, set[object]] = {}
        for each in rule.body:
            if isinstance(each, Literal) and not each.arguments:
                found[each.predicate] = {not each.negated}
            elif listed := (each if isinstance(each, AtLeast) else AtLeast(1, (each,))).alternatives:
                families = (
                    self._policy.vocabulary[listed[0]].families
                    if listed[0] in self._policy.vocabulary
                    else {}
                )
                found.setdefault(
                    listed[0], {v for value in listed[1] for v in families.get(value.text, [value.text])}
                )
        return found

    def _spans(self, rule: Rule) -> dict[str, tuple[_End, _End]]:
        found: dict[str, tuple[_End, _End]] = {}
        for bound in filter(None, map(Bound.of, rule.body)):
            if bound.operator == "!=" or (mark := self._number(bound)) is None:
                continue
            low, high = found.get(bound.name, ((-inf, 0), (inf, 0)))
            if bound.operator[0] != "<":
                low = max(low, (mark, int(bound.operator == ">")))
            if bound.operator[0] != ">":
                high = min(high, (mark, -int(bound.operator == "<")))
            found[bound.name] = low, high
        return found

    def _number(self, bound: Bound) -> Fraction | None:
        if isinstance(value := bound.value, Quantity):
            unit = self._units.setdefault(bound.name, value.unit)
            return value.to(unit).magnitude if value.fits(unit) else None
        return Fraction(value.toordinal()) if not isinstance(value, Symbol) and type(value) is date else None


class _Ranges:
    """The ranges that rules put on one number."""

    def __init__(self, spans: list[tuple[_End, _End, int]]) -> None:
        spans = [(low, high, at) for low, high, at in spans if low <= high]
        self._by_low = sorted((low, at) for low, _, at in spans)
        by_high = sorted((high, at) for _, high, at in spans)
        self._lows, self._highs = [low for low, _ in self._by_low], [high for high, _ in by_high]
        self._starting = list(accumulate((1 << at for _, at in reversed(self._by_low)), or_, initial=0))[::-1]
        self._ended = list(accumulate((1 << at for _, at in by_high), or_, initial=0))

    def outside(self, low: _End, high: _End) -> int:
        return self._starting[bisect_right(self._lows, high)] | self._ended[bisect_left(self._highs, low)]

    def after(self, high: _End) -> Iterator[int]:
        return (self._by_low[at][1] for at in range(bisect_right(self._lows, high), len(self._lows)))


def _union(masks: Iterable[int]) -> int:
    found = 0
    for mask in masks:
        found |= mask
    return found
