"""What an expression measures, so that a wrong unit is found when the file is read, not in a check."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from rebut.logic.scanner import shown
from rebut.policy import units
from rebut.policy.formulas import Aggregate, Arithmetic, Expression, Symbol, Tally, Total, written
from rebut.policy.quantity import Quantity, UnitError
from rebut.policy.records import Kind, Predicate


@dataclass(frozen=True)
class Measure:
    """A date, or a quantity in `unit`. A unit of None fits any: a bare zero, or an amount that names none."""

    unit: str | None = None
    is_date: bool = False
    is_text: bool = False  #: a text, an identifier or a choice's value

    def fits(self, other: Measure) -> bool:
        if self.is_text or other.is_text:
            return self.is_text == other.is_text
        if self.is_date or other.is_date:
            return self.is_date == other.is_date
        return self.unit is None or other.unit is None or Quantity(1, self.unit).fits(other.unit)

    def __str__(self) -> str:
        if self.is_text:
            return "a choice or a text"
        return "a date" if self.is_date else f"in {self.unit}" if self.unit else "a plain number"


DATE = Measure(is_date=True)
TEXT = Measure(is_text=True)
_DURATIONS = (Measure("day"), Measure("working_days"))


def measure(expression: Expression, vocabulary: Mapping[str, Predicate]) -> Measure:
    """Raises a `UnitError` if the parts of the expression do not go together."""
    match expression:
        case str():
            predicate = vocabulary[expression]
            if predicate.kind is Kind.DATE or predicate.kind.is_symbolic:
                return DATE if predicate.kind is Kind.DATE else TEXT
            return Measure(None if predicate.kind is Kind.AMOUNT and not predicate.unit else predicate.unit)
        case Quantity():
            return Measure(expression.unit if expression.unit or expression.magnitude else None)
        case date():
            return DATE
        case Symbol():
            return TEXT
        case Total(function, _, _, value):
            return Measure("") if value is None else _totalled(function, (value,), vocabulary)
        case Tally():
            return Measure()
        case Aggregate(function, arguments):
            return _totalled(function, arguments, vocabulary)
    return _computed(expression, measure(expression.left, vocabulary), measure(expression.right, vocabulary))


def _totalled(
    function: str, arguments: tuple[Expression, ...], vocabulary: Mapping[str, Predicate]
) -> Measure:
    found = [measure(argument, vocabulary) for argument in arguments]
    if function == "count":
        return Measure("") if found == [TEXT] else Measure()
    if TEXT in found:
        raise UnitError(
            f"`{function}` needs numbers or dates; over an entity, write `{function}(bag: weight)`"
        )
    if function == "sum" and DATE in found:
        raise UnitError("dates cannot be summed")
    known = next((at for at, each in enumerate(found) if each != Measure()), 0)
    for argument, each in zip(arguments, found, strict=True):
        _require_fit(arguments[known], found[known], argument, each)
    return found[known]


def require_alike(left: Expression, right: Expression, vocabulary: Mapping[str, Predicate]) -> None:
    """Raises a `UnitError` unless the two can be compared."""
    _require_fit(left, measure(left, vocabulary), right, measure(right, vocabulary))


def _require_fit(left: Expression, first: Measure, right: Expression, second: Measure) -> None:
    for name, found, number in ((left, first, right), (right, second, left)):
        # A percentage is a plain number too, but `rate > 20` never means 2,000%.
        if found.unit and isinstance(number, Quantity) and number.magnitude and not number.unit:
            meant = written(Quantity(number.magnitude, found.unit))
            raise UnitError(f"{shown(written(name))} is {found}, so give the number a unit: {shown(meant)}")
    if not first.fits(second):
        raise UnitError(f"{shown(written(left))} is {first}, but {shown(written(right))} is {second}")


def _computed(arithmetic: Arithmetic, left: Measure, right: Measure) -> Measure:
    operator = arithmetic.operator
    if left.is_text or right.is_text:
        raise UnitError("a choice or a text cannot be computed with")
    if left.is_date or right.is_date:
        if operator == "-" and left == right:
            return Measure("day")
        shift = right if left.is_date else left
        if (operator == "+" or (operator == "-" and left.is_date)) and any(map(shift.fits, _DURATIONS)):
            return DATE
        raise UnitError("a date can only be moved by a duration, such as `30 days`, or taken from a date")
    if operator in "+-":
        _require_fit(arithmetic.left, left, arithmetic.right, right)
        return right if left.unit is None else left
    if operator == "/" and isinstance(arithmetic.right, Quantity) and not arithmetic.right.magnitude:
        raise UnitError("this divides by zero")
    if left.unit is None or right.unit is None:
        return Measure()
    return Measure(units.product(left.unit, right.unit, 1 if operator == "*" else -1))
