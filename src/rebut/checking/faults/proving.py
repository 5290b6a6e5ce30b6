"""Test each step of an answer against the program."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from rebut.checking.faults.dilemmas import Dilemma
from rebut.checking.faults.inferences import Inference
from rebut.checking.faults.routes import meant
from rebut.checking.known import known_facts
from rebut.checking.report import Report, Written
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.ground import flat, ground
from rebut.fallacies import Fallacy
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import names, split
from rebut.readers.reader import Statement, Step


def formal_faults(
    program: CaseProgram, steps: Sequence[Step], facts: Mapping[str, Written] | None = None
) -> tuple[Fallacy, ...]:
    """At most one finding a step, in the answer's order. The program's own facts outrank `facts`."""
    if not steps:
        return ()
    written, program = program.policy, replace(ground(program), policy=flat(program.policy))
    if written.needs_grounding and any(split(each.predicate)[1] for each in program.facts):
        return ()  # a step does not say which instance it is about
    known = {name: value for name, value in (facts or {}).items() if name in program.policy.vocabulary}
    unsure = [Fact(name, None) for name, value in known.items() if value is None]
    case = Evaluation(replace(program, facts=(*unsure, *known_facts(program.policy, known), *program.facts)))
    found: dict[object, Fallacy] = {}
    for step in steps:
        conclusion = meant(step.conclusion, program.policy)
        if conclusion and step.conclusion and step.conclusion.asserted:
            fault = Inference(step, conclusion, steps, case).fault()
        else:
            fault = Dilemma(step, case).fault() if step.options else None
        if fault:
            found.setdefault((fault.form, conclusion or step.span), fault.finding(step))
    return tuple(found.values())


def overruled(report: Report, predicates: Collection[str]) -> Report:
    """The report with the steps' own reading of the case dropped, where the user has had a say."""

    def doubted(premise: Statement) -> Statement:
        about = names([parse_condition(premise.literal)]) if premise.given and premise.literal else ()
        return replace(premise, given=False) if any(name in predicates for name in about) else premise

    steps = tuple(replace(step, premises=tuple(map(doubted, step.premises))) for step in report.steps)
    facts = {name: value for name, value in (report.step_facts or {}).items() if name not in predicates}
    return replace(report, steps=steps, step_facts=facts or None)


def proved_again(report: Report, program: CaseProgram) -> tuple[Fallacy, ...]:
    """A report's findings under a program that may have changed.

    Informal findings stay, unless a proof names the same words as the same kind. A formal one keeps its
    rewrite only if it is proved just as before.
    """
    if not report.steps:
        return report.fallacies
    earlier = {replace(each, rewrite=None): each for each in report.fallacies}
    formal = [earlier.get(each, each) for each in formal_faults(program, report.steps, report.step_facts)]
    informal = (each for each in report.fallacies if each.form is None)
    return (*formal, *(each for each in informal if not any(_is_same(each, proved) for proved in formal)))


def _is_same(one: Fallacy, other: Fallacy) -> bool:
    return one.kind == other.kind and one.span[0] < other.span[1] and other.span[0] < one.span[1]
