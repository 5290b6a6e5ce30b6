"""A defeasible logic program, checked once and then queried."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from rebut.errors import InputError, ProgramError
from rebut.logic.budget import SECONDS, STEPS, Budget
from rebut.logic.collector import collector_paused
from rebut.logic.defeat import CRITERIA, Framework
from rebut.logic.dialectics import warrant
from rebut.logic.grounding import Grounder, match, substitute
from rebut.logic.parsing import parse_literal, parse_statements
from rebut.logic.priorities import Priorities
from rebut.logic.results import SEMANTICS, Result
from rebut.logic.rulebase import RuleBase
from rebut.logic.syntax import ANYTHING, Literal, Priority, Rule, canonical, cite

MAX_STATEMENTS = 500_000
MAX_PRIORITIES = 20_000


class Program:
    """Rules, priorities and facts; a bare literal is a fact. It never changes, so threads may share it."""

    def __init__(self, statements: Iterable[Rule | Priority | Literal] = ()) -> None:
        records = [Rule(each, strict=True) if isinstance(each, Literal) else each for each in statements]
        if not all(isinstance(each, Rule | Priority) for each in records):
            raise InputError(
                "a program is built from Rule, Priority and Literal records; for text, use `parse`"
            )
        heads = [each.head for each in records if isinstance(each, Rule)]
        _check_terms([*heads, *(literal for each in records for literal in _conditions(each))])
        self._index(records)

    def _index(self, statements: Iterable[Rule | Priority]) -> None:
        self.statements = tuple(statements)
        self.rules = tuple([each for each in self.statements if isinstance(each, Rule)])
        self.priorities = tuple([each for each in self.statements if isinstance(each, Priority)])
        _check_count("statements", self.statements, MAX_STATEMENTS)
        _check_count("priorities", self.priorities, MAX_PRIORITIES)
        self._base = RuleBase(self.rules)
        self._priorities = Priorities(self.priorities, self._base)
        self._base.extend(self._priorities.exclusions)
        self._conditions = [each for priority in self.priorities for each in _conditions(priority)]
        self._base.vocabulary.update((each.predicate, len(each.args)) for each in self._conditions)
        _check_strict_part(self._base)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a program. A `ProgramError` gives the line and column of any fault."""
        if not isinstance(text, str):
            raise InputError(f"`parse` takes the text of a program, not {type(text).__name__}")
        program = cls.__new__(cls)  # the parser's records need none of the checks in `__init__`
        with collector_paused():
            program._index(parse_statements(text))
        return program

    @property
    def predicates(self) -> frozenset[tuple[str, int]]:
        """The name of each predicate, with its number of arguments."""
        return frozenset(self._base.vocabulary)

    def query(
        self,
        literal: Literal | str,
        *,
        criterion: str = "specificity",
        semantics: str = "delp",
        steps: int = STEPS,
        seconds: float = SECONDS,
    ) -> Result:
        """Whether a ground literal, or its complement, is warranted. Past either limit, a `LimitError`."""
        goal, budget = _goal(literal), Budget(steps, seconds)
        if goal.variables:
            raise InputError(f"the query `{goal}` has a variable; `query_all` answers for each of its values")
        _check_choice("semantics", semantics, SEMANTICS)
        known = (goal.predicate, len(goal.args)) in self._base.vocabulary
        with budget, collector_paused():
            framework = self._framework(criterion, budget)
            return Result(goal, framework, semantics=semantics, known=known, bindings={})

    def query_all(
        self,
        literal: Literal | str,
        *,
        criterion: str = "specificity",
        semantics: str = "delp",
        steps: int = STEPS,
        seconds: float = SECONDS,
    ) -> tuple[Result, ...]:
        """A result, with its `bindings`, for each instance that rules lead to or against, in sorted order."""
        pattern, budget = _goal(literal), Budget(steps, seconds)
        _check_choice("semantics", semantics, SEMANTICS)
        with budget, collector_paused():
            framework = self._framework(criterion, budget)
            goal = substitute(pattern, {})
            found = {each.args for side in (goal, ~goal) for each in framework.grounder.solve(side)}
            return tuple(
                Result(instance, framework, semantics=semantics, known=True, bindings=bindings)
                for instance in (pattern._replace(args=args) for args in sorted(found))
                if (bindings := match(pattern, instance, {})) is not None
            )

    def __str__(self) -> str:
        return "".join(f"{statement}\n" for statement in self.statements)

    def _framework(self, criterion: str, budget: Budget) -> Framework:
        """The framework under just those priorities whose conditions it warrants.

        A condition may itself turn on a priority, so they are weighed again until nothing changes.
        """
        _check_choice("criterion", criterion, CRITERIA)
        grounder = Grounder(self._base, budget)
        framework = Framework(grounder, criterion, self._priorities.unconditional)
        if not self._conditions or criterion == "none":
            return framework
        tried = [[place for place, each in enumerate(self.priorities) if not each.conditional]]
        while (in_force := self._in_force(framework)) != tried[-1]:
            budget.spend(len(self.priorities))
            if in_force in tried:
                wavering = [self.priorities[place] for place in sorted({*in_force} ^ {*tried[-1]})]
                problem = f"these priorities overturn their own conditions: {cite(wavering)}"
                raise ProgramError(problem, wavering[0].line, wavering[0].column)
            tried.append(in_force)
            framework = Framework(grounder, criterion, self._priorities.ranking(in_force))
        return framework

    def _in_force(self, framework: Framework) -> list[int]:
        warranted = {
            literal
            for literal in dict.fromkeys(self._conditions)
            if any(tree.undefeated for tree in warrant(framework, literal))
        }
        return [
            place
            for place, priority in enumerate(self.priorities)
            if warranted.issuperset(priority.body) and warranted.isdisjoint(priority.assumptions)
        ]


