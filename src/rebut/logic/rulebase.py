"""A program's rules, checked and indexed for grounding."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rebut.errors import ProgramError
from rebut.logic.budget import Budget
from rebut.logic.syntax import ANYTHING, Literal, Rule, cite, is_variable

MAX_CONDITIONS = 10_000

Signature = tuple[str, int, bool]


def signature(literal: Literal) -> Signature:
    return literal[0], len(literal[1]), literal[2]


class RuleBase:
    """Rules are named by their position in `rules`. A literal's unknown arguments are `_`."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self.rules: list[Rule] = []
        self.facts: dict[Literal, Rule] = {}
        self.facts_of: dict[Signature, list[Literal]] = {}
        self.rules_of: dict[Signature, list[int]] = {}
        self.with_variables: set[int] = set()
        self.has_strict_rules = False
        self.vocabulary: set[tuple[str, int]] = set()
        self._by_ground_head: dict[Literal, list[int]] = {}
        self._by_open_head: dict[Signature, list[int]] = {}
        self.strict_by_ground_condition: dict[Literal, list[Literal]] = {}
        self.strict_by_open_condition: dict[Signature, list[tuple[Literal, Literal]]] = {}
        self._fact_indexes: dict[tuple[Signature, tuple[int, ...]], dict[tuple[str, ...], list[Literal]]] = {}
        self.extend(rules)

    def extend(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            if rule.strict and not rule.body and not rule.assumptions:
                self._add_fact(rule)
            else:
                self._add_rule(rule)
            self.rules.append(rule)
        self.vocabulary.update(key[:2] for key in self.facts_of)

    def rules_for(self, goal: Literal) -> Sequence[int]:
        """The rules whose head may match the goal."""
        if not goal.args or ANYTHING in goal.args:
            return self.rules_of.get(signature(goal), ())
        return [*self._by_ground_head.get(goal, ()), *self._by_open_head.get(signature(goal), ())]

    def facts_for(self, goal: Literal, budget: Budget) -> Sequence[Literal]:
        """The facts that match the goal, through an index on the arguments that it fixes."""
        if ANYTHING not in goal.args:
            return (goal,) if goal in self.facts else ()
        fixed = tuple([place for place, term in enumerate(goal.args) if term != ANYTHING])
        index = self._fact_indexes.get((signature(goal), fixed))
        if index is None:
            index = {}
            budget.spend(len(self.facts_of.get(signature(goal), ())))
            for fact in self.facts_of.get(signature(goal), ()):
                index.setdefault(tuple([fact.args[place] for place in fixed]), []).append(fact)
            self._fact_indexes[signature(goal), fixed] = index
        return index.get(tuple([goal.args[place] for place in fixed]), ())

    def _add_fact(self, rule: Rule) -> None:
        head = rule.head
        for term in head.args:
            if is_variable(term):
                _check_variables(rule, [term], ())
        if head not in self.facts:
            self.facts[head] = rule
            self.facts_of.setdefault(signature(head), []).append(head)

    def _add_rule(self, rule: Rule) -> None:
        _check_shape(rule)
        number, head = len(self.rules), rule.head
        has_args = False
        for predicate, args, _ in (head, *rule.body, *rule.assumptions):
            self.vocabulary.add((predicate, len(args)))
            has_args = has_args or bool(args)
        open_head = False
        if has_args:
            bound = {term for literal in rule.body for term in literal.args}
            needed = [term for each in (head, *rule.assumptions) for term in each.args if is_variable(term)]
            _check_variables(rule, needed, bound)
            if any(map(is_variable, bound)):
                self.with_variables.add(number)
                open_head = bool(head.variables)
        self.rules_of.setdefault(signature(head), []).append(number)
        if open_head:
            self._by_open_head.setdefault(signature(head), []).append(number)
        elif head.args:
            self._by_ground_head.setdefault(head, []).append(number)
        if rule.strict:
            self.has_strict_rules = True
            self._index_conditions(rule)

    def _index_conditions(self, rule: Rule) -> None:
        for condition in rule.body:
            if rule.head.variables or condition.variables:
                self.strict_by_open_condition.setdefault(signature(condition), []).append(
                    (condition, rule.head)
                )
            else:
                self.strict_by_ground_condition.setdefault(condition, []).append(rule.head)


def _check_shape(rule: Rule) -> None:
    if rule.strict and rule.assumptions:
        raise _error(rule, f"the strict rule {cite([rule])} uses `not`; make it defeasible with `-<`")
    if not 0 <= rule.weight <= 1:
        raise _error(rule, f"the weight of {cite([rule])} is {rule.weight}; it must be from 0 to 1")
    if len(rule.body) + len(rule.assumptions) > MAX_CONDITIONS:
        raise _error(rule, f"this rule is over the limit of {MAX_CONDITIONS:,} conditions")


def _check_variables(rule: Rule, needed: Iterable[str], bound: set[str] | tuple[()]) -> None:
    for variable in needed:
        if variable == ANYTHING or variable not in bound:
            raise _error(
                rule,
                f"unsafe variable {variable} in `{rule}`: it must also occur in a condition without `not` "
                "(a constant starts with a small letter, or goes in double quotes)",
            )


def _error(rule: Rule, problem: str) -> ProgramError:
    return ProgramError(problem, rule.line, rule.column)
