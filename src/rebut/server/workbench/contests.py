"""A report under the reviewer's changes. One change that cannot be made does not hold up the others."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rebut.checking.contesting import contest
from rebut.checking.known import known_facts, subject
from rebut.checking.report import Report
from rebut.errors import InputError
from rebut.policy.case import CaseProgram
from rebut.server.bodies import Assume, Body, Criterion


class Changes(Body):
    facts: dict[str, str | bool | list[str] | None] = {}  # noqa: RUF012 (pydantic copies it)
    weights: dict[str, float] = {}  # noqa: RUF012
    assume: Assume | None = None
    criterion: Criterion | None = None


@dataclass(frozen=True)
class Contested:
    report: Report
    problems: dict[str, str]  #: why a fact was left as it was, by its name
    dropped: int  #: changes to facts and rules that the policy no longer has


def contested(report: Report, changes: Changes) -> Contested:
    """A fact whose new value is None is made unknown."""
    program = CaseProgram.parse(report.program, file="the report's program")
    policy, stated = program.policy, {(each.predicate, each.arguments) for each in program.facts}
    weights = {r.label: changes.weights[r.label] for r in policy.rules if r.label in changes.weights}
    facts, retract, problems = {}, [], {}
    dropped = len(changes.weights) - len(weights)
    for name, value in changes.facts.items():
        try:
            about = subject(policy, name)
        except InputError:
            dropped += 1
            continue
        try:
            if known_facts(policy, {name: value}):
                facts[name] = value
            elif (about.predicate, about.arguments) in stated:
                retract.append(name)
        except InputError as error:
            problems[name] = re.sub(r"^the fact .*?: ", "", str(error))
    if facts or retract or weights or changes.assume or changes.criterion:
        settings = changes.model_dump(include={"assume", "criterion"})
        report = contest(report, facts=facts, retract=retract, weights=weights, **settings)
    return Contested(report, problems, dropped)
