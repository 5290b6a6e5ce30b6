"""Holding each rule against the case: whether it applies, and the logic rule that it comes to."""

from __future__ import annotations

from dataclasses import replace

from rebut import logic
from rebut.deciding.compute import Measures
from rebut.deciding.findings import Application, Finding, atom_of, value_atom
from rebut.deciding.presume import Presumer
from rebut.deciding.scope import Scope
from rebut.deciding.standing import Standing, all_of, once
from rebut.deciding.verdict import Reason
from rebut.logic import Literal as Atom
from rebut.policy.bounds import Bound
from rebut.policy.formulas import Assignment, Literal, Not, Value
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Rule, rivals


class Applier:
    def __init__(self, case: Scope, measures: Measures, presumer: Presumer) -> None:
        self._case, self._measures, self._presumer = case, measures, presumer

    def all(self, name: str) -> list[Application]:
        """The rules for and against one predicate."""
        rules = self._case.policy.rules_for(name)
        self._case.budget.spend(len(rules))
        applications = [self._apply(rule, f"{name} #{place}") for place, rule in enumerate(rules)]
        _merge_equal_values(applications)
        return applications

    def _apply(self, rule: Rule, key: str) -> Application:
        parts = [self._case.judge(each) for each in rule.body]
        standing, head, value = all_of(parts), None, None
        if isinstance(rule.head, Assignment):
            amount = self._amount(rule.head, standing)
            parts.append(amount[0])
            value = amount[1]
            head = None if value is None else value_atom(rule.head.predicate, value)
            standing = all_of([standing, amount[0].urgent() if standing.truth else amount[0]])
        else:
            head = atom_of(rule.head)
        excepts = rule.is_exception or self._case.predicate(rule.head.predicate).kind is Kind.SWITCH
        presumed = self._presumer.away(standing, rule.body) if excepts else standing
        if rule.denies and any(isinstance(each, Not) for each in rule.body):
            # A ban that is switched off can close in the outcome's favour, so all its conditions matter.
            presumed = presumed._replace(reads=presumed.reads.union(*(each.reads for each in parts)))
        application = Application(rule, key, head, presumed, standing, value=value)
        if head and (body := self._body(rule, parts)):
            strict = rule.strict and not body[1] and not self._gives_way(rule)
            application.lowered = logic.Rule(
                head, body[0], assumptions=body[1], strict=strict, label=key, weight=rule.weight
            )
        return application

    def _gives_way(self, strict: Rule) -> bool:
        """A reader's rule is strict only while none contradicts it, and an exception beats any route."""
        return any(
            rivals(other.head, strict.head) and (other.is_exception or self._case.policy.origin)
            for other in self._case.policy.rules_for(strict.head.predicate)
        )

    def _amount(self, head: Assignment, conditions: Standing) -> tuple[Standing, Value | None]:
        if conditions.truth is False and not isinstance(head.value, Quantity):
            return Standing(True), None  # its arithmetic may be meaningless here, such as a division by zero
        measured, unit = self._measures.measure(head.value), self._case.predicate(head.predicate).unit
        if isinstance(measured.value, Quantity) and unit and measured.value.fits(unit):
            return measured.standing, measured.value.to(unit)
        return measured.standing, measured.value

    def _body(self, rule: Rule, parts: list[Standing]) -> tuple[tuple[Atom, ...], tuple[Atom, ...]] | None:
        """The lowered body, unless the rule gives no argument. One that is switched off still does."""
        shown: list[Atom] = []
        absent: list[Atom] = []
        for condition, part in zip((*rule.body, None), parts, strict=False):
            if (
                isinstance(condition, Literal)
                and condition.predicate in self._case.circle
                and part.truth is None
            ):
                shown.append(atom_of(condition))
            elif isinstance(condition, Not) and part.truth is False:
                absent.append(atom_of(condition.literal))
                if absent[-1] not in part.shown:
                    return None
            elif part.truth or part.is_disputed:
                shown += part.shown
                absent += part.absent
            else:
                return None
        return once([shown]), once([absent])

    def limit(self, rule: Rule, stated: Finding) -> Finding:
        """The number decides, and the case's own yes or no counts only where the number is unknown."""
        name = rule.head.predicate
        standing = self._case.judge_all(rule.body)
        reads = standing.reads | {name}
        if standing.truth is None and stated.fact:
            return replace(stated, standing=stated.standing._replace(reads=reads))
        application = Application(rule, f"{name} #0", Atom(name), standing, standing)
        if standing.truth is None and stated.standing.reason is Reason.UNCLEAR:
            standing = standing._replace(unmentioned=False)
        bound = Bound.of(rule.body[0]) if len(rule.body) == 1 else None
        standing = self._measures.record(Atom(name), standing._replace(reads=reads), bound)
        return Finding(
            standing.urgent() if self._case.predicate(name).ask else standing, applications=[application]
        )


def _merge_equal_values(applications: list[Application]) -> None:
    """One day and 24 hours are one value, not rivals."""
    unit = next((each.value.unit for each in applications if isinstance(each.value, Quantity)), "")
    heads: dict[Value, Atom] = {}
    for each in applications:
        if each.value is not None and each.head:
            value = each.value
            if isinstance(value, Quantity) and value.unit != unit and value.fits(unit):
                value = value.to(unit)
            each.head = heads.setdefault(value, each.head)
            each.lowered = each.lowered and replace(each.lowered, head=each.head)
