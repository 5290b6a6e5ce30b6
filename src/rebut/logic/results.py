"""What a query returns: the answer under one semantics at once, and the rest on request."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from rebut.logic import dung
from rebut.logic.arguments import Argument
from rebut.logic.defeat import Defeater, Framework
from rebut.logic.dialectics import DialecticalTree, warrant
from rebut.logic.qbaf import combine
from rebut.logic.syntax import Literal

BASE_SCORE = 0.5
SEMANTICS = ("delp", "grounded", "preferred")

_Graph = tuple[list[Argument], list[tuple[Argument, Argument]]]


class Answer(StrEnum):
    """Whether a literal is warranted; `unknown` if the program never mentions its predicate."""

    YES = "yes"
    NO = "no"
    UNDECIDED = "undecided"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Grounded:
    """Where the grounded extension leaves each argument for the literal, or for its complement."""

    answer: Answer
    accepted: tuple[Argument, ...]
    defeated: tuple[Argument, ...]
    undecided: tuple[Argument, ...]
    extension: frozenset[Argument]  #: of the arguments that bear on the literal


@dataclass(frozen=True, slots=True)
class Preferred:
    """`answer` is what all preferred extensions conclude; `credulous`, whether any concludes the literal."""

    answer: Answer
    credulous: bool
    extensions: tuple[tuple[Argument, ...], ...]


@dataclass(frozen=True, slots=True)
class Strength:
    """A literal's DF-QuAD strength, and the arguments that it was computed from, heaviest first."""

    value: float
    supporters: tuple[Argument, ...]
    attackers: tuple[Argument, ...]


class Result:
    """The answer for one ground literal. `Program.query` makes it."""

    def __init__(
        self,
        literal: Literal,
        framework: Framework,
        *,
        semantics: str,
        known: bool,
        bindings: Mapping[str, str],
    ) -> None:
        self.literal = literal
        self.bindings = bindings
        self._framework = framework
        self._otherwise = Answer.UNDECIDED if known else Answer.UNKNOWN
        # Not `cached_property`: before Python 3.12 its one lock makes every thread wait for a slow query.
        self._trees: dict[Literal, tuple[DialecticalTree, ...]] = {}
        self._graph: _Graph | None = None
        self._grounded: Grounded | None = None
        self._preferred: Preferred | None = None
        if semantics == "delp":
            holds = _stands(self.trees)
            self.answer = self._answer(holds, not holds and _stands(self.counter_trees))
        else:
            self.answer = (self.grounded() if semantics == "grounded" else self.preferred()).answer

    @property
    def trees(self) -> tuple[DialecticalTree, ...]:
        """The literal's trees, up to the first that is undefeated, which is put first."""
        return self._warrant(self.literal)

    @property
    def counter_trees(self) -> tuple[DialecticalTree, ...]:
        """The complement's trees, likewise."""
        return self._warrant(~self.literal)

    def defeaters(self, argument: Argument) -> tuple[Defeater, ...]:
        """All that defeat one of this result's arguments, whether they stand or not."""
        with self._framework.budget:
            return tuple(self._framework.defeaters(argument))

    def grounded(self) -> Grounded:
        """The literal under grounded semantics, where every defeat, proper or blocking, is an attack."""
        self._grounded = self._grounded or self._find_grounded()
        return self._grounded

    def preferred(self) -> Preferred:
        """The literal under preferred semantics. The extensions hold only the arguments that bear on it."""
        self._preferred = self._preferred or self._find_preferred()
        return self._preferred

    def strength(self) -> Strength:
        """DF-QuAD from 0.5, over each concluding rule's heaviest argument that grounded semantics leaves."""
        standing = (*self.grounded().accepted, *self.grounded().undecided)
        supporters = _heaviest(each for each in standing if each.conclusion == self.literal)
        attackers = _heaviest(each for each in standing if each.conclusion != self.literal)
        value = combine(BASE_SCORE, (each.weight for each in attackers), (each.weight for each in supporters))
        return Strength(value, supporters, attackers)

    def __repr__(self) -> str:
        return f"<Result {self.literal}: {self.answer}>"

    def _answer(self, holds: bool, fails: bool) -> Answer:
        return Answer.YES if holds else Answer.NO if fails else self._otherwise

    def _warrant(self, literal: Literal) -> tuple[DialecticalTree, ...]:
        if literal not in self._trees:
            with self._framework.budget:
                self._trees[literal] = warrant(self._framework, literal)
        return self._trees[literal]

    def _find_graph(self) -> _Graph:
        """The arguments for the literal and its complement, their defeaters, and so on.

        Under grounded and preferred semantics, an argument's status depends on nothing else.
        """
        framework = self._framework
        with framework.budget:
            arguments = [
                *framework.builder.arguments(self.literal),
                *framework.builder.arguments(~self.literal),
            ]
            seen = set(arguments)
            attacks = []
            for target in arguments:
                for attacker, _, _ in framework.defeaters(target):
                    framework.budget.spend()
                    attacks.append((attacker, target))
                    if attacker not in seen:
                        seen.add(attacker)
                        arguments.append(attacker)
        return arguments, attacks

    def _find_grounded(self) -> Grounded:
        arguments, attacks = self._graph = self._graph or self._find_graph()
        extension = dung.grounded(arguments, attacks)
        beaten = {target for attacker, target in attacks if attacker in extension}
        asked = [each for each in arguments if each.conclusion in (self.literal, ~self.literal)]
        accepted = tuple(each for each in asked if each in extension)
        concluded = {each.conclusion for each in accepted}
        return Grounded(
            self._answer(self.literal in concluded, ~self.literal in concluded),
            accepted,
            tuple(each for each in asked if each in beaten),
            tuple(each for each in asked if each not in extension and each not in beaten),
            extension,
        )

    def _find_preferred(self) -> Preferred:
        arguments, attacks = self._graph = self._graph or self._find_graph()
        budget = self._framework.budget
        with budget:
            extensions = dung.preferred(arguments, attacks, budget=budget)
            budget.spend(len(extensions) * len(arguments) // 8)
        concluded = [{argument.conclusion for argument in extension} for extension in extensions]
        holds = [self.literal in each for each in concluded]
        return Preferred(
            self._answer(all(holds), all(~self.literal in each for each in concluded)),
            any(holds),
            tuple(tuple(each for each in arguments if each in extension) for extension in extensions),
        )


def _stands(trees: tuple[DialecticalTree, ...]) -> bool:
    return bool(trees) and trees[0].undefeated


def _heaviest(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    by_rule: dict[object, Argument] = {}
    for argument in sorted(arguments, key=lambda each: -each.weight):
        rule = argument.steps[-1].rule if argument.steps else None
        # A rule written twice is still one rule, whatever weight each copy has.
        key = rule and (rule.label or (rule.head, frozenset(rule.body), frozenset(rule.assumptions)))
        by_rule.setdefault(key, argument)
    return tuple(by_rule.values())
