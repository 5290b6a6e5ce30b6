"""The value of an expression, and the truth of a comparison. Nothing is rounded."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from functools import cmp_to_key, reduce

from dateutil.relativedelta import relativedelta

from rebut.policy.formulas import (
    Aggregate,
    Arithmetic,
    Comparison,
    Expression,
    Symbol,
    Tally,
    Total,
    Value,
    written,
)
from rebut.policy.quantity import Quantity, UnitError
from rebut.policy.units import MONTHS

#: A tuple holds the values of several items.
Values = Mapping[str, Value | tuple[Value, ...]]

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


def compute(expression: Expression, values: Values | None = None) -> Value | None:
    """None if a value that it needs is unknown. A `UnitError` if its parts do not go together."""
    values = values or {}
    match expression:
        case str():
            items = _items(expression, values)
            return items[0] if items and len(items) == 1 else None
        case Aggregate(function, arguments):
            groups = [_items(argument, values) for argument in arguments]
            return None if None in groups else _total(function, [x for each in groups for x in each or ()])
        case Arithmetic(left, sign, right):
            first, second = compute(left, values), compute(right, values)
            return None if first is None or second is None else _apply(first, sign, second)
        case Total() | Tally():
            return None  # it takes the case's entities, which only `rebut.deciding` knows
    return expression


def holds(comparison: Comparison, values: Values | None = None) -> bool | None:
    """None if a value that it needs is unknown."""
    left, right = compute(comparison.left, values), compute(comparison.right, values)
    return None if left is None or right is None else compare(left, right) in _SIGNS[comparison.operator]


def compare(left: Value, right: Value) -> int:
    """-1, 0 or 1. Beside a date with no time of day, only the day counts."""
    if isinstance(left, Quantity) and isinstance(right, Quantity):
        return left.compare(right)
    if isinstance(left, Symbol) and isinstance(right, Symbol):
        return (left.text > right.text) - (left.text < right.text)
    difference = _apply(left, "-", right)
    if not isinstance(difference, Quantity):
        raise UnitError(f"cannot compare {written(left)} with {written(right)}")
    return difference.compare(Quantity(0))


def _items(expression: Expression, values: Values) -> tuple[Value, ...] | None:
    found = values.get(expression) if isinstance(expression, str) else compute(expression, values)
    return found if found is None or isinstance(found, tuple) else (found,)


def _total(function: str, items: list[Value]) -> Value | None:
    if function == "count":
        return Quantity(len(items))
    if function == "sum":
        return reduce(lambda total, item: _apply(total, "+", item), items) if items else Quantity(0)
    return (min if function == "min" else max)(items, key=cmp_to_key(compare)) if items else None


def _apply(left: Value, sign: str, right: Value) -> Value:
    try:
        match left, sign, right:
            case Quantity(), _, Quantity():
                result: Quantity = _OPERATORS[sign](left, right)
                return result
            case date() as end, "-", date() as start:
                return _between(start, end)
            case (date() as day, "+" | "-", Quantity() as by) | (Quantity() as by, "+", date() as day):
                return _moved(day, by if sign == "+" else -by)
    except UnitError:
        raise
    except (ZeroDivisionError, OverflowError, ValueError):
        pass
    raise UnitError(f"cannot work out {written(left)} {sign} {written(right)}")


def _between(start: date, end: date) -> Quantity:
    if not (isinstance(start, datetime) and isinstance(end, datetime)):
        return Quantity(end.toordinal() - start.toordinal(), "days")
    if (start.tzinfo is None) != (end.tzinfo is None):
        raise UnitError(f"only one of {written(start)} and {written(end)} has a time zone")
    return Quantity((end - start) // timedelta(microseconds=1), "seconds").to("hours") / Quantity(10**6)


def _moved(day: date, by: Quantity) -> date:
    """Months and years follow the calendar. Working days are Monday to Friday."""
    months = by.magnitude * MONTHS.get(by.unit, 0)
    if months and months.denominator == 1:
        return day + relativedelta(months=int(months))
    if by.unit == "working_days" and by.magnitude.denominator == 1:
        step = 1 if by.magnitude > 0 else -1
        weeks, rest = divmod(abs(int(by.magnitude)) - 1, 5) if by.magnitude else (0, -1)
        day += timedelta(weeks=step * weeks)
        for _ in range(rest + 1):
            day += timedelta(days=step)
            while day.weekday() > 4:
                day += timedelta(days=step)
        return day
    span = timedelta(microseconds=round(by.to("seconds").magnitude * 10**6))
    whole_days = isinstance(day, datetime) or not span % timedelta(days=1)
    return (day if whole_days else datetime.combine(day, time())) + span
