"""What the head and body of a rule are made of. `str()` of each is its text in a policy file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import TypeAlias

from rebut.logic.syntax import canonical, is_name
from rebut.policy.quantity import Quantity, decimal_digits

COMPARATORS = ("<", "<=", "=", "!=", ">=", ">")
FUNCTIONS = ("sum", "count", "min", "max")
#: A unit that needs no quotes. The words left out would hide a mistake such as `age > 5 or member`.
_FACTOR = r"[A-Za-z]\w*+(?:\^[2-9])?"
BARE_UNIT = re.compile(rf"(?!(?:of|if|and|or|not)\b){_FACTOR}(?:/{_FACTOR})*+")
_PLACES = 30


@dataclass(frozen=True)
class Literal:
    """`refund`, or `~refund`. Only plain DeLP programs need `arguments`."""

    predicate: str
    negated: bool = False
    arguments: tuple[str, ...] = ()

    def __invert__(self) -> Literal:
        return Literal(self.predicate, not self.negated, self.arguments)

    def __str__(self) -> str:
        terms = ", ".join(term if canonical(term) == term else quoted(term) for term in self.arguments)
        return f"{'~' if self.negated else ''}{spelled(self.predicate)}{f'({terms})' if terms else ''}"


@dataclass(frozen=True)
class Not:
    """`not lifted`: holds unless the literal is shown."""

    literal: Literal

    def __str__(self) -> str:
        return f"not {self.literal}"


@dataclass(frozen=True)
class Arithmetic:
    """`left + right`, with `+`, `-`, `*` or `/`."""

    left: Expression
    operator: str
    right: Expression

    def __str__(self) -> str:
        return f"{self.operand(self.left, written(self.left))} {self.operator} " + self.operand(
            self.right, written(self.right), right=True
        )

    def operand(self, side: Expression, text: str, *, right: bool = False) -> str:
        """`text`, in brackets if `side` would otherwise bind differently."""
        if not isinstance(side, Arithmetic):
            return text
        outer, inner = self.operator in "*/", side.operator in "*/"
        return f"({text})" if inner < outer or (right and inner == outer) else text


@dataclass(frozen=True)
class Aggregate:
    """`sum`, `count`, `min` or `max` over all the values of its arguments."""

    function: str
    arguments: tuple[Expression, ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(written, self.arguments))})"


@dataclass(frozen=True)
class Comparison:
    """`Comparison("days", "<=", Quantity(30, "days"))`. The operator is one of `COMPARATORS`."""

    left: Expression
    operator: str
    right: Expression

    def __str__(self) -> str:
        return f"{written(self.left)} {self.operator} {written(self.right)}"


@dataclass(frozen=True)
class AtLeast:
    """`at least 2 of (a, b, c)`. With a count of 1 it is "or"."""

    count: int
    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return f"at least {self.count} of ({', '.join(map(str, self.conditions))})"


@dataclass(frozen=True)
class Assignment:
    """The head `fee = 10 GBP`. Different values of one predicate are rivals."""

    predicate: str
    value: Expression

    def __str__(self) -> str:
        return f"{spelled(self.predicate)} = {written(self.value)}"


Value: TypeAlias = Quantity | date
#: A `str` is the name of a number, amount or date. A `datetime` is a date with a time of day.
Expression: TypeAlias = str | Quantity | date | Arithmetic | Aggregate
Condition: TypeAlias = Literal | Not | Comparison | AtLeast
Head: TypeAlias = Literal | Assignment
Formula: TypeAlias = Condition | Assignment | Expression


def quoted(text: str) -> str:
    """Any text as one line in double quotes, with nothing invisible in it."""
    line = json.dumps(text, ensure_ascii=False)
    return (
        line if line.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in line)
    )


def spelled(name: str) -> str:
    """A predicate's name, in quotes if it could be taken for anything else."""
    return name if is_name(name) else quoted(name)


def written(expression: Expression) -> str:
    """An expression as a policy file has it, with no rounding."""
    if isinstance(expression, date):
        return expression.isoformat()
    if not isinstance(expression, Quantity):
        return spelled(expression) if isinstance(expression, str) else str(expression)
    magnitude, unit = expression.magnitude, expression.unit_name
    digits = decimal_digits(magnitude, _PLACES)
    if Fraction(digits) != magnitude:
        digits = f"({magnitude})"
    return f"{digits}%" if unit == "percent" else f"{digits} {written_unit(unit)}" if unit else digits


def written_unit(unit: str) -> str:
    return unit if BARE_UNIT.fullmatch(unit) else quoted(unit)


def parts(formulas: Iterable[Formula]) -> Iterator[Formula]:
    """Each formula and everything inside it, in reading order."""
    for formula in formulas:
        yield formula
        match formula:
            case Not(literal):
                yield literal
            case Comparison(left, _, right) | Arithmetic(left, _, right):
                yield from parts((left, right))
            case AtLeast(_, inside) | Aggregate(_, inside):
                yield from parts(inside)
            case Assignment(_, value):
                yield from parts((value,))


def names(formulas: Iterable[Formula]) -> tuple[str, ...]:
    """The predicates that the formulas read, once each. An assignment does not read its own target."""
    found = (part.predicate if isinstance(part, Literal) else part for part in parts(formulas))
    return tuple(dict.fromkeys(name for name in found if isinstance(name, str)))
