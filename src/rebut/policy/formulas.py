"""What the head and body of a rule are made of. `str()` of each is its text in a policy file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import TypeAlias

from rebut.policy.quantity import Quantity, decimal_digits

COMPARATORS = ("<", "<=", "=", "!=", ">=", ">")
FUNCTIONS = ("sum", "count", "min", "max")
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
        arguments = f"({', '.join(self.arguments)})" if self.arguments else ""
        return f"{'~' if self.negated else ''}{self.predicate}{arguments}"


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
        return f"{self.predicate} = {written(self.value)}"


Value: TypeAlias = Quantity | date
#: A `str` is the name of a number, amount or date. A `datetime` is a date with a time of day.
Expression: TypeAlias = str | Quantity | date | Arithmetic | Aggregate
Condition: TypeAlias = Literal | Not | Comparison | AtLeast
Head: TypeAlias = Literal | Assignment
Formula: TypeAlias = Condition | Assignment | Expression


def written(expression: Expression) -> str:
    """An expression as a policy file has it, with no rounding."""
    if isinstance(expression, date):
        return expression.isoformat()
    if not isinstance(expression, Quantity):
        return str(expression)
    magnitude, unit = expression.magnitude, expression.unit_name
    if unit and (unit in ("of", "if") or not re.fullmatch(r"[A-Za-z]\w*(/[A-Za-z]\w*)*", unit, re.ASCII)):
        unit = json.dumps(unit, ensure_ascii=False)
    digits = decimal_digits(magnitude, _PLACES)
    if Fraction(digits) != magnitude:
        return f"({f'{magnitude.numerator} {unit}'.rstrip()} / {magnitude.denominator})"
    return f"{digits}%" if unit == "percent" else f"{digits} {unit}".rstrip()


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
