"""New formulas from old."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from rebut.policy.bounds import NEGATED
from rebut.policy.formulas import (
    Aggregate,
    Arithmetic,
    Assignment,
    AtLeast,
    Comparison,
    Condition,
    Formula,
    Literal,
    Not,
)

_Part = TypeVar("_Part", bound=Formula)


def mapped(formula: _Part, change: Callable[[Formula], Formula | None]) -> _Part:
    """The formula with its outermost parts replaced, wherever `change` gives a replacement."""

    def inner(part: Any) -> Any:
        if (changed := change(part)) is not None:
            return changed
        match part:
            case Not(literal):
                found = inner(literal)
                return Not(found) if isinstance(found, Literal) else opposite(found)
            case Comparison(left, operator, right) | Arithmetic(left, operator, right):
                return type(part)(inner(left), operator, inner(right))
            case AtLeast(_, inside):
                return replace(part, conditions=tuple(map(inner, inside)))
            case Aggregate(function, arguments):
                return Aggregate(function, tuple(map(inner, arguments)))
            case Assignment(name, value):
                return Assignment(inner(name), inner(value))
        return part

    result: _Part = inner(formula)
    return result


def opposite(condition: Condition) -> Condition:
    """What holds just when the condition fails. Where the condition is unknown, so is this."""
    match condition:
        case Literal():
            return ~condition
        case Not(literal):
            return literal
        case Comparison(left, operator, right):
            return Comparison(left, NEGATED[operator], right)
        case AtLeast(count, inside):
            return AtLeast(len(inside) - count + 1, tuple(map(opposite, inside)))
    if condition.quantifier == "all":
        return replace(condition, quantifier="any", conditions=(opposite(every(condition.conditions)),))
    return replace(condition, quantifier="no" if condition.quantifier == "any" else "any")


def every(conditions: tuple[Condition, ...]) -> Condition:
    return conditions[0] if len(conditions) == 1 else AtLeast(len(conditions), conditions)
