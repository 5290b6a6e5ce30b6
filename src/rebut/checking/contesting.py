"""Arguing with a verdict: change the report's program, and decide again with no model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from rebut.checking.faults.proving import overruled, proved_again
from rebut.checking.known import known_facts, require_instances, subject
from rebut.checking.report import Contest, Report
from rebut.checking.sources import extended
from rebut.checking.verdicts import decide
from rebut.errors import InputError
from rebut.logic.scanner import suggestion
from rebut.policy import wording
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.formulas import Literal, split
from rebut.policy.policy import Policy
from rebut.policy.records import Priority, Rule
from rebut.policy.terms import terms
from rebut.policy.writer import write_statement

_Item = TypeVar("_Item")


def contest(
    report: Report | Mapping[str, Any] | str | os.PathLike[str],
    *,
    facts: Mapping[str, object] | None = None,
    retract: str | Iterable[str] = (),
    weights: Mapping[str, float] | None = None,
    prefer: Iterable[tuple[str, str]] = (),
    unprefer: Iterable[tuple[str, str]] = (),
    add: str | Iterable[str] = (),
    remove: str | Iterable[str] = (),
    assume: str | None = None,
    criterion: str | None = None,
    semantics: str | None = None,
) -> Report:
    """A new report, with the changes and the earlier verdict at the end of its `contests`.

    `report` is a Report, its dictionary, or the path of its JSON. `facts` are set as in `check`, and
    `retract` makes them unknown. `add` is text in a policy file's syntax. `weights`, `remove`, and the
    (stronger, weaker) pairs of `prefer` and `unprefer` name rules by their labels.
    """
    report, retract = _as_report(report), list(_several(retract))
    draft = _Draft(CaseProgram.parse(report.program, file="the report's program"))
    for name in _several(remove):
        draft.remove(name)
    for text in _several(add):
        draft.add(text)
    for label, weight in (weights or {}).items():
        draft.weigh(label, weight)
    for pair in unprefer:
        draft.unprefer(*_pair(pair))
    for pair in prefer:
        draft.prefer(*_pair(pair))
    for name in retract:
        draft.retract(name)
    for fact in (stated := known_facts(draft.program.policy, facts or {})):
        draft.state(fact)
    brought = (each for claim in draft.program.claims for each in claim.given)
    require_instances(draft.program.policy, (*draft.program.facts, *brought), stated)
    draft.choose(assume=assume, criterion=criterion, semantics=semantics)
    report = overruled(report, [*(facts or {}), *retract])
    before = Contest(report.verdict, report.reason, report.defeat_probability, tuple(draft.changes))
    return replace(
        report,
        **vars(decide(draft.program, flips=True)),
        fallacies=proved_again(report, draft.program),
        program=draft.program.to_text(),
        question=None if draft.changes else report.question,
        contests=(*report.contests, before) if draft.changes else report.contests,
    )


class _Draft:
    """A program being changed, and each change in words."""

    def __init__(self, program: CaseProgram) -> None:
        self.program = program
        self.changes: list[str] = []

    def state(self, fact: Fact) -> None:
        about = Literal(fact.predicate, False, fact.arguments)
        self._restate(about, fact)
        base, known = split(fact.predicate)[0], terms(self.program.policy)
        said = wording.stated(
            fact.predicate if fact.predicate in known else base,
            () if fact.value is None else fact.value,
            known,
        )
        self.changes.append(
            f"set {about}: {str(about if fact.value else ~about) if fact.arguments else said}"
        )

    def retract(self, name: str) -> None:
        about, before = subject(self.program.policy, name), self.program
        self._restate(about)
        if self.program == before:
            stated = ", ".join(each.predicate for each in before.facts[:40]) or "none"
            raise InputError(f"cannot retract {name!r}: it is not among the case's facts ({stated})")
        self.changes.append(f"retracted {about}")

    def weigh(self, label: str, weight: float) -> None:
        """Only a defeasible rule has a weight, so a strict one becomes defeasible."""
        rule = self._rule(label)
        if isinstance(weight, bool) or not isinstance(weight, int | float) or not 0 <= weight <= 1:
            raise InputError(f"the weight of {label} must be a number from 0 to 1, not {weight!r}")
        weighed = replace(rule, weight=float(weight), strict=False)
        self._change(rules=tuple(weighed if each is rule else each for each in self.program.policy.rules))
        self.changes.append(f"weight of {label}: {'strict' if rule.strict else rule.weight} to {weight}")

    def prefer(self, stronger: str, weaker: str) -> None:
        self._change(priorities=(*self._priorities_but(weaker, stronger), Priority(stronger, weaker)))
        self.program.policy.validate()
        self.changes.append(f"preferred {stronger} over {weaker}")

    def unprefer(self, stronger: str, weaker: str) -> None:
        if len(kept := self._priorities_but(stronger, weaker)) == len(self.program.policy.priorities):
            raise InputError(
                f"no priority prefers {stronger} over {weaker}; to reverse a rank, add its opposite"
            )
        self._change(priorities=kept)
        self.changes.append(f"no longer preferred {stronger} over {weaker}")

    def add(self, text: str) -> None:
        added = CaseProgram.parse(text, file="the added text")
        if added != CaseProgram(added.policy) or not (
            added.policy.rules or added.policy.priorities or added.policy.predicates
        ):
            raise InputError(
                f"cannot add {text!r}: give rules, priorities and declarations, and nothing else"
            )
        self.program = replace(self.program, policy=extended(self.program.policy, added.policy))
        self.program.policy.validate()
        self.changes.append(f"added {' '.join(text.split())}")

    def remove(self, name: str) -> None:
        """What outranked the rule goes on outranking what it outranked."""
        rule, policy = self._rule(name), self.program.policy
        self._change(
            rules=tuple(each for each in policy.rules if each is not rule),
            priorities=tuple(_bridged(policy, rule.label)),
        )
        self.changes.append(f"removed {_in_one_line(rule)}")

    def choose(self, **settings: str | None) -> None:
        for name, value in settings.items():
            if value is not None and value != getattr(self.program, name):
                self.changes.append(f"{name}: {getattr(self.program, name)} to {value}")
                self.program = replace(self.program, **{name: value})  # type: ignore[arg-type]

    def _rule(self, name: str) -> Rule:
        """The rule with this label or, since a rule need not have one, with this text."""
        rules, squeezed = self.program.policy.rules, "".join(name.split()).rstrip(".")
        for rule in rules:
            if name and squeezed in (rule.label, "".join(_in_one_line(rule).split()).rstrip(".")):
                return rule
        labels = [rule.label for rule in rules if rule.label]
        raise InputError(f"the report's program has no rule {name!r}{suggestion(name, labels)}")

    def _restate(self, about: Literal, *new: Fact) -> None:
        """Replace the facts on `about`, in the case and among the arguments of each call."""

        def changed(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
            return (
                *(each for each in facts if Literal(each.predicate, False, each.arguments) != about),
                *new,
            )

        claims = (replace(each, given=each.given and changed(each.given)) for each in self.program.claims)
        self.program = replace(self.program, facts=changed(self.program.facts), claims=tuple(claims))

    def _priorities_but(self, stronger: str, weaker: str) -> tuple[Priority, ...]:
        priorities = self.program.policy.priorities
        return tuple(each for each in priorities if (each.stronger, each.weaker) != (stronger, weaker))

    def _change(self, **statements: Any) -> None:
        self.program = replace(self.program, policy=replace(self.program.policy, **statements))


def _as_report(report: object) -> Report:
    if isinstance(report, Report):
        return report
    if isinstance(report, str | os.PathLike):
        return Report.load(report)
    if isinstance(report, Mapping):
        return Report.from_dict(dict(report))
    raise InputError(f"give a Report, its dictionary, or the path of its file, not {type(report).__name__}")


def _bridged(policy: Policy, label: str) -> Iterator[Priority]:
    lower = [each for each in policy.priorities if each.stronger == label]
    for each in policy.priorities:
        if each.weaker == label:
            yield from (Priority(each.stronger, other.weaker, (*each.body, *other.body)) for other in lower)
        elif each.stronger != label:
            yield each


def _in_one_line(rule: Rule) -> str:
    return " ".join(write_statement(Rule(rule.label, rule.head, rule.body, strict=rule.strict)).split())


def _several(given: str | Iterable[str]) -> Iterable[str]:
    return [given] if isinstance(given, str) else given


def _pair(pair: object) -> tuple[str, str]:
    match pair:
        case [str() as stronger, str() as weaker]:
            return stronger, weaker
    raise InputError(f"a priority is a pair of labels, such as ('r2', 'r1'), not {pair!r}")
