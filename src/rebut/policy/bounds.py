"""Comparisons of one name with a constant, and which of them imply which."""

from __future__ import annotations

from datetime import date
from typing import NamedTuple

from rebut.policy.computing import compare, holds
from rebut.policy.formulas import Comparison, Condition, Literal, Value
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity, UnitError
from rebut.policy.records import Kind, Rule

NEGATED = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
MIRRORED = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}


class Bound(NamedTuple):
    name: str
    operator: str
    value: Value

    @staticmethod
    def of(condition: Condition | None) -> Bound | None:
        match condition:
            case Comparison(str() as name, operator, Quantity() | date() as value):
                return Bound(name, operator, value)
            case Comparison(Quantity() | date() as value, operator, str() as name):
                return Bound(name, MIRRORED[operator], value)
        return None

    def __invert__(self) -> Bound:
        return self._replace(operator=NEGATED[self.operator])

    def admits(self, value: Value) -> bool:
        try:
            return bool(holds(Comparison(value, self.operator, self.value)))
        except UnitError:
            return False

    def implies(self, other: Bound) -> bool:
        """Whether every value within this bound is within the other."""
        if self.name != other.name:
            return False
        if self.operator == "=":
            return other.admits(self.value)
        try:
            order = compare(self.value, other.value)
        except UnitError:
            return False
        if other.operator == "!=":
            return not self.admits(other.value)
        if self.operator[0] != other.operator[0]:
            return False
        if order == 0:
            return len(self.operator) <= len(other.operator)
        return (order < 0) == (self.operator[0] == "<")


def limit_rule(policy: Policy, name: str) -> Rule | None:
    """The one rule of a condition that only stands for a comparison: `recent -< days <= 30 days`."""
    rules = policy.rules_for(name)
    if len(rules) != 1 or policy.vocabulary[name].kind is not Kind.CONDITION:
        return None
    (rule,) = rules
    compares = rule.body and all(isinstance(each, Comparison) for each in rule.body)
    return rule if compares and rule.head == Literal(name) else None
