"""Dialectical trees, and the search for a warrant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rebut.logic.arguments import Argument
from rebut.logic.defeat import Defeat, Defeater, Framework
from rebut.logic.grounding import Step
from rebut.logic.lines import Line
from rebut.logic.syntax import Literal

# Up to this many, every losing argument gets its own tree, which explains more than pruning does.
LOSSES_BEFORE_PRUNING = 16


@dataclass(frozen=True, slots=True, eq=False)
class DialecticalTree:
    """A marked argument, with as many of its defeaters as prove the mark.

    An undefeated node has all its acceptable defeaters, each defeated. A defeated node has one that stands.
    `defeat` says how this node defeats its parent, and `point` at which literal. The root has neither.
    """

    argument: Argument
    undefeated: bool
    defeat: Defeat | None
    point: Literal | None
    children: tuple[DialecticalTree, ...] = field(repr=False)

    def walk(self) -> Iterator[tuple[int, DialecticalTree]]:
        """Each node with its depth, parents first. Safe at any depth."""
        stack = [(0, self)]
        while stack:
            depth, node = stack.pop()
            yield depth, node
            stack += [(depth + 1, child) for child in reversed(node.children)]


class _Move(NamedTuple):
    argument: Argument
    defeat: Defeat | None
    point: Literal | None
    replies: Iterator[Defeater]
    answered: list[DialecticalTree]


def warrant(framework: Framework, literal: Literal) -> tuple[DialecticalTree, ...]:
    """Trees for the literal's arguments, up to the first undefeated one, which is put first."""
    trees: dict[Argument, DialecticalTree] = {}
    doomed: set[Step] = set()
    examined: set[Step] = set()
    candidates = iter(framework.builder.arguments(literal))
    while argument := next(candidates, None):
        if argument in trees:
            continue
        tree = mark(framework, argument)
        if tree.undefeated:
            return (tree, *trees.values())
        trees[argument] = tree
        if len(trees) <= LOSSES_BEFORE_PRUNING:
            continue
        premise = _attacked_step(framework, tree)
        if premise.head != literal and premise not in examined:
            examined.add(premise)
            if _is_doomed(framework, premise, doomed):
                doomed.add(premise)
                candidates = framework.builder.restricted(literal, lambda step: step not in doomed)
    return tuple(trees.values())


def mark(framework: Framework, root: Argument, *, lenient: bool = False) -> DialecticalTree:
    """Mark the root's tree depth first. `lenient` counts every defeater of the root as proper."""
    if next(iter(framework.defeaters(root)), None) is None:
        return DialecticalTree(root, True, None, None, ())
    line = Line(framework.grounder)
    line.push(root)
    moves = [_Move(root, None, None, iter(framework.defeaters(root)), [])]
    while True:
        move = moves[-1]
        lost = bool(move.answered) and move.answered[-1].undefeated
        if not lost and (reply := next((each for each in move.replies if line.push(each.argument)), None)):
            argument, kind, point = reply
            kind = Defeat.PROPER if lenient and len(moves) == 1 else kind
            # Only a proper defeater answers a blocking one.
            replies = framework.defeaters if kind is Defeat.PROPER else framework.proper_defeaters
            moves.append(_Move(argument, kind, point, iter(replies(argument)), []))
            continue
        children = tuple(move.answered[-1:] if lost else move.answered)
        tree = DialecticalTree(move.argument, not lost, move.defeat, move.point, children)
        moves.pop()
        if not moves:
            return tree
        line.pop()
        moves[-1].answered.append(tree)


def _attacked_step(framework: Framework, tree: DialecticalTree) -> Step:
    """The defeasible step nearest to where a defeated root was hit."""
    argument, point = tree.argument, tree.children[0].point
    assert point is not None
    if point in argument.derived:
        return framework.builder.subarguments(argument, point)[0].defeasible[-1]
    return next(step for step in argument.defeasible if point in step.assumptions)


def _is_doomed(framework: Framework, premise: Step, doomed: set[Step]) -> bool:
    """Whether every argument that uses this step must lose.

    Such an argument contains one that ends in the step, and inherits its defeaters, at worst as proper ones.
    Being larger only takes replies from its own side. So if the part loses even then, the whole does.
    """
    parts = framework.builder.restricted(
        premise.head, lambda step: step is premise if step.head == premise.head else step not in doomed
    )
    return not any(mark(framework, part, lenient=True).undefeated for part in parts)
