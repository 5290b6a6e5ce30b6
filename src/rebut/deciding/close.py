"""Closing rules: where every route to an outcome fails, the outcome is defeated."""

from __future__ import annotations

from rebut import logic
from rebut.deciding.findings import Application, atom_of
from rebut.deciding.standing import all_of
from rebut.logic import Literal as Atom
from rebut.policy.formulas import Head, Literal
from rebut.policy.records import Closing, Kind, Predicate, Rule

#: A closing rule is the checker's inference, so it weighs less than anything that the source says.
CLOSING_WEIGHT = 0.4


def closings(predicate: Predicate, applications: list[Application]) -> list[Application]:
    """A closing rule, if every route fails. An outcome with only denials is closed if one is switched off."""
    if predicate.closing is Closing.OPEN or predicate.kind not in (Kind.OUTCOME, Kind.CONDITION):
        return []
    if any(each.standing.truth or each.has_arguments for each in applications):
        return []
    routes = [each for each in applications if not each.rule.denies]
    if not routes and not any(each.lowered for each in applications):
        return []
    if any(each.standing.truth is None for each in routes or applications):
        return []
    head = Literal(predicate.name, bool(routes))
    return [closing(f"{predicate.name} #closing", head, atom_of(head), routes or applications)]


def closing(key: str, head: Head, atom: Atom, routes: list[Application]) -> Application:
    """The rule that concludes `head` from the failure of every one of `routes`."""
    standing = all_of([~route.standing for route in routes])
    quotes = tuple(dict.fromkeys(each for route in routes for each in route.rule.quotes))
    rule = Rule("", head, quotes=quotes, weight=CLOSING_WEIGHT)
    lowered = logic.Rule(atom, standing.shown, assumptions=standing.absent, label=key, weight=rule.weight)
    return Application(rule, key, atom, standing, standing, lowered, closes=tuple(routes))
