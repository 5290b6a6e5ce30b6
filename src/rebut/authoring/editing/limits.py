"""The figures in a rule: its thresholds, and the amount that it gives."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date

from rebut.authoring.editing.conditions import read_value, require_operator
from rebut.authoring.editing.statements import with_changed, with_term
from rebut.policy import wording
from rebut.policy.bounds import Bound, limit_rule
from rebut.policy.formulas import Assignment, Comparison, Formula, Quantified, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Predicate, Rule
from rebut.policy.rewriting import mapped

_NUMBER = r"\d+(?:\.\d+)?"


@dataclass(frozen=True)
class Limit:
    holder: Rule  #: the rule itself, or the one that defines a condition of it
    formula: Comparison | Assignment
    bound: Bound


def limits(policy: Policy, rule: Rule) -> list[Limit]:
    holders = [rule, *filter(None, (limit_rule(policy, name) for name in rule.reads))]
    return [
        Limit(holder, part, bound)
        for holder in holders
        for part in parts((holder.head, *holder.body))
        if isinstance(part, Comparison | Assignment)
        if (
            bound := Bound.of(
                part if isinstance(part, Comparison) else Comparison(part.predicate, "=", part.value)
            )
        )
        if isinstance(bound.value, Quantity | date)
    ]


def change_limit(policy: Policy, limit: Limit, operator: str, text: str) -> Policy:
    name, rule = limit.bound.name, limit.holder
    value = read_value(policy.vocabulary[name], text)
    if isinstance(limit.formula, Assignment):
        return with_changed(policy, {rule: replace(rule, head=Assignment(name, value))})
    new = Comparison(name, require_operator(operator), value)

    def change(part: Formula) -> Formula | None:
        if isinstance(part, Quantified):
            where, inside = (tuple(mapped(c, change) for c in each) for each in (part.where, part.conditions))
            return replace(part, where=where, conditions=inside)
        return new if part == limit.formula else None

    changed = replace(rule, body=tuple(mapped(each, change) for each in rule.body))
    defines = limit_rule(policy, rule.head.predicate) == rule
    policy = with_changed(policy, {rule: changed})
    return _reworded(policy, changed, limit.bound, new) if defines and changed != rule else policy


def _reworded(policy: Policy, rule: Rule, old: Bound, new: Comparison) -> Policy:
    """A condition such as "returned within 30 days" must say its new limit, as readers go by its words."""
    term = policy.vocabulary[rule.head.predicate]
    was, now = (wording.expression(each) for each in (old.value, new.right))
    figures = [re.findall(_NUMBER, each) for each in (was, now)]
    same_but_for_figure = old.operator == new.operator and len(set(map(_unit_of, (was, now)))) == 1
    if (
        same_but_for_figure
        and len(figures[0]) == 1
        and re.findall(_NUMBER, term.meaning).count(figures[0][0]) == 1
    ):
        for each in (term, policy.vocabulary[old.name]):
            policy = with_term(policy, _refigured(each, figures[0][0], figures[1][0]))
        return policy
    clauses = [wording.clause(wording.sentence(each, policy.vocabulary)) for each in rule.body]
    said = wording.listed(clauses)
    meaning = f"{said[:1].upper()}{said[1:]}."
    return with_term(
        policy, replace(term, meaning=meaning, also=(), opposite="", also_opposite=(), question="")
    )


def _unit_of(value: str) -> str:
    return re.sub(_NUMBER, "", value).rstrip("s")


def _refigured(term: Predicate, old: str, new: str) -> Predicate:
    def swap(text: str) -> str:
        return re.sub(_NUMBER, lambda found: new if found[0] == old else found[0], text)

    return replace(
        term,
        meaning=swap(term.meaning),
        opposite=swap(term.opposite),
        question=swap(term.question),
        also=tuple(map(swap, term.also)),
        also_opposite=tuple(map(swap, term.also_opposite)),
    )
