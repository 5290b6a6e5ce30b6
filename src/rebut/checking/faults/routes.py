"""The separate ways in which a policy reaches a conclusion, each spelt out down to what a case can say."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, islice, product

from rebut.deciding.evaluation import Evaluation
from rebut.errors import InputError
from rebut.policy.bounds import Bound, limit_rule
from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import AtLeast, Comparison, Condition, Literal, Not, Quantified, names
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Rule
from rebut.readers.reader import Statement

Assertion = Literal | Comparison

#: "At least k of n" can have very many. A route that is left out can hide a fault, but not invent one.
MOST_ROUTES = 64
_DEEPEST = 8
_parsed = lru_cache(maxsize=1024)(parse_condition)


@dataclass(frozen=True)
class Route:
    rule: Rule
    conditions: tuple[Assertion, ...] = ()
    through: tuple[Literal, ...] = ()  #: what is derived on the way
    unless: tuple[Literal, ...] = ()  #: what switches it off

    def applies(self, case: Evaluation) -> bool:
        """Whether its conditions hold, whatever its exceptions do."""
        return all(case.judge(each).truth for each in self.conditions)

    def is_off(self, case: Evaluation) -> bool:
        return any(case.judge(each).truth for each in self.unless)

    def is_open(self, case: Evaluation) -> bool:
        """Whether nothing that is known rules it out."""
        failed = any(case.judge(each).truth is False for each in (*self.conditions, *self.through))
        return not failed and not self.is_off(case)

    def about(self, topics: frozenset[str], policy: Policy) -> list[Assertion]:
        """Those of its steps that speak of one of `topics`."""
        return [each for each in (*self.conditions, *self.through) if topics & subjects([each], policy)]


def meant(statement: Statement | None, policy: Policy) -> Assertion | None:
    """What a statement says, if the policy has words for it."""
    if statement is None or statement.literal is None:
        return None
    try:
        said = _parsed(statement.literal)
    except InputError as error:
        raise InputError(f"the step {statement.text!r}: {error}") from None
    if isinstance(said, Not | AtLeast | Quantified) or (isinstance(said, Literal) and said.arguments):
        return None
    if not all(name in policy.vocabulary for name in names([said])):
        return None
    typed = all(policy.vocabulary[name].kind.is_yes_no == isinstance(said, Literal) for name in names([said]))
    return said if typed or not statement.asserted else None


def subjects(said: Iterable[Assertion], policy: Policy) -> frozenset[str]:
    """What assertions speak of. A limit ("it is late") speaks of its number too."""
    found = names(said)
    limits = (limit_rule(policy, name) for name in found)
    return frozenset([*found, *(name for rule in limits if rule for name in rule.reads)]) - {"today"}


def routes_for(said: Assertion, case: Evaluation) -> list[Route]:
    if isinstance(said, Comparison):
        return _to_amount(said, True, case)
    return list(islice(_routes(said, case, (said.predicate,)), MOST_ROUTES))


def routes_against(said: Assertion, case: Evaluation) -> list[Route]:
    return _to_amount(said, False, case) if isinstance(said, Comparison) else routes_for(~said, case)


def switches(routes: Sequence[Route], case: Evaluation) -> list[Route]:
    """The ways of switching these routes off."""
    off = dict.fromkeys(each for route in routes for each in route.unless)
    return [
        route
        for each in off
        for route in routes_for(each, case)
        or [Route(next(r.rule for r in routes if each in r.unless), (each,))]
    ]


def _to_amount(said: Comparison, agreeing: bool, case: Evaluation) -> list[Route]:
    if not (bound := Bound.of(said)):
        return []
    rules = [
        each.rule
        for each in case.finding(bound.name).applications
        if each.value is not None and bound.admits(each.value) is agreeing
    ]
    found = (route for rule in rules for route in _all(rule, rule.body, case, (bound.name,)))
    return list(islice(found, MOST_ROUTES))


def _routes(goal: Literal, case: Evaluation, path: tuple[str, ...]) -> Iterator[Route]:
    for rule in case.policy.rules_for(goal.predicate):
        if rule.head == goal:
            yield from _all(rule, rule.body, case, path)


def _all(rule: Rule, body: Sequence[Condition], case: Evaluation, path: tuple[str, ...]) -> Iterator[Route]:
    ways = [list(islice(_one(rule, each, case, path), MOST_ROUTES)) for each in body]
    for parts in product(*ways):
        yield Route(
            rule,
            tuple(each for part in parts for each in part.conditions),
            tuple(each for part in parts for each in part.through),
            tuple(each for part in parts for each in part.unless),
        )


def _one(rule: Rule, condition: Condition, case: Evaluation, path: tuple[str, ...]) -> Iterator[Route]:
    if isinstance(condition, Not):
        yield Route(rule, unless=(condition.literal,))
    elif isinstance(condition, AtLeast):
        for chosen in combinations(condition.conditions, condition.count):
            yield from _all(rule, chosen, case, path)
    elif isinstance(condition, Literal) and _is_derived(condition, case, path):
        for route in _routes(condition, case, (*path, condition.predicate)):
            yield replace(route, through=(condition, *route.through))
    elif isinstance(condition, Literal | Comparison):
        yield Route(rule, (condition,))


def _is_derived(literal: Literal, case: Evaluation, path: tuple[str, ...]) -> bool:
    name, policy = literal.predicate, case.policy
    if name in path or len(path) > _DEEPEST or literal.arguments or limit_rule(policy, name):
        return False
    stated = case.finding(name).fact and case.predicate(name).kind is not Kind.SWITCH
    return not stated and any(rule.head == literal for rule in policy.rules_for(name))
