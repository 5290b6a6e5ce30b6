"""What a case's own word on a predicate is worth."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from rebut import logic
from rebut.deciding.findings import Application, Finding, atom_of
from rebut.deciding.standing import Standing
from rebut.deciding.verdict import Reason
from rebut.logic import Literal as Atom
from rebut.policy.case import Fact
from rebut.policy.formulas import Literal, Symbol
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Predicate, Rule

_HEDGE_WEIGHT = 0.5


def as_stated(predicate: Predicate, fact: Fact | None) -> Finding:
    """A predicate on the case's word alone."""
    about, reads = Literal(predicate.name), frozenset([predicate.name])
    if predicate.kind is Kind.SWITCH:
        return Finding(Standing(False, absent=(atom_of(about),)))
    if fact is None or fact.value is None or (fact.hedged and isinstance(fact.value, bool)):
        if predicate.kind in (Kind.OUTCOME, Kind.AMOUNT):
            return Finding(Standing.open(Reason.NOT_COVERED, about))
        reason = Reason.UNCLEAR if fact and fact.value is None else Reason.MISSING_FACT
        return Finding(Standing.open(reason, about, urgent=predicate.ask))
    if not isinstance(fact.value, bool):
        return Finding(Standing(True, reads=reads), fact.value, fact)
    atom = Atom(predicate.name, (), not fact.value)
    return Finding(
        Standing(fact.value, (atom,), reads=reads), None, fact, [], [logic.Rule(atom, strict=True)]
    )


def hedge(fact: Fact) -> Application:
    head, key = Literal(fact.predicate, not fact.value), f"{fact.predicate} #hedge"
    rule = Rule("", head, weight=min(fact.confidence, _HEDGE_WEIGHT))
    lowered = logic.Rule(atom_of(head), label=key, weight=rule.weight)
    return Application(rule, key, lowered.head, Standing(True), Standing(True), lowered, fact=fact)


def fits(predicate: Predicate, value: object) -> bool:
    if predicate.kind.is_yes_no or isinstance(value, bool):
        return predicate.kind.is_yes_no and isinstance(value, bool)
    if predicate.kind.is_symbolic:
        return isinstance(value, Symbol) and (
            not predicate.options or value.text in predicate.option or not value.text
        )
    return all(
        isinstance(each, date if predicate.kind is Kind.DATE else Quantity)
        and (not isinstance(each, Quantity) or not predicate.unit or each.fits(predicate.unit))
        for each in (value if isinstance(value, tuple) else [value])
    )


def last_word(predicate: Predicate, facts: Mapping[Literal, Fact]) -> Fact | None:
    """What the case says of a predicate. A value of the wrong type or unit is an unsure reading."""
    fact = facts.get(Literal(predicate.name)) if predicate.kind is not Kind.SWITCH else None
    return fact if fact is None or fits(predicate, fact.value) else replace(fact, value=None)
