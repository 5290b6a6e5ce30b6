"""Typed cases that the rules cannot tell apart share one decision, which is worked out once.

A number that rules only compare with constants matters only for which side of each it is on. So a case of
3 hours and one of 7 get the same argument under `age <= 24 hours`, and only the figure in the tree differs.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from rebut.checking.report import Decision, Node
from rebut.policy import wording
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import Comparison, Formula, Symbol, Value, names, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind

#: For each policy. Past this, it starts afresh.
MOST_PRECEDENTS = 1024

_Record = TypeVar("_Record")
#: The way from a tree's root to a comparison, as the place of each child, and the number that it compares.
_Path = tuple[tuple[int, ...], str]


class Precedents:
    def __init__(self, policy: Policy) -> None:
        self._vocabulary = policy.vocabulary
        self._decided: dict[Hashable, tuple[Decision, list[list[_Path]]]] = {}
        self._policy = policy

    @cached_property
    def _marks(self) -> dict[str, tuple[str | None, tuple[Fraction, ...]]]:
        return _marks(self._policy)

    @staticmethod
    def of(policy: Policy) -> Precedents:
        if "precedents" not in policy.memo:
            policy.memo["precedents"] = Precedents(policy)
        found: Precedents = policy.memo["precedents"]
        return found

    def decision(self, program: CaseProgram, decide: Callable[[CaseProgram], Decision]) -> Decision:
        """What `decide` gives for the program."""
        figures: dict[str, Value] = {}
        if (key := self._situation(program, figures)) is None:
            return decide(program)
        if (found := self._decided.get(key)) is None:
            decision = decide(program)
            if len(self._decided) >= MOST_PRECEDENTS:
                self._decided.clear()
            paths = [_paths(each.tree, figures, ()) if each.tree else [] for each in decision.claims]
            self._decided[key] = decision, paths
            return decision
        claims = []
        for claim, places in zip(found[0].claims, found[1], strict=True):
            tree = claim.tree
            for path, name in places:
                tree = tree and self._retold(tree, path, name, figures[name])
            claims.append(changed(claim, tree=tree))
        return changed(found[0], claims=tuple(claims))

    def _situation(self, program: CaseProgram, figures: dict[str, Value]) -> Hashable | None:
        """All that the decision depends on, or None if the case was read from words or records."""
        key: list[Hashable] = [program.assume, program.criterion, program.semantics]
        key += (program.require_complete, program.abstained, program.aside, program.claims)
        if any(claim.given or claim.provided for claim in program.claims):
            return None
        claimed = [each.literal for each in program.claims if isinstance(each.literal, Comparison)]
        exact = names(claimed) if claimed else ()
        for fact in program.facts:
            name, value = fact.predicate, fact.value
            if fact.quote or fact.hedged or fact.confidence != 1 or fact.arguments or name in figures:
                return None
            unit, marks = self._marks.get(name, (None, ()))
            if isinstance(value, Quantity) and value.unit == unit and name not in exact:
                at = bisect_left(marks, value.magnitude)
                key.append((name, at, at < len(marks) and marks[at] == value.magnitude))
                figures[name] = value
            else:
                # Equal times in two zones are told differently, so they are told apart here too.
                key.append((name, value if isinstance(value, bool | Symbol) else repr(value)))
        return tuple(key)

    def _retold(self, node: Node, path: tuple[int, ...], name: str, value: Value) -> Node:
        if path:
            children = list(node.children)
            children[path[0]] = self._retold(children[path[0]], path[1:], name, value)
            return changed(node, children=tuple(children))
        figure = wording.value(value)
        fact = changed(node.children[0], text=wording.filled(name, figure, self._vocabulary))
        return changed(node, text=f"{figure} is {node.text.partition(' is ')[2]}", children=(fact,))


def changed(record: _Record, **fields: Any) -> _Record:
    """`dataclasses.replace`, but quicker, and without looking at a deferred field."""
    copy = object.__new__(type(record))
    vars(copy).update(vars(record), **fields)
    return copy


def _marks(policy: Policy) -> dict[str, tuple[str | None, tuple[Fraction, ...]]]:
    """For each number that is only ever compared with constants: its unit, and those constants in order."""
    inputs = (
        each for each in policy.predicates if each.kind is Kind.NUMBER and not policy.rules_for(each.name)
    )
    units = {each.name: Quantity(1, each.unit).unit for each in inputs if not each.of}
    formulas: list[Formula] = [each for rule in policy.rules for each in (rule.head, *rule.body)]
    formulas += [each for priority in policy.priorities for each in priority.body]
    marks: dict[str, list[Fraction]] = {name: [] for name in units}
    uses = dict.fromkeys(units, 0)
    for part in parts(formulas):
        match part:
            case Comparison(str() as name, _, Quantity() as mark) if name in units and mark.fits(units[name]):
                marks[name].append(mark.to(units[name]).magnitude)
            case str() if part in units:
                uses[part] += 1
    return {
        name: (units[name], tuple(sorted(marks[name]))) for name in units if uses[name] == len(marks[name])
    }


def _paths(node: Node, figures: Mapping[str, Value], path: tuple[int, ...]) -> list[_Path]:
    if node.kind == "comparison" and len(node.children) == 1:
        (only,) = node.children
        if only.kind == "fact" and only.literal and only.literal in figures:
            return [(path, only.literal)]
    return [found for at, child in enumerate(node.children) for found in _paths(child, figures, (*path, at))]
