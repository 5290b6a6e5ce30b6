"""Comparisons of one name with a constant, and which of them imply which."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cmp_to_key
from itertools import pairwise
from typing import NamedTuple, TypeVar

from rebut.policy.computing import compare, holds
from rebut.policy.formulas import Comparison, Condition, Literal, Symbol, Value
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity, UnitError
from rebut.policy.records import Kind, Rule

_Key = TypeVar("_Key")

NEGATED = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
MIRRORED = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}


class Bound(NamedTuple):
    name: str
    operator: str
    value: Value

    @staticmethod
    def of(condition: Condition | None) -> Bound | None:
        match condition:
            case Comparison(str() as name, operator, Quantity() | date() | Symbol() as value):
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


def implications(bounds: Mapping[_Key, Bound]) -> Iterator[tuple[_Key, _Key]]:
    """Pairs in which the first bound implies the second. Any other follows from a chain of these."""
    families: dict[str, dict[str, list[_Key]]] = {}
    for key, bound in bounds.items():
        families.setdefault(bound.name, {}).setdefault(bound.operator[0], []).append(key)

    def implies(one: _Key, other: _Key) -> bool:
        return one != other and bounds[one].implies(bounds[other])

    def order(one: _Key, other: _Key) -> int:
        return implies(other, one) - implies(one, other)

    for family in families.values():
        everything = [key for keys in family.values() for key in keys]
        pairs = [(one, other) for one in family.get("=", ()) for other in everything]
        for side in "<>":
            chain = sorted(family.get(side, ()), key=cmp_to_key(order))
            pairs += [pair for one, other in pairwise(chain) for pair in ((one, other), (other, one))]
            for unequal in family.get("!", ()) if chain else ():
                loosest = bisect_left(chain, True, key=lambda key: not implies(key, unequal)) - 1
                pairs.append((chain[loosest], unequal))
        yield from (pair for pair in pairs if implies(*pair))


def limit_rule(policy: Policy, name: str) -> Rule | None:
    """The one rule of a condition that only stands for a comparison: `recent -< days <= 30 days`."""
    rules = policy.rules_for(name)
    if len(rules) != 1 or policy.vocabulary[name].kind is not Kind.CONDITION:
        return None
    (rule,) = rules
    compares = rule.body and all(isinstance(each, Comparison) for each in rule.body)
    return rule if compares and rule.head == Literal(name) else None
