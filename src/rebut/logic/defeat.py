"""Which arguments attack an argument, and which of those defeat it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from rebut.logic.arguments import Argument, ArgumentBuilder, Replay
from rebut.logic.grounding import Grounder, Step
from rebut.logic.priorities import Ranking
from rebut.logic.specificity import Specificity
from rebut.logic.syntax import Literal

CRITERIA = ("specificity", "priority", "weight", "none")


class Defeat(StrEnum):
    PROPER = "proper"
    BLOCKING = "blocking"


class Defeater(NamedTuple):
    """An argument that defeats another at `point`: a literal that the other derives, or assumes absent."""

    argument: Argument
    kind: Defeat
    point: Literal


class Framework:
    """A program's arguments and defeats under one criterion, worked out as far as they are asked for."""

    def __init__(self, grounder: Grounder, criterion: str, ranking: Ranking) -> None:
        self.grounder, self.budget = grounder, grounder.budget
        self.builder = ArgumentBuilder(grounder, self._promise)
        self._criterion = criterion
        self._ranking = {} if criterion == "none" else ranking
        self._specificity = Specificity(grounder) if criterion in ("specificity", "weight") else None
        self._suspected: dict[Literal, Sequence[Literal]] = {}
        self._disagreements: dict[tuple[Literal, Literal], bool] = {}
        self._defeaters: dict[Argument, Replay[Defeater]] = {}
        self._proper_defeaters: dict[Argument, Replay[Defeater]] = {}
        self._comparisons: dict[tuple[Argument, Argument], int] = {}

    def defeaters(self, argument: Argument) -> Iterable[Defeater]:
        if argument not in self._defeaters:
            self._defeaters[argument] = Replay(self._find_defeaters(argument))
        return self._defeaters[argument]

    def proper_defeaters(self, argument: Argument) -> Iterable[Defeater]:
        if argument not in self._proper_defeaters:
            proper = (each for each in self.defeaters(argument) if each.kind is Defeat.PROPER)
            self._proper_defeaters[argument] = Replay(proper)
        return self._proper_defeaters[argument]

    def compare(self, first: Argument, second: Argument) -> int:
        """1 if the first is better, -1 if the second is, else 0."""
        if (first, second) not in self._comparisons:
            order = self._comparisons[first, second] = self._compare(first, second)
            self._comparisons[second, first] = -order
        return self._comparisons[first, second]

    def _disagree(self, one: Literal, other: Literal) -> bool:
        """Whether the two literals, with the facts and strict rules, give a contradiction."""
        if (one, other) not in self._disagreements:
            derived = self.grounder.consequences((one, other), facts=True)
            self._disagreements[one, other] = self.grounder.contradict(derived, derived)
        return self._disagreements[one, other]

    def _suspects(self, literal: Literal) -> Sequence[Literal]:
        """The literals that might disagree with this one.

        Such a literal must feed, by strict steps, one side of a contradiction that this one feeds too.
        """
        grounder, known = self.grounder, self._suspected
        if literal in known:
            return known[literal]
        if not grounder.strict_uses(literal) and not grounder.derivable(~literal):
            return ()
        queue, reached = [literal], {literal}
        sides: list[Literal] = []
        for each in queue:
            if grounder.derivable(opposite := ~each):
                sides += [opposite, each]
            for step in grounder.strict_uses(each):
                # An empty tuple says that no contradiction lies beyond that head.
                if (
                    step.head not in reached
                    and step.head not in grounder.certain
                    and known.get(step.head) != ()
                ):
                    reached.add(step.head)
                    queue.append(step.head)
        self.budget.spend(len(queue))
        if sides:
            suspects = dict.fromkeys(sides) | grounder.strict_ancestors(sides)
            known[literal] = [each for each in suspects if each not in grounder.certain]
        else:
            known.update(dict.fromkeys(queue, ()))
        return known[literal]

    def _find_defeaters(self, argument: Argument) -> Iterator[Defeater]:
        for assumption in argument.assumptions:
            for attacker in self.builder.arguments(assumption):
                yield Defeater(attacker, Defeat.PROPER, assumption)
        assumed = set(argument.assumptions)
        points: dict[Literal, list[Literal]] = {}
        for point in argument.derived:
            if not (suspects := self._suspects(point)):
                continue
            opposite = ~point
            self.budget.spend(len(suspects) // 4)
            for rival in suspects:
                # A consistent argument disagrees with nothing that it derives.
                if rival in argument.derived or rival in assumed:
                    continue
                if rival == opposite or self._disagree(point, rival):
                    points.setdefault(rival, []).append(point)
        inside: dict[Literal, list[Argument]] = {}
        for rival, disputed in points.items():
            for attacker in self.builder.arguments(rival):
                best, best_point = -1, rival
                for point in disputed:
                    if point not in inside:
                        inside[point] = self.builder.subarguments(argument, point)
                    for target in inside[point]:
                        self.budget.spend(2)
                        if best < 1 and (order := self.compare(attacker, target)) > best:
                            best, best_point = order, point
                if best >= 0:
                    yield Defeater(attacker, Defeat.PROPER if best else Defeat.BLOCKING, best_point)

    def _compare(self, first: Argument, second: Argument) -> int:
        if self._ranking:
            first_rules, first_outranks = self._rank(first)
            second_rules, second_outranks = self._rank(second)
            wins, loses = bool(first_outranks & second_rules), bool(second_outranks & first_rules)
            # Priorities that point both ways block: nothing weaker may overrule either of them.
            if wins or loses:
                return wins - loses
        order = self._specificity.compare(first, second) if self._specificity else 0
        if order == 0 and self._criterion == "weight":
            return (first.weight > second.weight) - (first.weight < second.weight)
        return order

    def _rank(self, argument: Argument) -> tuple[int, int]:
        rules = outranked = 0
        for step in argument.steps:
            own, below = self._ranking.get(step.rule_number, (0, 0))
            rules |= own
            outranked |= below
        return rules, outranked

    def _promise(self, step: Step) -> tuple[int, ...]:
        """A guess at how strong a step is. Trying the strongest first keeps nested exceptions polynomial."""
        outranked = self._ranking.get(step.rule_number, (0, 0))[1].bit_count()
        if self._specificity and self._suspects(step.head):
            return outranked, len(self.grounder.consequences(step.body, facts=False))
        return (outranked,)
