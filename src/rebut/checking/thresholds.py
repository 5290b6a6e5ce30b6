"""The values of a number or date at which a policy's comparisons change sides."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime
from fractions import Fraction

from rebut.deciding.evaluation import Evaluation
from rebut.errors import InputError
from rebut.policy import wording
from rebut.policy.bounds import MIRRORED, Bound
from rebut.policy.computing import compute
from rebut.policy.formulas import (
    Aggregate,
    Arithmetic,
    Assignment,
    Comparison,
    Expression,
    Formula,
    Literal,
    Symbol,
    Tally,
    Value,
    names,
    parts,
)
from rebut.policy.quantity import Quantity

_INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}
_MAX_UNFOLDINGS = 8
_MOST_VALUES = 60


class Thresholds:
    """The bounds on `name` that bear on a claim, with every other value as it stands in the case."""

    def __init__(self, name: str, claimed: Literal | Comparison, evaluation: Evaluation) -> None:
        self._name, self._evaluation, policy = name, evaluation, evaluation.policy
        formulas: list[Formula] = [
            claimed,
            *(each for priority in policy.priorities for each in priority.body),
        ]
        for rule in (rule for each in policy.reach(*names([claimed])) for rule in policy.rules_for(each)):
            formulas += (rule.head, *rule.body)
        inside = list(parts(formulas))
        self._bounds = [
            bound for each in inside if isinstance(each, Comparison) for bound in self._solved(each)
        ]
        # Through an amount or a total, any change at all can matter.
        self._is_computed_with = name in names(
            each for each in inside if isinstance(each, Assignment | Aggregate | Tally)
        )

    def values(self, current: Value | None) -> list[Value]:
        """One value from each other stretch that the bounds tell apart, the nearest first."""
        bounds = self._bounds + (
            [Bound(self._name, "=", current)] if current and self._is_computed_with else []
        )
        marks = [bound.value for bound in bounds]
        step = min(map(_step, marks), default=Fraction(1))
        values = [*marks, *(_moved(mark, sign * step) for mark in marks for sign in (1, -1))]
        if not any(map(_is_negative, [*marks, current])):
            values = [each for each in values if not _is_negative(each)]
        if current:
            values = sorted([current, *values], key=lambda each: _distance(each, current))
        stretches: dict[tuple[bool, ...], Value] = {}
        for each in values[:_MOST_VALUES]:
            stretches.setdefault(tuple(bound.admits(each) for bound in bounds), each)
        return [each for each in stretches.values() if each != current]

    def stretch(self, value: Value) -> str:
        """The stretch that a value lies in, such as "more than 23 kg and at most 32 kg"."""
        met = list(dict.fromkeys(bound if bound.admits(value) else ~bound for bound in self._bounds))
        if self._is_computed_with or not met or any(bound.operator in ("=", "!=") for bound in met):
            return wording.value(value)
        tightest: list[Bound] = []
        for bound in sorted(met, key=lambda each: each.operator[0], reverse=True):
            if not any(other.implies(bound) for other in tightest):
                tightest = [*(other for other in tightest if not bound.implies(other)), bound]
        ends = (f"{wording.relation(each.operator, value)} {wording.value(each.value)}" for each in tightest)
        return "a date " * isinstance(value, date) + " and ".join(ends)

    def _solved(self, comparison: Comparison, depth: int = _MAX_UNFOLDINGS) -> Iterator[Bound]:
        left, operator, right = comparison.left, comparison.operator, comparison.right
        for side, sign, other in ((left, operator, right), (right, MIRRORED[operator], left)):
            if not depth or self._name not in self._evaluation.policy.reach(*names([side])):
                continue
            if (known := self._known(other)) is None or isinstance(known, Symbol):
                continue
            if side == self._name:
                yield Bound(self._name, sign, known)
            else:
                for inner in self._unwrapped(side, sign, known):
                    yield from self._solved(inner, depth - 1)

    def _unwrapped(self, side: Expression, sign: str, target: Value) -> Iterator[Comparison]:
        """`side sign target`, as a comparison on each part of `side`."""
        if isinstance(side, str):
            heads = (rule.head for rule in self._evaluation.policy.rules_for(side))
            yield from (
                Comparison(head.value, sign, target) for head in heads if isinstance(head, Assignment)
            )
        elif isinstance(side, Aggregate):
            yield from (Comparison(each, sign, target) for each in side.arguments)
        elif isinstance(side, Tally):
            yield from (Comparison(each, sign, target) for _, each in side.items)
            tests = parts(where for where, _ in side.items)
            yield from (each for each in tests if isinstance(each, Comparison))
        elif isinstance(side, Arithmetic):
            left, operator, right = side.left, side.operator, side.right
            if (value := self._known(Arithmetic(target, _INVERSE[operator], right))) is not None:
                yield Comparison(left, sign, value)
            commutes = operator in "+*"
            undone = (
                Arithmetic(target, _INVERSE[operator], left)
                if commutes
                else Arithmetic(left, operator, target)
            )
            if (value := self._known(undone)) is not None:
                yield Comparison(right, sign if commutes else MIRRORED[sign], value)

    def _known(self, expression: Expression) -> Value | None:
        try:
            return self._evaluation.measures.measure(expression).value
        except InputError:
            return None


def _is_negative(value: Value | None) -> bool:
    return isinstance(value, Quantity) and value.magnitude < 0


def _step(mark: Value) -> Fraction:
    """One in the last decimal place that the threshold is written to."""
    denominator = mark.magnitude.denominator if isinstance(mark, Quantity) else 1
    return Fraction(1, next((10**n for n in range(4) if 10**n % denominator == 0), 100))


def _moved(mark: Value, by: Fraction) -> Value:
    if isinstance(mark, Quantity):
        return Quantity(mark.magnitude + by, mark.unit)
    unit = "minutes" if isinstance(mark, datetime) else "days"
    return (
        mark if mark in (date.min, date.max) else compute(Arithmetic(mark, "+", Quantity(by, unit))) or mark
    )


def _distance(one: Value, other: Value) -> Fraction | float:
    try:
        gap = compute(Arithmetic(other, "-", one))
    except InputError:
        gap = None
    return abs(gap.magnitude) if isinstance(gap, Quantity) else float("inf")
