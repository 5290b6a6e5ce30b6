"""What the head and body of a rule are made of. `str()` of each is its text in a policy file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import TypeAlias

from rebut.logic.syntax import canonical, is_name
from rebut.policy.quantity import Quantity, decimal_digits

COMPARATORS = ("<", "<=", "=", "!=", ">=", ">")
FUNCTIONS = ("sum", "count", "min", "max")
QUANTIFIERS = ("any", "all", "no")
#: The index that may follow a name with no quotes, as in `weight[2]`.
BARE_INDEX = re.compile(r"\[([\w/#.:@+?-]+)\]")
#: A unit that needs no quotes. The words left out would hide a mistake such as `age > 5 or member`.
_FACTOR = r"[A-Za-zµμ]\w*+(?:\^[2-9])?"
BARE_UNIT = re.compile(rf"(?!(?:of|if|and|or|not)\b){_FACTOR}(?:/{_FACTOR})*+")
_PLACES = 30


@dataclass(frozen=True)
class Symbol:
    """A value of a choice, or a text such as an identifier.

    Only grounding sets `besides`, for a case that rules values out. `text` may then be empty.
    """

    text: str
    besides: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text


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
    """`Comparison("days", "<=", Quantity(30, "days"))`. The operator is one of `COMPARATORS`.

    `cabin is economy` is `Comparison("cabin", "=", Symbol("economy"))`.
    """

    left: Expression
    operator: str
    right: Expression

    def __str__(self) -> str:
        if isinstance(self.right, Symbol):
            return (
                f"{written(self.left)} is {'not ' * (self.operator == '!=')}{spelled_value(self.right.text)}"
            )
        return f"{written(self.left)} {self.operator} {written(self.right)}"


@dataclass(frozen=True)
class AtLeast:
    """`at least 2 of (a, b, c)`. With a count of 1 it is "or"."""

    count: int
    conditions: tuple[Condition, ...]
    says: str = field(default="", compare=False)  #: if grounding made it, the quantifier's sentence

    @property
    def alternatives(self) -> tuple[str, list[Symbol]] | None:
        """The name and the values, if this is `cabin in (economy, business)`."""
        tests = [each for each in self.conditions if isinstance(each, Comparison) and each.operator == "="]
        values = [each.right for each in tests if isinstance(each.right, Symbol)]
        if self.count != 1 or len(values) != len(self.conditions) or len({e.left for e in tests}) != 1:
            return None
        return (tests[0].left, values) if isinstance(tests[0].left, str) else None

    def __str__(self) -> str:
        if found := self.alternatives:
            return f"{spelled(found[0])} in ({', '.join(spelled_value(each.text) for each in found[1])})"
        return f"at least {self.count} of ({', '.join(map(str, self.conditions))})"


@dataclass(frozen=True)
class Quantified:
    """`all(bag if checked: weight <= 23 kg)`. The quantifier is one of `QUANTIFIERS`."""

    quantifier: str
    entity: str
    where: tuple[Condition, ...]
    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return f"{self.quantifier}({_range(self)}: {', '.join(map(str, self.conditions))})"


@dataclass(frozen=True)
class Total:
    """`sum(bag if checked: fee)`, or `min` or `max`. `count` and `position` have no `value`."""

    function: str
    entity: str
    where: tuple[Condition, ...] = ()
    value: Expression | None = None

    def __str__(self) -> str:
        return f"{self.function}({_range(self)}{'' if self.value is None else f': {written(self.value)}'})"


@dataclass(frozen=True)
class Tally:
    """A `Total` once it is ground: for each instance, whether it counts, and its value."""

    function: str
    items: tuple[tuple[Condition, Expression], ...]
    written_as: str

    def __str__(self) -> str:
        return self.written_as


def _range(over: Quantified | Total) -> str:
    return spelled(over.entity) + (f" if {', '.join(map(str, over.where))}" if over.where else "")


@dataclass(frozen=True)
class Assignment:
    """The head `fee = 10 GBP`. Different values of one predicate are rivals."""

    predicate: str
    value: Expression

    def __str__(self) -> str:
        return str(Comparison(self.predicate, "=", self.value))


Value: TypeAlias = Quantity | date | Symbol
#: A `str` is the name of a predicate that has a value. A `datetime` is a date with a time of day.
Expression: TypeAlias = str | Value | Arithmetic | Aggregate | Total | Tally
Condition: TypeAlias = Literal | Not | Comparison | AtLeast | Quantified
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
    base, index = split(name)
    return name if is_name(base) and (not index or BARE_INDEX.fullmatch(f"[{index}]")) else quoted(name)


def spelled_value(text: str) -> str:
    return text if is_name(text) else quoted(text)


def indexed(name: str, index: str) -> str:
    """The name of one instance's own fact or rule: `weight[2]`."""
    return f"{name}[{index}]" if index else name


def split(name: str) -> tuple[str, str]:
    """The reverse of `indexed`."""
    if not name.endswith("]"):
        return name, ""
    base, _, index = name[:-1].rpartition("[")
    return (base, index) if base and index else (name, "")


def written(expression: Expression) -> str:
    """An expression as a policy file has it, with no rounding."""
    if isinstance(expression, date):
        return expression.isoformat()
    if isinstance(expression, Symbol):
        return quoted(expression.text)
    if not isinstance(expression, Quantity):
        return spelled(expression) if isinstance(expression, str) else str(expression)
    magnitude, unit = expression.magnitude, expression.unit_name
    digits = decimal_digits(magnitude, _PLACES)
    if magnitude.denominator > 1 and Fraction(digits) != magnitude:
        digits = f"({magnitude})"
    return f"{digits}%" if unit == "percent" else f"{digits} {written_unit(unit)}" if unit else digits


def write_values(value: Value | tuple[Value, ...]) -> str:
    return f"[{', '.join(map(written, value))}]" if isinstance(value, tuple) else written(value)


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
            case Quantified(_, entity, where, inside):
                yield from parts((entity, *where, *inside))
            case Total(_, entity, where, summed):
                yield from parts((entity, *where, *(() if summed is None else (summed,))))
            case Tally(_, items):
                yield from parts(each for item in items for each in item)


def names(formulas: Iterable[Formula]) -> tuple[str, ...]:
    """The predicates that the formulas read, once each. An assignment does not read its own target."""
    found = (part.predicate if isinstance(part, Literal) else part for part in parts(formulas))
    return tuple(dict.fromkeys(name for name in found if isinstance(name, str)))
