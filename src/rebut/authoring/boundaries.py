"""The values of a number or date that are worth trying: each threshold, and one step to either side."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from functools import cached_property, cmp_to_key
from itertools import islice, pairwise

from rebut.authoring.cases import Facts, Given
from rebut.authoring.probe import Probe
from rebut.policy import units
from rebut.policy.bounds import Bound
from rebut.policy.computing import compare, compute
from rebut.policy.formulas import Aggregate, Assignment, Comparison, Formula, Symbol, Value, names, parts
from rebut.policy.quantity import Quantity, UnitError, decimal_digits
from rebut.policy.records import Kind

# Fixed, so that the same policy gives the same cases on any day.
_SOME_DAY = date(2026, 3, 16)
_SOME_NUMBERS = (100, 1, 10_000)
_LARGEST = 10**9
_MOST_ITEMS = 50


class Boundaries:
    """The comparisons that bear on one predicate."""

    def __init__(self, probe: Probe, formulas: Iterable[Formula]) -> None:
        self._probe = probe
        self._on: dict[str, list[Comparison]] = {}
        self._fixed: dict[str, list[Value]] = {}  # the values that no other fact can move
        self.all = list(dict.fromkeys(each for each in parts(formulas) if isinstance(each, Comparison)))
        for comparison in self.all:
            for name in self.inputs(comparison):
                self._on.setdefault(name, []).append(comparison)

    def inputs(self, comparison: Comparison) -> list[str]:
        """The numbers and dates of a case that the two sides are computed from."""
        return [name for name in names(self._computations(comparison)) if self._probe.is_input(name)]

    @cached_property
    def are_exact(self) -> bool:
        """Whether `values` meets every combination of these comparisons that a case could."""
        simple = all(all(map(Bound.of, group)) or self._is_span(group) for group in self._on.values())
        return simple and all(map(self._probe.is_input, names(self.all)))

    def values(self, name: str, facts: Facts, only: Comparison | None = None) -> Sequence[Given]:
        """In rising order. A threshold that depends on other facts counts once those are given."""
        comparisons = [only] if only else self._on.get(name, [])
        if self._probe.policy.vocabulary[name].kind.is_symbolic:
            return self._symbols(name, facts, comparisons)
        if not only and name in self._fixed:
            return self._fixed[name]
        if not only and all(map(Bound.of, comparisons)) and set(names(comparisons)) <= {name}:
            return self._fixed.setdefault(name, self._single(name, facts, comparisons))
        if sizes := self._sizes(name, comparisons):
            items = self._single(name, facts, [each for each in comparisons if not self._sizes(name, [each])])
            return [(item,) * size if size > 1 else item for size in sizes for item in items]
        return self._single(name, facts, comparisons)

    def _symbols(self, name: str, facts: Facts, comparisons: list[Comparison]) -> list[Symbol]:
        """Each value that is named or that it is compared with, and one that is like none of those."""
        term = self._probe.policy.vocabulary[name]
        beside = self._probe.values([each for each in names(comparisons) if each != name], facts).values()
        texts = dict.fromkeys(
            each.text for each in (*parts(comparisons), *beside) if isinstance(each, Symbol)
        )
        if not term.options:
            return [*map(Symbol, texts), Symbol(f"{name} {len(texts) + 1}")]
        named = [each for each in texts if each in term.option]
        related = {other for each in named for other in (*term.families[each], *term.above(each))}
        others = (each for each in term.option if each not in related)
        return [*map(Symbol, (*named, *islice(others, 1)))]

    def _single(self, name: str, facts: Facts, comparisons: list[Comparison]) -> list[Value]:
        step = self._step(name)
        found: list[Value] = []
        unplaced = not comparisons
        for comparison in comparisons:
            if (threshold := self._threshold(name, comparison, facts, step)) is None:
                unplaced = True
            else:
                found += _around(threshold, step, comparison)
        if unplaced and isinstance(step, Quantity):
            found += [Quantity(each, step.unit) for each in _SOME_NUMBERS[: 3 if comparisons else 1]]
        elif unplaced:
            found.append(self._grid(step)(0))
        ordered = sorted(set(found), key=cmp_to_key(compare))
        return sorted([*ordered, *_between(ordered, step)], key=cmp_to_key(compare))

    def _step(self, name: str) -> Quantity | timedelta:
        predicate = self._probe.policy.vocabulary[name]
        everything = list(parts(f for each in self._on.get(name, ()) for f in self._computations(each)))
        constants = [each for each in everything if isinstance(each, Quantity)]
        if predicate.kind is Kind.DATE:
            timed = any(isinstance(each, datetime) for each in everything)
            timed |= any(each.unit in ("hour", "minute", "second") for each in constants)
            return timedelta(minutes=1) if timed else timedelta(days=1)
        unit = Quantity(1, predicate.unit).unit
        written = (decimal_digits(each.magnitude, 6) for each in constants if each.unit == unit)
        places = max((len(digits.partition(".")[2]) for digits in written), default=0)
        if unit in units.CURRENCIES:
            places = max(places, 2)
        elif places or not units.is_counted(unit):
            places += 1
        return Quantity(Fraction(1, 10**places), unit)

    def _threshold(
        self, name: str, comparison: Comparison, facts: Facts, step: Quantity | timedelta
    ) -> Value | None:
        if (bound := Bound.of(comparison)) and bound.name == name:
            return (
                bound.value.to(step.unit)
                if isinstance(bound.value, Quantity) and isinstance(step, Quantity)
                else bound.value
            )
        value_at = self._grid(step)

        def side(index: int) -> int | None:
            values = self._probe.values(names([comparison]), {**facts, name: value_at(index)})
            try:
                left, right = compute(comparison.left, values), compute(comparison.right, values)
                return None if left is None or right is None else compare(left, right)
            except UnitError:
                return None

        reach = timedelta(days=200 * 365) // step if isinstance(step, timedelta) else 0
        indices = (
            range(-reach, reach) if isinstance(step, timedelta) else range(1, int(_LARGEST / step.magnitude))
        )
        first = side(indices[0])
        if first is None or side(indices[-1]) in (first, None):
            return None
        return value_at(indices[bisect_left(indices, True, key=lambda index: side(index) != first)])

    def _grid(self, step: Quantity | timedelta) -> Callable[[int], Value]:
        if isinstance(step, Quantity):
            return lambda index: step * Quantity(index)
        zone = next((each.tzinfo for each in parts(self.all) if isinstance(each, datetime)), None)
        start = _SOME_DAY if step.days else datetime.combine(_SOME_DAY, time(12), zone)
        return lambda index: start + index * step

    def _sizes(self, name: str, comparisons: list[Comparison]) -> list[int]:
        """How many items to try, if any comparison counts them."""
        sizes = set()
        for comparison in comparisons:
            found = list(parts(self._computations(comparison)))
            if any(isinstance(x, Aggregate) and x.function == "count" and name in names([x]) for x in found):
                limits = [int(x.magnitude) for x in found if isinstance(x, Quantity) and not x.unit]
                sizes |= {1, *(limit + offset for limit in limits for offset in (-1, 0, 1))}
        return sorted(size for size in sizes if 0 < size <= _MOST_ITEMS)

    def _computations(self, comparison: Comparison) -> list[Formula]:
        found: list[Formula] = [comparison]
        for formula in found:
            rules = (rule for name in names([formula]) for rule in self._probe.policy.rules_for(name))
            found += [
                rule.head for rule in rules if isinstance(rule.head, Assignment) and rule.head not in found
            ]
        return found

    def _is_span(self, comparisons: list[Comparison]) -> bool:
        """Whether they all concern the time between the same two dates, and nothing else."""
        vocabulary = self._probe.policy.vocabulary
        pair = set(names(comparisons))
        if len(pair) != 2 or any(vocabulary[name].kind is not Kind.DATE for name in pair):
            return False
        plain = not any(isinstance(each, date | Aggregate) for each in parts(comparisons))
        return plain and all(
            Counter(x for x in parts([each]) if isinstance(x, str)) == Counter(pair) for each in comparisons
        )


def _around(threshold: Value, step: Quantity | timedelta, comparison: Comparison) -> list[Value]:
    if isinstance(threshold, Quantity) and isinstance(step, Quantity):
        index = threshold.magnitude / step.magnitude
        below, above = (step * Quantity(each) for each in (math.ceil(index) - 1, math.floor(index) + 1))
        bound = Bound.of(comparison)
        # Nobody means minus one day by `days > 0`, but `balance < 0` does mean a negative balance.
        needless = not index and bound is not None and bound.operator not in ("<", ">=")
        return [threshold, above] if needless else [below, threshold, above]
    assert isinstance(threshold, date) and isinstance(step, timedelta)
    step = step if isinstance(threshold, datetime) else timedelta(days=1)
    earlier = [threshold - step] if threshold.year > date.min.year else []
    return [*earlier, threshold, *([threshold + step] if threshold.year < date.max.year else [])]


def _between(values: list[Value], step: Quantity | timedelta) -> Iterator[Value]:
    """A value between any two that are less than a step apart, as thresholds in other units can be."""
    for low, high in pairwise(values):
        if not (isinstance(low, Quantity) and isinstance(high, Quantity) and isinstance(step, Quantity)):
            return
        if all((each.magnitude / step.magnitude).denominator > 1 for each in (low, high)):
            yield (low + high) / Quantity(2)
