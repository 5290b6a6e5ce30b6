"""Rules that only one check needs: "this follows from that sentence", "that rate, for three nights"."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from rebut.discourse.relations import Relation
from rebut.discourse.weights import Weights
from rebut.documents.document import Quote
from rebut.policy.formulas import Condition, Head
from rebut.policy.policy import Policy
from rebut.policy.records import Predicate, Priority, Rule


class Additions:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._predicates: list[Predicate] = []
        self._rules: list[Rule] = []
        self._priorities: list[Priority] = []

    def declare(self, predicate: Predicate) -> str:
        name = f"{predicate.name}_{len(self._predicates) + 1}"
        while name in self._policy.vocabulary:
            name += "_again"
        self._predicates.append(replace(predicate, name=name))
        return name

    def rule(
        self,
        head: Head,
        body: Iterable[Condition],
        quotes: Iterable[Quote],
        relation: Relation,
        over: Iterable[Rule] = (),
    ) -> None:
        weight = Weights.default().of([relation])
        label = f"{head.predicate}_here{len(self._rules) + 1}"
        self._rules.append(Rule(label, head, tuple(body), tuple(quotes), (relation,), weight))
        self._priorities += [Priority(label, each.label) for each in over]

    @property
    def policy(self) -> Policy | None:
        return (
            Policy(tuple(self._predicates), tuple(self._rules), tuple(self._priorities))
            if self._predicates or self._rules
            else None
        )
