"""A backtracking search for cases in which chosen rules apply, and as few others as can be."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress

from rebut.authoring.boundaries import Boundaries
from rebut.authoring.cases import Facts, Given
from rebut.authoring.probe import Probe, all_of
from rebut.policy.formulas import Assignment, AtLeast, Comparison, Condition, Literal, Not, names, parts
from rebut.policy.records import Kind, Priority, Rule, rivals

#: The partial cases that one search may look at.
MAX_STEPS = 5000


@dataclass(frozen=True)
class _Goal:
    condition: Condition
    wanted: bool
    required: bool = False


class Space:
    """The cases that can make a difference to one predicate, the `target`."""

    def __init__(self, probe: Probe, target: str) -> None:
        self.probe, self.target, policy = probe, target, probe.policy
        self.reach = probe.reach(target)
        self.rules = [rule for name in self.reach for rule in policy.rules_for(name)]
        self.own = policy.rules_for(target)
        #: The target's rules, and those that are decided together with them.
        self.contenders = [rule for rule in self.rules if target in probe.reach(rule.head.predicate)]
        ranked = {*self.reach, *(rule.label for rule in self.rules)}
        self.priorities = [
            each for each in probe.excerpts.on(target).priorities if {each.stronger, each.weaker} & ranked
        ]
        holders: list[Rule | Priority] = [*self.rules, *self.priorities]
        formulas = [each for holder in holders for each in holder.body]
        literals = (
            each for each in parts([*formulas, *(r.head for r in self.rules)]) if isinstance(each, Literal)
        )
        self.has_arguments = any(each.arguments for each in literals)
        self.boundaries = Boundaries(probe, formulas)
        self._settle = [_Goal(all_of(each.body), False) for each in self.contenders]
        self._settle += [_Goal(all_of(each.body), False) for each in self.priorities if each.body]
        self._settle += [_Goal(_has_value(r.head), True) for r in self.own if isinstance(r.head, Assignment)]
        self._inputs = cache(lambda goal: {each for name in names([goal]) for each in probe.reach(name)})

    def search(
        self,
        required: Sequence[Condition] = (),
        *,
        hoped: Sequence[Condition] = (),
        start: Facts | None = None,
    ) -> Search:
        goals = [_Goal(each, True, True) for each in required] + [_Goal(each, True) for each in hoped]
        return Search(self, [*goals, *self._settle], start or {})

    def rival_pairs(self) -> Iterator[tuple[Rule, Rule]]:
        for place, one in enumerate(self.own):
            others = (
                *self.own[place + 1 :],
                *(r for r in self.contenders if r.head.predicate != self.target),
            )
            for other in others:
                if rivals(one.head, other.head) or other.head.predicate != self.target:
                    yield one, other

    def applying(self, facts: Facts) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.contenders if self.probe.applies(rule, facts))

    def claims(self, facts: Facts) -> list[Literal | Comparison]:
        """What to ask about the target: whether it holds, or whether it has each value that a rule gives."""
        rules = [rule for rule in self.own if self.probe.applies(rule, facts)] or self.own[:1]
        return [claim for claim in dict.fromkeys(self.probe.claim_of(r, facts) for r in rules) if claim]

    def choices(self, goals: Sequence[_Goal], facts: Facts) -> list[Facts] | None:
        """Each way to give one more fact towards the first goal, the best for all the goals first."""
        if not (found := self._next_input(goals[0].condition, goals[0].wanted, facts)):
            return None
        name, wanted = found
        yes_no = self.probe.policy.vocabulary[name].kind.is_yes_no
        values: Sequence[Given] = (wanted, not wanted) if yes_no else self.boundaries.values(name, facts)
        affected = [goal for goal in goals if name in self._inputs(goal.condition)]

        def fails(goal: _Goal, case: Facts) -> bool:
            return self.probe.truth(goal.condition, case) is (not goal.wanted)

        cases: list[Facts] = [{**facts, name: value} for value in values]
        cases = [case for case in cases if not any(goal.required and fails(goal, case) for goal in affected)]
        return _ranked(cases, [partial(fails, goal) for goal in affected if not goal.required])

    def _next_input(self, condition: Condition, wanted: bool, facts: Facts) -> tuple[str, bool] | None:
        """Follow an unsettled condition down through the rules to something that a case can state."""
        probe, entered = self.probe, list[str]()
        while True:
            match condition:
                case Not(literal):
                    condition, wanted = literal, not wanted
                    continue
                case AtLeast(_, inside):
                    condition = next(each for each in inside if probe.truth(each, facts) is None)
                    continue
                case Literal(name, negated):
                    wanted = wanted != negated
                case _:
                    # Computed values come first, since they place the threshold for the rest.
                    known = probe.values(names([condition]), facts)
                    unknown = (each for each in names([condition]) if each not in known)
                    name, wanted = min(unknown, key=probe.is_input, default=""), True
            if name and probe.is_input(name):
                return name, wanted
            below = self._unsettled_rule(name, wanted, facts) if name and name not in entered else None
            entered.append(name)
            if below is None:
                return self._last_resort(entered, wanted, facts)
            condition, wanted = below

    def _unsettled_rule(self, name: str, wanted: bool, facts: Facts) -> tuple[Condition, bool] | None:
        rules = {rule: self.probe.applies(rule, facts) for rule in self.probe.policy.rules_for(name)}
        reached = any(applies and rule.denies != wanted for rule, applies in rules.items())
        for rule, applies in rules.items():
            if applies is None:
                return all_of(rule.body), rule.denies != wanted and not reached
            if applies and isinstance(rule.head, Assignment) and not self.probe.claim_of(rule, facts):
                return _has_value(rule.head), True
        return None

    def _last_resort(self, entered: list[str], wanted: bool, facts: Facts) -> tuple[str, bool] | None:
        """The rules go round in a circle, or leave the matter open."""
        vocabulary = self.probe.policy.vocabulary
        for name in filter(None, reversed(entered)):
            stated = [name] if vocabulary[name].kind is Kind.CONDITION else []
            for each in (*filter(self.probe.is_input, self.probe.reach(name)), *stated):
                if each not in facts:
                    return each, wanted and each == name
        return None


class Search:
    """Iterate for cases. `covered_all` then says whether every case is equivalent to one of them."""

    def __init__(self, space: Space, goals: list[_Goal], start: Facts) -> None:
        self._space, self._goals, self._start = space, goals, start
        self.covered_all = False

    def __iter__(self) -> Iterator[Facts]:
        space, sure = self._space, self._space.boundaries.are_exact
        pending = [(self._start, self._goals)]
        for _ in range(MAX_STEPS):
            if not pending:
                self.covered_all = sure
                return
            facts, goals = pending.pop()
            if not space.probe.is_possible(facts) or (open_goals := self._open(goals, facts)) is None:
                continue
            if not open_goals:
                yield facts
            elif (choices := space.choices(open_goals, facts)) is not None:
                pending += [(choice, open_goals) for choice in reversed(choices)]
            else:
                sure = False
                pending += [] if open_goals[0].required else [(facts, open_goals[1:])]

    def first(self) -> Facts | None:
        return next(iter(self), None)

    def _open(self, goals: list[_Goal], facts: Facts) -> list[_Goal] | None:
        """The goals from the first unsettled one on, or None if a required one has failed."""
        first = len(goals)
        for place, goal in enumerate(goals):
            if not goal.required and first < place:
                break
            truth = self._space.probe.truth(goal.condition, facts)
            if goal.required and truth is False:
                return None
            if truth is None:
                first = min(first, place)
        return goals[first:]


def spaces(probe: Probe) -> list[Space]:
    """A space for each predicate that rules decide."""
    return [Space(probe, name) for name in dict.fromkeys(rule.head.predicate for rule in probe.policy.rules)]


def _ranked(cases: list[Facts], tests: list[Callable[[Facts], bool]]) -> list[Facts]:
    """The cases that fail the earliest test go last, and so on, until one is left in front."""
    behind: list[Facts] = []
    for fails in tests:
        if len(cases) < 2:
            break
        failed = list(map(fails, cases))
        if not all(failed):
            behind[:0] = compress(cases, failed)
            cases = [case for case, bad in zip(cases, failed, strict=True) if not bad]
    return [*cases, *behind]


def _has_value(head: Assignment) -> Comparison:
    return Comparison(head.value, "=", head.value)
