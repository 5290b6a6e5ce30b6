"""Arguments: minimal, consistent sets of ground defeasible rules that derive a literal."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from rebut.logic.grounding import Grounder, Step
from rebut.logic.syntax import Literal, Rule

T = TypeVar("T")
_Agenda = tuple["Literal | Step", "_Agenda"] | None


class Argument:
    """A case for `conclusion`. Within one query's result, each argument is one object."""

    def __init__(
        self, conclusion: Literal, steps: Sequence[Step], derived: Mapping[Literal, None], grounder: Grounder
    ) -> None:
        self.conclusion = conclusion
        self._grounder = grounder
        # The engine's view. It leaves out whatever facts and strict rules give alone.
        self.steps = steps
        self.defeasible = [step for step in steps if not step.strict]
        self.numbers = frozenset([step.number for step in self.defeasible])
        self.derived = derived
        self.assumptions = tuple(dict.fromkeys([each for step in steps for each in step.assumptions]))

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """The ground rules used, strict ones included: premises first, the concluding rule last."""
        return tuple(step.ground_rule() for step in (*self._basis[0], *self.steps))

    @property
    def facts(self) -> tuple[Literal, ...]:
        """The facts used."""
        return tuple(self._basis[1])

    @property
    def weight(self) -> float:
        """The weight of the weakest defeasible rule, or 1 if there is none."""
        return min((step.rule.weight for step in self.defeasible), default=1.0)

    @cached_property
    def _basis(self) -> tuple[list[Step], list[Literal]]:
        needed = [self.conclusion, *(condition for step in self.steps for condition in step.body)]
        return self._grounder.strict_proof(each for each in needed if each in self._grounder.certain)

    def __repr__(self) -> str:
        return f"<{{{' '.join(str(step.ground_rule()) for step in self.defeasible)}}}, {self.conclusion}>"


class Replay(Generic[T]):
    """An iterator's items, made when first needed and kept for every later pass."""

    def __init__(self, source: Iterator[T]) -> None:
        self._source = source
        self._items: list[T] = []

    def __iter__(self) -> Iterator[T]:
        place = 0
        while True:
            if place == len(self._items):
                item = next(self._source, None)
                if item is None:
                    return
                self._items.append(item)
            yield self._items[place]
            place += 1


