"""A policy as the reasoner's own statements."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rebut import logic
from rebut.policy.formulas import Condition, Formula, Literal, Not, parts
from rebut.policy.policy import Policy
from rebut.policy.records import Priority, Rule

#: The line and column of a statement, or of a part of it.
Locate = Callable[[object, object], tuple[int | None, int | None]]


def plain_program(policy: Policy) -> list[logic.Rule | logic.Priority] | None:
    """The statements of a file that is only DeLP: no declarations, no fields and no arithmetic."""
    if policy != Policy(rules=policy.rules, priorities=policy.priorities):
        return None
    holders: list[Rule | Priority] = [*policy.rules, *policy.priorities]
    if any(each.quotes or not all(isinstance(c, Literal | Not) for c in each.body) for each in holders):
        return None
    for rule in policy.rules:
        if not isinstance(rule.head, Literal) or rule != Rule(
            rule.label, rule.head, rule.body, strict=rule.strict
        ):
            return None
    return list(_statements(policy, lambda statement, _: (policy.lines.get(statement), 1)))


def skeleton(policy: Policy, locate: Locate) -> Iterator[logic.Rule | logic.Priority]:
    """The policy with each computed part as an opaque atom, for the reasoner's own checks.

    Those find unsafe variables, circles of priorities and a strict part that contradicts itself.
    """
    yield from _statements(policy, locate)
    mentioned = {
        each.predicate for each in parts(_formulas(policy)) if isinstance(each, Literal) and each.arguments
    }
    for name in {name for each in policy.priorities for name in (each.stronger, each.weaker)} - mentioned:
        if name in policy.vocabulary:
            yield logic.Rule(logic.Literal(name))


def _statements(policy: Policy, locate: Locate) -> Iterator[logic.Rule | logic.Priority]:
    for rule in policy.rules:
        line, column = locate(rule, None)
        body, assumed = _split(rule.body)
        yield logic.Rule(
            _atom(rule.head),
            body,
            assumptions=assumed,
            strict=rule.strict,
            label=rule.label or None,
            line=line,
            column=column,
        )
    for each in policy.priorities:
        line, column = locate(each, None)
        body, assumed = _split(each.body)
        yield logic.Priority(
            each.stronger,
            each.weaker,
            body,
            assumptions=assumed,
            label=each.label or None,
            line=line,
            column=column,
        )


def _formulas(policy: Policy) -> Iterator[Formula]:
    for rule in policy.rules:
        yield from (rule.head, *rule.body)


def _split(body: tuple[Condition, ...]) -> tuple[tuple[logic.Literal, ...], tuple[logic.Literal, ...]]:
    assumed = tuple(_atom(each.literal) for each in body if isinstance(each, Not))
    return tuple(_atom(each) for each in body if not isinstance(each, Not)), assumed


def _atom(formula: Formula) -> logic.Literal:
    if isinstance(formula, Literal):
        return logic.Literal(formula.predicate, formula.arguments, formula.negated)
    return logic.Literal(str(formula))
