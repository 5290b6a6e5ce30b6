"""Arguing: the rules that apply become a DeLP program, and the reasoner says which side is warranted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from rebut import logic
from rebut.deciding.compute import Measures
from rebut.deciding.crowds import redundant
from rebut.deciding.findings import Application, atom_of
from rebut.deciding.inquiry import Inquiry
from rebut.deciding.ranks import Ranks
from rebut.deciding.scope import Scope
from rebut.deciding.standing import once
from rebut.logic import Literal as Atom
from rebut.policy.formulas import Literal

_NEVER = Atom("never holds")


class Arguer:
    def __init__(self, case: Scope, measures: Measures, ranks: Ranks) -> None:
        self._case, self._measures, self._ranks = case, measures, ranks

    def statements(self, name: str, applications: Sequence[Application]) -> list[logic.Rule | logic.Priority]:
        """One predicate's rules, the exclusion between their values, and the ranks that nobody stated."""
        for each in redundant(name, applications, self._case, self._ranks):
            each.lowered = None
        found: list[logic.Rule | logic.Priority] = [each.lowered for each in applications if each.lowered]
        if len(found) < 2:
            return found
        rivals = len({each.head for each in applications if each.lowered}) > 1
        self._case.budget.spend(len(found) ** 3 // 10 if rivals else len(found))  # what ranking them can take
        values = once([each.head] for each in applications if each.lowered and each.head and each.value)
        found += [
            logic.Rule(~one, (other,), strict=True) for one in values for other in values if one != other
        ]
        return found + [logic.Priority(a.key, b.key) for a, b in self._ranks.among(applications).unstated()]

    def inquiry(
        self,
        names: Sequence[str],
        *,
        goal: Atom | None = None,
        also: Iterable[logic.Rule | logic.Priority] = (),
    ) -> Inquiry:
        """The logic program for these predicates, ready to be asked."""
        reach = self._case.policy.reach(*names)
        findings = [self._case.finding(name) for name in reach]
        statements = [*(each for found in findings for each in found.statements), *also]
        rules = [each for found in findings for each in found.applications if each.lowered]
        statements += self._priorities(rules, reach)
        atoms = once(
            [*((*each.body, *each.assumptions) for each in statements), (goal, ~goal) if goal else ()]
        )
        facts = [logic.Rule(atom, strict=True) for atom in self._instances]
        return Inquiry([*statements, *facts, *self._measures.statements(atoms)], self._case.program)

    def winner(
        self, name: str, applications: Sequence[Application], circular: bool
    ) -> tuple[Atom | None, bool]:
        """The warranted atom, and whether there is a conflict. A lone side needs no reasoner."""
        live = [each for each in applications if each.lowered and each.standing.truth is not False]
        heads = once([each.head] for each in live if each.head and not each.has_arguments)
        if not circular and len(heads) <= 1 and (not heads or any(each.standing.truth for each in live)):
            return next(iter(heads), None), False
        inquiry, disputed = self.inquiry([name]), False
        for goal in [Atom(name)] if self._case.predicate(name).kind.is_yes_no else heads:
            truth = inquiry.truth(goal)
            if truth or (truth is False and not goal.args):
                return goal if truth else ~goal, False
            disputed = disputed or inquiry.is_disputed(goal)
        return None, disputed

    @cached_property
    def _instances(self) -> list[Atom]:
        return [
            atom_of(replace(about, negated=not fact.value))
            for about, fact in self._case.facts.items()
            if about.arguments and isinstance(fact.value, bool)
        ]

    def _priorities(
        self, rules: Sequence[Application], names: Sequence[str]
    ) -> Iterator[logic.Priority | logic.Rule]:
        keys = {each.rule.label: each.key for each in rules if each.rule.label}
        for label, key in keys.items():
            for other in self._ranks.below(label):
                if other in keys and label not in self._ranks.below(other):
                    yield logic.Priority(key, keys[other])
            for priority in self._ranks.on_labels.get(label, ()):
                standing = self._case.judge_all(priority.body)
                if standing.is_disputed and priority.weaker in keys:
                    yield logic.Priority(
                        key, keys[priority.weaker], standing.shown, assumptions=standing.absent
                    )
        for priority in self._ranks.on_predicates:
            if priority.stronger in names:
                pair = (priority.stronger, priority.weaker)
                standing = self._case.judge_all(priority.body)
                body = standing.shown if standing.truth or standing.is_disputed else (_NEVER,)
                yield logic.Priority(*pair, body, assumptions=standing.absent)
                # Two predicates exclude each other even where one has no rule that can fire.
                heads = (rule.head for name in pair for rule in self._case.policy.rules_for(name))
                for arity in {len(head.arguments) for head in heads if isinstance(head, Literal)} or {0}:
                    yield from (logic.Rule(Atom(name, ("none",) * arity), (_NEVER,)) for name in pair)
