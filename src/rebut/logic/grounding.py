"""Ground on demand: find only the rule instances that bear on the literals asked about."""

from __future__ import annotations

from collections import deque
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from rebut.logic.budget import Budget
from rebut.logic.rulebase import RuleBase, signature
from rebut.logic.syntax import ANYTHING, Literal, Rule, is_variable

Bindings = dict[str, str]
_WORK_BETWEEN_CHARGES = 10_000


@dataclass(slots=True, eq=False)
class Step:
    """A ground instance of a rule, all of whose conditions are derivable."""

    number: int
    rule_number: int
    rule: Rule
    head: Literal
    body: tuple[Literal, ...]
    assumptions: tuple[Literal, ...]
    strict: bool

    def ground_rule(self) -> Rule:
        if self.body == self.rule.body:
            return self.rule
        return replace(self.rule, head=self.head, body=self.body, assumptions=self.assumptions)


def match(pattern: Literal, value: Literal, bindings: Bindings) -> Bindings | None:
    """The bindings, extended so that the pattern equals the value wherever that is known."""
    extended = dict(bindings)
    for term, constant in zip(pattern.args, value.args, strict=True):
        if constant == ANYTHING or term == ANYTHING:
            continue
        if (extended.setdefault(term, constant) if is_variable(term) else term) != constant:
            return None
    return extended


def substitute(literal: Literal, bindings: Bindings) -> Literal:
    """The literal with its variables replaced, by `_` where they are unbound."""
    args = [bindings.get(term, ANYTHING) if is_variable(term) else term for term in literal.args]
    return tuple.__new__(Literal, (literal[0], tuple(args), literal[2]))


# The conditions met so far, newest first. Tasks share their tails, so a long body costs no more memory.
_Met = tuple[Literal, "_Met"] | None
# A rule part-way through its body: its number, how many conditions are met and which, the bindings (both
# None in a ground rule), and the goal that it works for.
_Task = tuple[int, int, _Met, Bindings | None, Literal]


def _in_order(met: _Met) -> tuple[Literal, ...]:
    conditions = []
    while met:
        condition, met = met
        conditions.append(condition)
    return tuple(conditions[::-1])


