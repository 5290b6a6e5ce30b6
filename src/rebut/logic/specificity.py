"""Generalized specificity (Stolzenburg, García, Chesñevar and Simari, 2003)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rebut.logic.arguments import Argument
from rebut.logic.grounding import Grounder, Step
from rebut.logic.syntax import Literal


class Specificity:
    """Compares arguments by what it takes to activate them. Facts and `not` play no part."""

    def __init__(self, grounder: Grounder) -> None:
        self._grounder = grounder
        self._activated: dict[tuple[Argument, frozenset[Literal]], bool] = {}
        self._ancestors: dict[Literal, set[Literal]] = {}

    def compare(self, first: Argument, second: Argument) -> int:
        """1 if the first is strictly more specific, -1 if the second is, else 0."""
        return self.covers(first, second) - self.covers(second, first)

    def covers(self, first: Argument, second: Argument) -> bool:
        """Whether every set of literals that activates the first, non-trivially, activates the second.

        The search runs backward from the conclusion for a set that does not. Each literal needed is either
        given or derived by a step. Giving more never helps, so a branch ends once its set fails.
        """
        grounder, goal = self._grounder, first.conclusion
        strictly = self._strict_ancestors(goal)
        own = {step.head: step for step in first.defeasible}
        worth_deriving = self._worth_deriving(first, second, strictly)
        branches: list[tuple[tuple[Literal, ...], tuple[Literal, ...], frozenset[Literal]]] = [
            ((), (goal,), frozenset())
        ]
        while branches:
            given, needed, settled = branches.pop()
            grounder.budget.spend(2 + len(settled) // 8)
            if self._activates(given, second):
                continue
            if strictly and goal in grounder.consequences(given, facts=False):
                continue
            if not needed:
                # Steps chosen in a loop derive nothing.
                if self._activates(given, first):
                    return False
                continue
            literal, needed, settled = needed[-1], needed[:-1], settled | {needed[-1]}
            steps = self._strict_steps(literal) + ([own[literal]] if literal in own else [])
            for step in steps:
                new = [
                    each for each in dict.fromkeys(step.body) if each not in settled and each not in needed
                ]
                leaves = [each for each in new if each not in worth_deriving]
                inner = [each for each in new if each in worth_deriving]
                branches.append(((*given, *leaves), (*needed, *inner), settled.union(leaves)))
            if literal != goal:
                branches.append(((*given, literal), needed, settled))
        return True

    def _worth_deriving(self, first: Argument, second: Argument, strictly: set[Literal]) -> set[Literal]:
        """The literals that might serve a counterexample better derived than given.

        If all steps under a literal are open to the second argument, it gets the literal either way. That
        leaves those above a rule that it lacks, and those which, if given, could make the activation trivial.
        """
        unshared = [step for step in first.defeasible if step.number not in second.numbers]
        worth = self._above(unshared, first)
        return worth | (strictly & self._above(first.defeasible, first)) if strictly else worth

    def _above(self, steps: Sequence[Step], argument: Argument) -> set[Literal]:
        """The heads of these steps, and all that strict steps and the argument's own could build on them."""
        users: dict[Literal, list[Step]] = {}
        for step in argument.defeasible:
            for condition in step.body:
                users.setdefault(condition, []).append(step)
        queue = [step.head for step in steps]
        reached = set(queue)
        for literal in queue:
            for step in (*self._grounder.strict_uses(literal), *users.get(literal, ())):
                if step.head not in reached:
                    reached.add(step.head)
                    queue.append(step.head)
        self._grounder.budget.spend(len(queue) + len(users))
        return reached

    def _strict_steps(self, literal: Literal) -> list[Step]:
        return [step for step in self._grounder.steps_for(literal) if step.strict]

    def _strict_ancestors(self, literal: Literal) -> set[Literal]:
        if literal not in self._ancestors:
            self._ancestors[literal] = set(self._grounder.strict_ancestors([literal]))
        return self._ancestors[literal]

    def _activates(self, given: Iterable[Literal], argument: Argument) -> bool:
        key = argument, frozenset(given)
        if key not in self._activated:
            reached = self._grounder.consequences(given, argument.defeasible, facts=False)
            self._activated[key] = argument.conclusion in reached
        return self._activated[key]
