"""Trees as a flat run of boxes, ready to print or draw. Nothing here recurses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rebut.checking.report import Node
from rebut.logic import Answer, Argument, DialecticalTree, Literal, Result

MOST_RULES_SHOWN = 20
_MARKS = {True: "✓", False: "✗", None: "?"}


class Position(NamedTuple):
    """An argument's place in the explanation of an answer. `defeat` and `point` concern its parent."""

    depth: int
    argument: Argument
    stands: bool | None
    status: str
    defeat: str | None = None
    point: Literal | None = None


class Box(NamedTuple):
    """One node. Its parent is the nearest earlier box of less depth, and `link` says how they relate."""

    depth: int
    holds: bool | None
    lines: tuple[str, ...]
    link: str = ""


def positions(result: Result, semantics: str) -> Iterator[Position]:
    """What explains the answer: its trees or, for an extension, each argument with its defeaters."""
    if semantics == "delp":
        for tree in _deciding_trees(result):
            for depth, node in tree.walk():
                status = "undefeated" if node.undefeated else "defeated"
                yield Position(depth, node.argument, node.undefeated, status, node.defeat, node.point)
        return
    grounded = result.grounded()
    judge = _grounded_status if semantics == "grounded" else _preferred_status
    for argument in (*grounded.accepted, *grounded.undecided, *grounded.defeated):
        yield Position(0, argument, *judge(result, argument))
        for attacker, kind, point in result.defeaters(argument):
            yield Position(1, attacker, *judge(result, attacker), kind, point)


def parents(depths: list[int]) -> Iterator[int | None]:
    """For each node of a run, the place of its parent."""
    latest: dict[int, int] = {}
    for place, depth in enumerate(depths):
        latest[depth] = place
        yield latest.get(depth - 1)


def argument_boxes(result: Result, semantics: str) -> Iterator[Box]:
    for depth, argument, stands, status, defeat, point in positions(result, semantics):
        rules, facts = argument.rules[::-1], argument.facts
        lines = [f"{argument.conclusion}: {status}", *map(str, rules[:MOST_RULES_SHOWN])]
        if len(rules) > MOST_RULES_SHOWN:
            lines.append(f"… and {len(rules) - MOST_RULES_SHOWN:,} more rules")
        if facts:
            rest = f" and {len(facts) - MOST_RULES_SHOWN:,} more" if len(facts) > MOST_RULES_SHOWN else ""
            lines.append(f"facts: {', '.join(map(str, facts[:MOST_RULES_SHOWN]))}{rest}")
        assumption = "not " if point == argument.conclusion else ""
        yield _box(depth, stands, lines, f"{defeat} defeater of {assumption}{point}" if defeat else "")


def claim_boxes(tree: Node) -> Iterator[Box]:
    """The tree of a report's claim."""
    stack = [(0, tree)]
    while stack:
        depth, node = stack.pop()
        title = f"{node.rule}: {node.text}" if node.rule else node.text
        quotes = [f"“{each.text}”" for each in node.quotes if each.text not in node.text]
        yield _box(depth, node.holds, [title, *quotes], node.role or "")
        stack += [(depth + 1, child) for child in reversed(node.children)]


def visible(text: str) -> str:
    """One line, with control codes spelled out so that they cannot act on a terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def _box(depth: int, holds: bool | None, lines: list[str], link: str) -> Box:
    return Box(depth, holds, tuple(map(visible, [f"{_MARKS[holds]} {lines[0]}", *lines[1:]])), visible(link))


def _deciding_trees(result: Result) -> tuple[DialecticalTree, ...]:
    if result.answer is Answer.YES:
        return result.trees[:1]
    if result.answer is Answer.NO:
        return result.counter_trees[0], *result.trees
    return *result.trees, *result.counter_trees


def _grounded_status(result: Result, argument: Argument) -> tuple[bool | None, str]:
    extension = result.grounded().extension
    if argument in extension:
        return True, "accepted"
    beaten = any(each.argument in extension for each in result.defeaters(argument))
    return (False, "defeated") if beaten else (None, "undecided")


def _preferred_status(result: Result, argument: Argument) -> tuple[bool | None, str]:
    extensions = result.preferred().extensions
    count = sum(argument in each for each in extensions)
    if 0 < count < len(extensions):
        return None, f"in {count:,} of {len(extensions):,} extensions"
    return (True, "in every extension") if count else (False, "in no extension")
