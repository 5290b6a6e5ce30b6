"""New names, and formulas under other names."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

from rebut.policy.formulas import Formula, Literal, Quantified, Total
from rebut.policy.policy import Policy
from rebut.policy.rewriting import mapped

_Part = TypeVar("_Part", bound=Formula)
_LITTLE = frozenset("a an are be has have if in is it its of or the their they to you your".split())  # noqa: SIM905
_RESERVED = frozenset({"today", "not", "prefer", "at", "any", "all", "no", "sum", "count", "min", "max"})


def taken(policy: Policy) -> set[str]:
    labels = (*(each.label for each in policy.rules), *(each.label for each in policy.priorities))
    return {*policy.vocabulary, *labels, *(each.label for each in policy.tables)}


def unused(wanted: str, used: Collection[str]) -> str:
    numbered = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    return next(name for name in numbered if name not in used)


def name_for(words: str, policy: Policy) -> str:
    """A free name made of the first telling words: "You are a new starter." gives `new_starter`."""
    telling = [each for each in re.findall("[a-z]+", words.lower()) if each not in _LITTLE]
    return unused("_".join(telling[:3]) or "term", taken(policy) | _RESERVED)


def renamed(formula: _Part, names: Mapping[str, str]) -> _Part:
    def change(part: Formula) -> Formula | None:
        match part:
            case str():
                return names.get(part)
            case Literal(predicate):
                return replace(part, predicate=names.get(predicate, predicate))
            case Quantified(word, entity, where, inside):
                within = tuple(renamed(each, names) for each in where)
                tests = tuple(renamed(each, names) for each in inside)
                return Quantified(word, names.get(entity, entity), within, tests)
            case Total(word, entity, where, value):
                within = tuple(renamed(each, names) for each in where)
                summed = None if value is None else renamed(value, names)
                return Total(word, names.get(entity, entity), within, summed)
        return None

    return mapped(formula, change)
