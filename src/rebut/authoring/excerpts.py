"""The part of a policy that some claims turn on, so that a case costs the same in a policy of any size."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from rebut.policy.case import CaseProgram
from rebut.policy.formulas import names
from rebut.policy.policy import Policy
from rebut.policy.records import Priority


class Excerpts:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._heads = {rule.label: rule.head.predicate for rule in policy.rules}
        self._ranking: dict[str, list[Priority]] = {}
        for priority in policy.priorities:
            for name in self._ranked(priority):
                self._ranking.setdefault(name, []).append(priority)
        self._is_bound = bool(policy.tools or policy.entities)
        self.on = cache(self._on)

    def narrowed(self, program: CaseProgram) -> CaseProgram:
        """Each claim gets the verdict that it would under the whole policy."""
        asked = [each for claim in program.claims for each in (claim.literal, *claim.provided) if each]
        whole = self._is_bound or any(name not in self.policy.vocabulary for name in names(asked))
        return replace(
            program, policy=self.policy if whole and self.policy.needs_grounding else self.on(*names(asked))
        )

    def _on(self, *predicates: str) -> Policy:
        policy, kept = self.policy, self.policy.reach(*predicates)
        # Priorities are transitive, even through rules that the verdict does not otherwise depend on.
        while True:
            priorities = dict.fromkeys(each for name in kept for each in self._ranking.get(name, ()))
            wider = policy.reach(*kept, *(name for each in priorities for name in self._ranked(each)))
            if len(wider) == len(kept):
                break
            kept = wider
        return Policy(
            tuple(policy.vocabulary[name] for name in kept if name in policy.vocabulary),
            tuple(rule for name in kept for rule in policy.rules_for(name)),
            tuple(priorities),
            policy.sources,
            tuple(each for each in policy.unread if not set(kept).isdisjoint(each.outcomes)),
        )

    def _ranked(self, priority: Priority) -> list[str]:
        return [self._heads.get(name, name) for name in (priority.stronger, priority.weaker)]
