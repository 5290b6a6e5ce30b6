"""From `prefer` statements to a transitive order on rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter

from rebut.errors import ProgramError
from rebut.logic.rulebase import RuleBase
from rebut.logic.syntax import Literal, Priority, Rule, cite

# The order is kept as a bit set for each rule, so its memory grows with the square of the ranked rules.
MAX_RANKED_RULES = 20_000
MAX_MENTIONS = 500_000

#: For each ranked rule's number: its own bit, and the bits of the rules that it outranks.
Ranking = dict[int, tuple[int, int]]


class Priorities:
    """A program's priorities, with their names resolved."""

    def __init__(self, statements: Sequence[Priority], base: RuleBase) -> None:
        self.statements = statements
        #: The strict rules by which the two predicates of a priority exclude each other.
        self.exclusions: list[Rule] = []
        self._sides: list[tuple[list[int], list[int]]] = []
        if statements:
            self._resolve(base)
        self.unconditional = self.ranking(n for n, each in enumerate(statements) if not each.conditional)

    def ranking(self, in_force: Iterable[int]) -> Ranking:
        """The transitive closure of the priorities at these positions."""
        # A priority is a node between its rules, which keeps the graph linear and lets a cycle name it.
        below: dict[tuple[bool, int], list[tuple[bool, int]]] = {}
        for place in in_force:
            stronger, weaker = self._sides[place]
            below[False, place] = [(True, number) for number in weaker]
            for number in stronger:
                below.setdefault((True, number), []).append((False, place))
        if not below:
            return {}
        try:
            order = list(TopologicalSorter(below).static_order())
        except CycleError as error:
            places = sorted({place for is_rule, place in error.args[1] if not is_rule})
            cycle = [self.statements[place] for place in places]
            raise _error(cycle[-1], f"the priorities form a cycle: {cite(cycle)}") from None
        ranking: Ranking = {}
        reach: dict[tuple[bool, int], int] = {}
        for node in order:
            own, outranked = 1 << len(ranking) if node[0] else 0, 0
            for lower in below.get(node, ()):
                outranked |= reach[lower]
            reach[node] = own | outranked
            if own:
                ranking[node[1]] = own, outranked
        return ranking

    def _resolve(self, base: RuleBase) -> None:
        labelled: dict[str, list[int]] = {}
        for number, rule in enumerate(base.rules):
            if rule.label is not None:
                labelled.setdefault(rule.label, []).append(number)
        arities: dict[str, list[int]] = {}
        stand_ins: dict[tuple[str, int], int] = {}
        if any(each.stronger not in labelled or each.weaker not in labelled for each in self.statements):
            for name, arity in sorted(base.vocabulary):
                arities.setdefault(name, []).append(arity)
                # A negative number stands for the predicate, so a chain runs through one with no rules.
                stand_ins[name, arity] = -1 - len(stand_ins)
        ranked: set[int] = set()
        mentions = 0
        for priority in self.statements:
            _check_condition(priority)
            names = priority.stronger, priority.weaker
            if names[0] in labelled and names[1] in labelled:
                stronger, weaker = labelled[names[0]], labelled[names[1]]
            else:
                shared = _shared_arities(priority, labelled, arities)
                stronger, weaker = (
                    [n for k in shared for n in (stand_ins[p, k], *base.rules_of.get((p, k, False), ()))]
                    for p in names
                )
                self.exclusions += [rule for arity in shared for rule in _exclusions(priority, arity)]
            self._sides.append((stronger, weaker))
            ranked.update(stronger, weaker)
            mentions += len(stronger) + len(weaker)
            if len(ranked) > MAX_RANKED_RULES or mentions > MAX_MENTIONS:
                limits = f"{MAX_RANKED_RULES:,} rules, or {MAX_MENTIONS:,} counting repeats"
                raise _error(priority, f"the priorities rank more than the limit of {limits}")


def _shared_arities(
    priority: Priority, labelled: dict[str, list[int]], arities: dict[str, list[int]]
) -> list[int]:
    names = priority.stronger, priority.weaker
    for name in names:
        if name not in labelled and name not in arities:
            raise _error(priority, f"`{priority}` names {name!r}, which is no rule's label and no predicate")
    if names[0] not in arities or names[1] not in arities:
        raise _error(priority, f"`{priority}` mixes a label and a predicate; name two of either")
    shared = [arity for arity in arities[names[0]] if arity in arities[names[1]]]
    if not shared:
        raise _error(priority, f"the two predicates in `{priority}` take different numbers of arguments")
    return shared


def _check_condition(priority: Priority) -> None:
    for literal in (*priority.body, *priority.assumptions):
        if variables := literal.variables:
            problem = "a priority ranks every instance of its rules, so its condition must be ground"
            raise _error(priority, f"unsafe variable {variables[0]} in `{priority}`: {problem}")


def _exclusions(priority: Priority, arity: int) -> list[Rule]:
    args = tuple(f"X{place + 1}" for place in range(arity))
    first, second = Literal(priority.stronger, args), Literal(priority.weaker, args)
    return [
        Rule(~other, (one,), strict=True, label=priority.label, line=priority.line, column=priority.column)
        for one, other in ((first, second), (second, first))
    ]


def _error(priority: Priority, problem: str) -> ProgramError:
    return ProgramError(problem, priority.line, priority.column)
