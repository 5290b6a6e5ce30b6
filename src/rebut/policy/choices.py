"""Values of a choice: which are valid, and whether one is another."""

from __future__ import annotations

from fnmatch import fnmatchcase

from rebut.errors import InputError
from rebut.logic.scanner import shown, suggestion
from rebut.policy.formulas import Symbol, split
from rebut.policy.records import Predicate

_MOST_LISTED = 12


def possible(choice: Predicate, value: Symbol) -> frozenset[str]:
    """The values that it could be. What is only known to be furniture could be a sofa."""
    found = choice.families.get(value.text, frozenset()) if value.text else frozenset(choice.families)
    return (
        found.difference(*(choice.families.get(each, ()) for each in value.besides))
        if value.besides
        else found
    )


def is_a(choice: Predicate, value: Symbol, wanted: str) -> bool | None:
    """Whether a value is `wanted`, or a kind of it. None if it could be either."""
    found, family = possible(choice, value), choice.families.get(wanted, frozenset())
    return False if found.isdisjoint(family) else True if found <= family else None


def chosen(choice: Predicate, given: str) -> Symbol:
    """The value that a caller or a record means, by its name, its words or its `like`."""
    if given in choice.option:
        return Symbol(given)
    folded = _folded(given)
    for each in choice.options:
        if folded in (_folded(each.name), _folded(each.wording)):
            return Symbol(each.name)
    for each in choice.options:
        if each.like and fnmatchcase(given, each.like):
            return Symbol(each.name)
    raise InputError(not_a_value(choice, given))


def not_a_value(choice: Predicate, given: str) -> str:
    values = list(choice.option)
    listed = ", ".join(values[:_MOST_LISTED]) + ", …" * (len(values) > _MOST_LISTED)
    problem = f"{shown(given)} is not a value of {shown(split(choice.name)[0])}{suggestion(given, values)}"
    return f"{problem} (the values are {listed})"


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").replace("-", " ").split())
