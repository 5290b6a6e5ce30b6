"""An evaluator written from docs/semantics.md. It is slow and direct, and uses only the syntax tree."""

import operator
from typing import NamedTuple

from rebut.policy.formulas import Aggregate, AtLeast, Comparison, Literal, Not, Quantified, Symbol, Total
from rebut.policy.quantity import Quantity

TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
UNSURE = "unsure"


class Open(NamedTuple):
    unmentioned: bool
    asks: bool


def at_least(count, parts):
    failed, opened = [p for p in parts if p is False], [p for p in parts if isinstance(p, Open)]
    if len(failed) > len(parts) - count:
        return False
    if sum(p is True for p in parts) >= count:
        return True
    unmentioned = len(failed) + sum(p.unmentioned for p in opened) > len(parts) - count
    return Open(unmentioned, any(p.asks for p in opened))


def every(parts):
    return at_least(len(parts), parts)


class Case:
    """`facts` has the case's own values, and under "bag" a list with those of each bag."""

    def __init__(self, policy, facts, assume):
        self.policy, self.facts, self.assume = policy, facts, assume

    def verdict(self, name):
        found = self.derived(name, None)
        return "undecided" if isinstance(found, Open) else "confirmed" if found else "defeated"

    def derived(self, name, bag):
        rules, term = self.policy.rules_for(name), self.policy.vocabulary[name]
        bodies = {rule: every([self.condition(each, bag) for each in rule.body]) for rule in rules}
        if term.kind == "switch":
            return at_least(1, [self.presumed(each) for each in bodies.values()])
        routes = at_least(1, [body for rule, body in bodies.items() if not rule.denies])
        exceptions = at_least(1, [self.presumed(body) for rule, body in bodies.items() if rule.denies])
        if exceptions is True or (routes is False and term.closing != "open"):
            return False
        if exceptions is False and routes is not False:
            return routes
        return Open(False, False)

    def presumed(self, body):
        if isinstance(body, Open) and body.unmentioned and not body.asks:
            return Open(False, True) if self.assume == "none" else False
        return body

    def condition(self, formula, bag, denied=False):
        if isinstance(formula, AtLeast):
            parts = [self.condition(each, bag, denied) for each in formula.conditions]
            return at_least(len(parts) - formula.count + 1 if denied else formula.count, parts)
        if isinstance(formula, Quantified):
            return self.quantified(formula)
        if isinstance(formula, Not):
            lifted = self.derived(formula.literal.predicate, bag)
            return Open(False, lifted.asks) if isinstance(lifted, Open) else not lifted
        found = self.literal(formula, bag) if isinstance(formula, Literal) else self.comparison(formula, bag)
        return found if isinstance(found, Open) else found != denied

    def quantified(self, formula):
        def has(conditions, bag):
            return [self.condition(each, bag) for each in conditions]

        def lacks(conditions, bag):
            return [self.condition(each, bag, denied=True) for each in conditions]

        bags, where, inside = self.facts["bag"], formula.where, formula.conditions
        if formula.quantifier == "any":
            return at_least(1, [every(has((*where, *inside), bag)) for bag in bags])
        if formula.quantifier == "all":
            return every([at_least(1, [*lacks(where, bag), every(has(inside, bag))]) for bag in bags])
        return every([at_least(1, lacks((*where, *inside), bag)) for bag in bags])

    def literal(self, literal, bag):
        name = literal.predicate
        found = self.derived(name, bag) if self.policy.rules_for(name) else self.stated(name, bag)
        return found if isinstance(found, Open) else found != literal.negated

    def stated(self, name, bag):
        term = self.policy.vocabulary[name]
        value = (bag if term.of else self.facts).get(name)
        return Open(value is None, term.ask) if value in (None, UNSURE) else value

    def comparison(self, comparison: Comparison, bag):
        left = self.value(comparison.left, bag)
        if isinstance(left, Open):
            return left
        if not isinstance(comparison.right, Symbol):
            return TESTS[comparison.operator](left, self.value(comparison.right, bag))
        term = self.policy.vocabulary[comparison.left]
        could_be, wanted = (
            {each.name for each in term.options if value in (each.name, each.parent)}
            for value in (left, comparison.right.text)
        )
        if could_be <= wanted or not could_be & wanted:
            return (could_be <= wanted) == (comparison.operator == "=")
        return Open(True, term.ask)

    def value(self, expression, bag):
        if isinstance(expression, Quantity):
            return expression.magnitude
        if isinstance(expression, Aggregate):
            return len(self.facts["bag"])
        if not isinstance(expression, Total):
            return self.stated(expression, bag)
        counts = [
            (each, every([self.condition(c, each) for c in expression.where])) for each in self.facts["bag"]
        ]
        values = [
            self.value(expression.value or Quantity(1), each) for each, counted in counts if counted is True
        ]
        opened = [each for each in (*(counted for _, counted in counts), *values) if isinstance(each, Open)]
        return every(opened) if opened else sum(values)