def _conditions(statement: Rule | Priority) -> tuple[Literal, ...]:
    return (*statement.body, *statement.assumptions)


def _goal(literal: Literal | str) -> Literal:
    if isinstance(literal, str):
        return parse_literal(literal)
    if not isinstance(literal, Literal):
        raise InputError(f"a query is a Literal or its text, not {type(literal).__name__}")
    _check_terms([literal])
    return literal


def _check_choice(option: str, chosen: str, choices: Sequence[str]) -> None:
    if chosen not in choices:
        raise InputError(f"unknown {option} {chosen!r}; choose one of {', '.join(choices)}")


def _check_count(kind: str, statements: Sequence[Rule | Priority], limit: int) -> None:
    if len(statements) > limit:
        extra = statements[limit]
        raise ProgramError(f"the program is over the limit of {limit:,} {kind}", extra.line, extra.column)


def _check_terms(literals: Iterable[Literal]) -> None:
    for term in dict.fromkeys([term for literal in literals for term in literal.args]):
        spelling = canonical(term) if isinstance(term, str) else None
        if spelling != term:
            advice = f"write {spelling!r}" if spelling else "give a name, number or quoted text, as a string"
            raise ProgramError(f"{term!r} is not spelled as a term: {advice}")


def _check_strict_part(base: RuleBase) -> None:
    """Facts and strict rules must not contradict. Only predicates with both signs there need grounding."""
    signatures = dict.fromkeys(base.facts_of)
    signatures.update(
        (key, None) for key, found in base.rules_of.items() if any(base.rules[n].strict for n in found)
    )
    disputed = [key for key in signatures if key[2] and (key[0], key[1], False) in signatures]
    grounder = Grounder(base, Budget(), strict_only=True)
    for predicate, arity, _ in disputed:
        for denial in grounder.solve(Literal(predicate, (ANYTHING,) * arity, True)):
            if grounder.derivable(~denial):
                steps, facts = grounder.strict_proof([~denial, denial])
                rules = list(
                    dict.fromkeys([*(s.rule for s in reversed(steps)), *map(base.facts.__getitem__, facts)])
                )
                last = max(rules, key=lambda rule: (rule.line or 0, rule.column or 0))
                raise ProgramError(
                    f"the facts and strict rules contradict each other: both {~denial} and {denial} follow "
                    f"from {cite(rules)}; remove one, or make one defeasible with `-<`",
                    last.line,
                    last.column,
                )
