"""Which rule outranks which: by the policy's priorities, and by being an exception."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from rebut.deciding.findings import Application
from rebut.deciding.standing import Standing
from rebut.policy.formulas import Condition, Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Priority


class Ranks:
    """The order on rules in one case. `judge` says whether a priority's conditions hold."""

    def __init__(self, policy: Policy, judge: Callable[[Sequence[Condition]], Standing]) -> None:
        self._judge = judge
        self.on_labels: dict[str, list[Priority]] = {}
        self.on_predicates: list[Priority] = []
        labels = {rule.label for rule in policy.rules} if policy.priorities else set()
        self.named = {name for each in policy.priorities for name in (each.stronger, each.weaker)}
        for priority in policy.priorities:
            if priority.stronger in labels and priority.weaker in labels:
                self.on_labels.setdefault(priority.stronger, []).append(priority)
            else:
                self.on_predicates.append(priority)

    def below(self, label: str) -> list[str]:
        """The labels that the priorities in force put under this one."""
        if label not in self.on_labels:
            return []
        found = [label]
        for each in found:
            for priority in self.on_labels.get(each, ()):
                if priority.weaker not in found and self._judge(priority.body).truth:
                    found.append(priority.weaker)
        return found[1:]

    def conditions(self, name: str, applications: Iterable[Application]) -> list[tuple[Condition, ...]]:
        """The conditions of the priorities on a predicate, and of those that favour these rules."""
        priorities = [each for rule in applications for each in self.on_labels.get(rule.rule.label, ())]
        priorities += [each for each in self.on_predicates if name in (each.stronger, each.weaker)]
        return [each.body for each in priorities if each.body]

    def among(self, applications: Sequence[Application]) -> Order:
        return Order(applications, {each: set(self.below(each.rule.label)) for each in applications})


class Order:
    """The order on the rules of one predicate."""

    def __init__(self, applications: Sequence[Application], below: Mapping[Application, set[str]]) -> None:
        self._all, self._below = applications, below
        self._ordinary = {each.rule.head for each in applications if not each.rule.is_exception}
        self.tiers = {each: self._tier(each) for each in applications}
        self._overridden: set[Application] = set()
        self._overriding: set[Application] = set()
        applying = [each for each in applications if below[each] and each.standing.truth]
        for each in sorted(applications, key=lambda each: -len(below[each])) if applying else ():
            above = (other for other in applying if other.rivals(each) and self._preferred(other, each))
            if standing := set(above) - self._overridden:
                self._overridden.add(each)
                self._overriding |= standing if each.standing.truth else set()

    def outranks(self, one: Application, other: Application) -> bool:
        """A stated priority comes first. Rules that override exceptions then win as a team."""
        if self._preferred(one, other) or self._preferred(other, one):
            return self._preferred(one, other)
        for first, second in ((one, other), (other, one)):
            if first in self._overriding and second in self._overridden and second.rule.is_exception:
                return first is one
        return self.tiers[one] > self.tiers[other]

    def unstated(self) -> Iterator[tuple[Application, Application]]:
        """The ranks to add to the stated ones, between rivals that give arguments. None closes a circle."""
        lowered = [each for each in self._all if each.lowered]
        if len({each.head for each in lowered}) < 2:
            return
        under = {each: {other for other in lowered if self._preferred(each, other)} for each in lowered}
        for one in sorted(lowered, key=self.tiers.__getitem__, reverse=True):
            for other in lowered:
                if other in under[one] or one in under[other]:
                    continue
                if one.rivals(other) and self.outranks(one, other):
                    for each in lowered:
                        if each is one or one in under[each]:
                            under[each] |= {other, *under[other]}
                    yield one, other

    def _preferred(self, one: Application, other: Application) -> bool:
        return other.rule.label in self._below[one] and one.rule.label not in self._below[other]

    def _tier(self, application: Application) -> tuple[int, ...]:
        """A hedge, then ordinary rules, then exceptions that add a route, then exceptions to the outcome."""
        rule = application.rule
        if application.fact:
            return (-1,)
        if application.closes:
            return (2,)
        if not rule.is_exception:
            return (0,)
        restores = (
            isinstance(rule.head, Literal)
            and bool(self._below[application])
            and any(
                other.rule.is_exception and other.rivals(application) and self._preferred(application, other)
                for other in self._all
            )
        )
        return (1, rule.head not in self._ordinary, not restores)
