"""`rebut policy test`: run saved cases, and see which rules they reach."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from rebut.authoring.cases import SavedCase, result_of
from rebut.authoring.excerpts import Excerpts
from rebut.authoring.fitting import fitted, misfits
from rebut.authoring.probe import labelled
from rebut.checking.report import ClaimReport
from rebut.checking.verdicts import decide
from rebut.deciding.rulings import rulings
from rebut.errors import ProgramError
from rebut.logic.collector import collector_paused
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import names
from rebut.policy.policy import Policy


@dataclass(frozen=True)
class Outcome:
    """How one case went."""

    case: SavedCase
    failures: tuple[str, ...] = ()
    error: str | None = None  #: why it could not be run
    rules: frozenset[str] = frozenset()  #: those that applied, of the rules behind its claims

    @property
    def passed(self) -> bool:
        return not self.failures and self.error is None


@dataclass(frozen=True)
class Run:
    outcomes: tuple[Outcome, ...]
    covered: tuple[str, ...]
    uncovered: tuple[str, ...]

    @property
    def coverage(self) -> float:
        return len(self.covered) / (len(self.covered) + len(self.uncovered)) if self.uncovered else 1.0


def run_cases(policy: Policy, cases: Iterable[SavedCase]) -> Run:
    policy = labelled(policy)
    excerpts = Excerpts(policy)
    outcomes = tuple(_run(excerpts, case) for case in cases)
    reached = {label for outcome in outcomes for label in outcome.rules}
    labels = [rule.label for rule in policy.rules]
    return Run(
        outcomes, tuple(x for x in labels if x in reached), tuple(x for x in labels if x not in reached)
    )


@collector_paused()
def applied(program: CaseProgram) -> list[tuple[str, ...]]:
    """For each claim, the labels of the rules behind it whose conditions hold, whether they win or lose."""
    return [
        tuple(
            dict.fromkeys(
                each.rule.as_written.label
                for name in ruling.evaluation.policy.reach(*names([claim.literal] if claim.literal else []))
                for each in ruling.evaluation.finding(name).applications
                if each.rule.label and each.standing.truth
            )
        )
        for claim, ruling in rulings(program)
    ]


def _run(excerpts: Excerpts, case: SavedCase) -> Outcome:
    policy = excerpts.policy
    # A misspelt name in a written case must not pass as "not covered".
    if not case.from_report and (problem := next(misfits(case.program, policy), None)):
        return Outcome(case, error=problem)
    program = excerpts.narrowed(fitted(case.program, policy))
    try:
        claims, rules = decide(program).claims, applied(program)
    except ProgramError as error:
        return Outcome(case, error=str(error))
    failures = tuple(
        _failure(claim, expected, labels)
        for claim, expected, labels in zip(claims, case.expected, rules, strict=True)
        if expected not in (claim.verdict, claim.reason)
    )
    return Outcome(case, failures, rules=frozenset(label for labels in rules for label in labels))


def _failure(claim: ClaimReport, expected: str, rules: tuple[str, ...]) -> str:
    details = [f"rules that apply: {', '.join(rules) or 'none'}"]
    details += [f"instead: {claim.instead}"] if claim.instead else []
    details += [f"it asks: {question}" for question in claim.questions[:1]]
    about = claim.literal or claim.text
    return f"{about}: expected {expected}, got {result_of(claim)} ({'; '.join(details)})"
