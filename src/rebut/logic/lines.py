"""An argumentation line: each argument defeats the one before, and the two sides take turns."""

from __future__ import annotations

from rebut.logic.arguments import Argument
from rebut.logic.grounding import Grounder
from rebut.logic.syntax import Literal


class Line:
    """A line that grows and shrinks at its end. A move costs the same however long the line is."""

    def __init__(self, grounder: Grounder) -> None:
        self._grounder = grounder
        #: For each side, all that it derives and all that it assumes absent, oldest first.
        self._sides: list[tuple[dict[Literal, None], dict[Literal, None]]] = [({}, {}), ({}, {})]
        self._users: dict[int, list[Argument]] = {}
        self._moves: list[tuple[Argument, int, int]] = []

    def push(self, argument: Argument) -> bool:
        """Add the argument, unless it is part of an earlier one or contradicts its own side."""
        if self._repeats(argument):
            return False
        derived, assumed = self._sides[len(self._moves) % 2]
        self._moves.append((argument, len(derived), len(assumed)))
        for number in argument.numbers:
            self._users.setdefault(number, []).append(argument)
        assumed.update(dict.fromkeys(argument.assumptions))
        if not derived:
            derived.update(argument.derived)
            return True
        new = self._grounder.extend(derived, argument.derived)
        if (
            self._grounder.contradict(new, derived)
            or not assumed.keys().isdisjoint(new)
            or not derived.keys().isdisjoint(argument.assumptions)
        ):
            self.pop()
            return False
        return True

    def pop(self) -> None:
        argument, *sizes = self._moves.pop()
        for literals, size in zip(self._sides[len(self._moves) % 2], sizes, strict=True):
            while len(literals) > size:
                literals.popitem()
        for number in argument.numbers:
            self._users[number].pop()

    def _repeats(self, argument: Argument) -> bool:
        # An argument with no defeasible rule defeats nothing, so it can only be a root.
        earlier = self._users.get(argument.defeasible[-1].number, ()) if self._moves else ()
        self._grounder.budget.spend(4 + len(earlier) + len(argument.derived) // 4)
        return any(argument.numbers <= each.numbers for each in earlier)