class ArgumentBuilder:
    """Makes arguments one at a time, since a literal may have exponentially many."""

    def __init__(self, grounder: Grounder, promise: Callable[[Step], tuple[int, ...]]) -> None:
        self._grounder = grounder
        self._promise = promise
        self._by_literal: dict[Literal, Replay[Argument]] = {}
        self._built: dict[tuple[Literal, frozenset[int]], Argument | None] = {}

    def arguments(self, literal: Literal) -> Iterable[Argument]:
        """Every argument for the literal, those likeliest to win first."""
        if literal not in self._by_literal:
            self._by_literal[literal] = Replay(self.restricted(literal, lambda _: True))
        return self._by_literal[literal]

    def subarguments(self, argument: Argument, literal: Literal) -> list[Argument]:
        """The arguments for the literal that lie within this one."""
        if literal == argument.conclusion:
            return [argument]
        return list(self.restricted(literal, lambda step: step.strict or step.number in argument.numbers))

    def restricted(self, literal: Literal, allowed: Callable[[Step], bool]) -> Iterator[Argument]:
        """The arguments for the literal that need only the allowed steps."""
        if not self._grounder.derivable(literal):
            return
        seen = set()
        for steps in self._derivations(literal, allowed):
            key = literal, frozenset([step.number for step in steps if not step.strict])
            if key in seen:
                continue
            seen.add(key)
            if key not in self._built:
                self._built[key] = self._build(literal, steps)
            if argument := self._built[key]:
                yield argument

    def _build(self, literal: Literal, steps: list[Step]) -> Argument | None:
        derived = self._grounder.consequences([step.head for step in steps], facts=True)
        argument = Argument(literal, steps, derived, self._grounder)
        if self._grounder.contradict(derived, derived) or not derived.keys().isdisjoint(argument.assumptions):
            return None
        return argument if self._minimal(argument) else None

    def _minimal(self, argument: Argument) -> bool:
        # A derivation has one step for each literal, so only another strict step can make a rule spare.
        grounder = self._grounder
        if not grounder.base.has_strict_rules:
            return True
        concluded = {step.head: step for step in argument.steps}
        if not any(
            concluded.get(other.head, other) is not other
            and all(each in argument.derived or each in grounder.certain for each in other.body)
            for literal in argument.derived
            for other in grounder.strict_uses(literal)
        ):
            return True
        return not any(
            argument.conclusion
            in grounder.consequences(
                (), [step for step in argument.defeasible if step is not spare], facts=True
            )
            for spare in argument.defeasible
        )

    def _options(self, goal: Literal, allowed: Callable[[Step], bool]) -> dict[Literal, Sequence[Step]]:
        """The usable steps for each literal under the goal. A literal's first step never loops."""
        grounder, certain = self._grounder, self._grounder.certain
        options: dict[Literal, Sequence[Step]] = {goal: ()}
        queue, all_usable = [goal], True
        for literal in queue:
            steps = grounder.steps_for(literal)
            grounder.budget.spend(1 + len(steps))
            usable = [
                step
                for step in (() if grounder.is_certain(~literal) else steps)
                if allowed(step)
                and not (step.assumptions and any(map(grounder.is_certain, step.assumptions)))
            ]
            all_usable &= len(usable) == len(steps)
            options[literal] = steps if all_usable else usable
            for step in usable:
                for condition in step.body:
                    if condition not in options and condition not in certain:
                        options[condition] = ()
                        queue.append(condition)
        # The grounder records a step only after its conditions, so its own order already has no loop.
        return options if all_usable else _founded(options, certain)

    def _derivations(self, goal: Literal, allowed: Callable[[Step], bool]) -> Iterator[list[Step]]:
        """Every loop-free way to choose one step for each literal needed, by backtracking."""
        certain = self._grounder.certain
        if goal in certain:
            yield []
            return
        options = self._options(goal, allowed)
        if goal not in options:
            return
        if len(options[goal]) > 1:
            options[goal] = sorted(options[goal], key=self._promise, reverse=True)
        begun: dict[Literal, None] = {}
        finished: dict[Literal, Step] = {}
        choices: list[tuple[_Agenda, int, int, int]] = [((goal, None), 0, 0, 0)]
        while choices:
            agenda, choice, begun_count, finished_count = choices.pop()
            while len(begun) > begun_count:
                begun.popitem()
            while len(finished) > finished_count:
                finished.popitem()
            while agenda:
                item, rest = agenda
                if isinstance(item, Step):
                    finished[item.head] = item
                elif item not in finished and item not in certain:
                    if item in begun:
                        break
                    if choice + 1 < len(options[item]):
                        choices.append((agenda, choice + 1, len(begun), len(finished)))
                    step, choice = options[item][choice], 0
                    begun[item] = None
                    rest = step, rest
                    for condition in reversed(step.body):
                        rest = condition, rest
                agenda = rest
            self._grounder.budget.spend(4 + len(begun))
            if agenda is None:
                yield list(finished.values())


def _founded(
    options: Mapping[Literal, Sequence[Step]], certain: Container[Literal]
) -> dict[Literal, Sequence[Step]]:
    """The steps whose conditions these same steps can derive, each literal's shallowest first."""
    lacking: dict[Step, int] = {}
    watchers: dict[Literal, list[Step]] = {}
    for steps in options.values():
        for step in steps:
            missing = [condition for condition in step.body if condition not in certain]
            lacking[step] = len(missing)
            for condition in missing:
                watchers.setdefault(condition, []).append(step)
    ready = [step for step, count in lacking.items() if not count]
    founded: dict[Literal, list[Step]] = {}
    for step in ready:
        founded.setdefault(step.head, []).append(step)
        for watcher in watchers.pop(step.head, ()):
            lacking[watcher] -= 1
            if not lacking[watcher]:
                ready.append(watcher)
    return dict(founded)