class Grounder:
    """Tabled top-down evaluation on a work list, ignoring `not` and contradictions."""

    def __init__(self, base: RuleBase, budget: Budget, *, strict_only: bool = False) -> None:
        self.base, self.budget = base, budget
        self._strict_only = strict_only
        self._answers: dict[Literal, dict[Literal, None]] = {}
        self._waiting: dict[Literal, list[_Task]] = {}
        self._tasks: deque[_Task] = deque()
        self._recorded: set[int | tuple[int, tuple[Literal, ...]]] = set()
        self._steps: dict[Literal, list[Step]] = {}
        self._strict_uses: dict[Literal, list[Step]] = {}
        self._followed: set[Literal] = set()
        #: For each literal met so far that facts and strict rules alone give: its step, or None for a fact.
        self.certain: dict[Literal, Step | None] = {}

    def solve(self, goal: Literal) -> Mapping[Literal, None]:
        """The derivable literals that match the goal."""
        if goal not in self._answers:
            self._open(goal)
            while self._tasks:
                self._advance(self._tasks.popleft())
            self._waiting.clear()
        return self._answers[goal]

    def derivable(self, literal: Literal) -> bool:
        if literal in self._steps or literal in self.certain:
            return True
        key = signature(literal)
        return (key in self.base.rules_of or key in self.base.facts_of) and bool(self.solve(literal))

    def is_certain(self, literal: Literal) -> bool:
        return self.derivable(literal) and literal in self.certain

    def steps_for(self, literal: Literal) -> Sequence[Step]:
        """The steps that conclude a literal already found derivable."""
        return self._steps.get(literal, ())

    def strict_uses(self, literal: Literal) -> Sequence[Step]:
        """The strict steps that have the literal as a condition."""
        if self.base.has_strict_rules and literal not in self._followed:
            self._followed.add(literal)
            for head in self.base.strict_by_ground_condition.get(literal, ()):
                self.solve(head)
            for condition, head in self.base.strict_by_open_condition.get(signature(literal), ()):
                self.budget.spend()
                if (bindings := match(condition, literal, {})) is not None:
                    self.solve(substitute(head, bindings))
        return self._strict_uses.get(literal, ())

    def strict_ancestors(self, literals: Iterable[Literal]) -> dict[Literal, None]:
        """The literals from which a chain of strict steps leads to any of these."""
        found: dict[Literal, None] = {}
        queue = list(literals)
        for literal in queue:
            for step in self.steps_for(literal):
                if step.strict:
                    queue += [condition for condition in step.body if condition not in found]
                    found.update(dict.fromkeys(step.body))
        self.budget.spend(len(queue))
        return found

    def consequences(
        self, given: Iterable[Literal], defeasible: Sequence[Step] = (), *, facts: bool
    ) -> dict[Literal, None]:
        """The given literals and what strict rules and these steps add. Facts help, or not, unlisted."""
        certain = self.certain if facts else {}
        reached = dict.fromkeys(given)
        watchers: dict[Literal, list[Step]] = {}
        for step in defeasible:
            missing = [condition for condition in step.body if condition not in certain]
            for condition in missing:
                watchers.setdefault(condition, []).append(step)
            if not missing:
                reached[step.head] = None
        self.budget.spend(len(defeasible) // 4)
        self._propagate(reached, list(reached), watchers, certain)
        return reached

    def extend(self, closed: dict[Literal, None], given: Iterable[Literal]) -> list[Literal]:
        """Add the given literals to some consequences, and what then follows. Return all that is new."""
        new = [literal for literal in given if literal not in closed]
        closed.update(dict.fromkeys(new))
        self._propagate(closed, new, {}, self.certain)
        return new

    def contradict(self, literals: Iterable[Literal], others: Container[Literal]) -> bool:
        """Whether any of these literals contradicts one of the others, or the strict part."""
        return any((opposite := ~literal) in others or self.is_certain(opposite) for literal in literals)

    def strict_proof(self, literals: Iterable[Literal]) -> tuple[list[Step], list[Literal]]:
        """The steps, premises first, and the facts that give these certain literals."""
        steps: list[Step] = []
        facts: list[Literal] = []
        seen: set[Literal] = set()
        stack: list[Literal | Step] = [*reversed(list(literals))]
        while stack:
            top = stack.pop()
            if isinstance(top, Step):
                steps.append(top)
            elif top not in seen:
                seen.add(top)
                if step := self.certain[top]:
                    stack += [step, *reversed(step.body)]
                else:
                    facts.append(top)
        return steps, facts

    def _propagate(
        self,
        reached: dict[Literal, None],
        queue: list[Literal],
        watchers: Mapping[Literal, list[Step]],
        certain: Container[Literal],
    ) -> None:
        work = 0
        for literal in queue:
            uses = self.strict_uses(literal)
            for step in (*uses, *watchers[literal]) if literal in watchers else uses:
                work += 1
                if step.head in reached or step.head in certain:
                    continue
                # The last condition is usually the last to be reached, so this test fails early.
                for condition in reversed(step.body):
                    if condition not in reached and condition not in certain:
                        break
                    work += 1
                else:
                    reached[step.head] = None
                    queue.append(step.head)
            if work > _WORK_BETWEEN_CHARGES:
                self.budget.spend(work // 4)
                work = 0
        self.budget.spend(len(queue) + work // 4)

    def _open(self, goal: Literal) -> dict[Literal, None]:
        base = self.base
        facts, numbers = base.facts_for(goal, self.budget), base.rules_for(goal)
        self.budget.spend(1 + len(facts) + len(numbers))
        answers = self._answers[goal] = dict.fromkeys(facts)
        self.certain.update(answers)
        if numbers:
            self._waiting[goal] = []
        for number in numbers:
            rule = base.rules[number]
            if self._strict_only and not rule.strict:
                continue
            bindings = match(rule.head, goal, {}) if goal.args else {}
            if bindings is not None:
                bindings = bindings if number in base.with_variables else None
                self._tasks.append((number, 0, None, bindings, goal))
        return answers

    def _advance(self, task: _Task) -> None:
        number, place, _, bindings, _ = task
        rule = self.base.rules[number]
        if place == len(rule.body):
            self._conclude(task)
            return
        condition = rule.body[place]
        subgoal = condition if bindings is None else substitute(condition, bindings)
        answers = self._answers.get(subgoal)
        if answers is None:
            answers = self._open(subgoal)
        if subgoal in self._waiting:
            self._waiting[subgoal].append(task)
        for answer in answers:
            self._resume(task, answer)

    def _resume(self, task: _Task, answer: Literal) -> None:
        number, place, met, bindings, goal = task
        # This is where a join explodes, and bindings are copied: the charge is what bounds its memory.
        self.budget.spend(2 if bindings is None else 6 + len(bindings))
        if bindings is not None:
            met, bindings = (answer, met), match(self.base.rules[number].body[place], answer, bindings)
            if bindings is None:
                return
        self._tasks.append((number, place + 1, met, bindings, goal))

    def _conclude(self, task: _Task) -> None:
        number, _, met, bindings, goal = task
        rule = self.base.rules[number]
        head, body, assumptions = rule.head, rule.body, rule.assumptions
        if bindings is not None:
            head, body = substitute(head, bindings), _in_order(met)
            assumptions = tuple([substitute(each, bindings) for each in assumptions])
        instance = number if bindings is None else (number, body)
        if instance not in self._recorded:
            self._recorded.add(instance)
            self._record(Step(len(self._recorded), number, rule, head, body, assumptions, rule.strict))
        answers = self._answers[goal]
        if head not in answers:
            answers[head] = None
            for waiter in self._waiting[goal]:
                self._resume(waiter, head)

    def _record(self, step: Step) -> None:
        self.budget.spend(4 + len(step.body) + len(step.assumptions))
        self._steps.setdefault(step.head, []).append(step)
        if not step.strict:
            return
        for condition in dict.fromkeys(step.body):
            self._strict_uses.setdefault(condition, []).append(step)
        candidates = [step]
        for candidate in candidates:
            if candidate.head not in self.certain and all(each in self.certain for each in candidate.body):
                self.certain[candidate.head] = candidate
                candidates += self._strict_uses.get(candidate.head, ())
