"""The facts and weights that a report's verdict turns on, as a form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from markupsafe import Markup

from rebut.checking.known import as_written
from rebut.checking.report import Reason, Report
from rebut.checking.verdicts import decide
from rebut.deciding.ground import ground
from rebut.policy import wording
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.formulas import Literal, names, split
from rebut.policy.identifiers import is_one_instance
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.rendering.html.pages import render
from rebut.server.workbench.contests import Contested


@dataclass(frozen=True)
class Control:
    about: Literal
    predicate: Predicate
    fact: Fact | None
    question: str | None  #: if the report asks for it

    @property
    def label(self) -> str:
        return (
            str(self.about)
            if self.about.arguments
            else self.question or self.predicate.meaning.replace(f"{BLANK}.", BLANK).replace(BLANK, "…")
        )

    @property
    def value(self) -> str:
        """As its field shows it: empty if it is not known."""
        written = as_written(self.fact.value) if self.fact else None
        if isinstance(written, bool):
            return "yes" if written else "no"
        return "; ".join(written) if isinstance(written, tuple) else written or ""


def controls_html(contested: Contested) -> Markup:
    report = contested.report
    program = CaseProgram.parse(report.program, file="the report's program")
    policy = program.policy
    brought = tuple(each for claim in program.claims for each in claim.given)
    case = ground(replace(program, facts=(*program.facts, *brought)))
    claimed = names(each for claim in case.claims for each in (claim.literal, *claim.provided) if each)
    reach = {split(name)[0] for name in case.policy.reach(*claimed)}
    return render(
        __package__,
        "controls.html",
        program=program,
        contested=contested,
        weighing=_weighing(report, program),
        controls=sorted(_controls(report, case, claimed), key=lambda control: not control.question),
        rules=[
            (rule, wording.sentence(rule.head, policy.vocabulary))
            for rule in policy.rules
            if rule.label and rule.head.predicate in reach
        ],
    )


def _weighing(report: Report, program: CaseProgram) -> str:
    """What it does to this report to let weight settle conflicts, and why."""
    other = "specificity" if program.criterion == "weight" else "weight"
    results = [
        [(c.verdict, c.reason) for c in each.claims]
        for each in (report, decide(replace(program, criterion=other)))
    ]
    if results[0] != results[1]:
        return "Here that changes the verdict."
    if any(reason is Reason.CONFLICT for _, reason in results[0]):
        return "The rules in conflict weigh the same. Move one of them to settle it."
    return (
        "Here that changes nothing, as no rules are tied: an exception, a stated priority or a more specific "
        "rule wins whatever it weighs. A weight still moves the defeat probability."
    )


def _controls(report: Report, program: CaseProgram, claimed: tuple[str, ...]) -> Iterator[Control]:
    policy = program.policy
    asked = {question for claim in report.claims for question in claim.questions}
    stated = {Literal(each.predicate, False, each.arguments): each for each in program.facts}
    inputs = [Literal(each.name) for name in claimed for each in policy.inputs_for(name)]
    for about in dict.fromkeys([*stated, *inputs]):
        predicate = policy.vocabulary.get(about.predicate)
        question = wording.question(about, policy.vocabulary)
        # What the rules work out is changed through what they work it out from.
        settable = about in stated or question in asked or not policy.rules_for(about.predicate)
        if (
            predicate
            and predicate.kind is not Kind.SWITCH
            and settable
            and is_one_instance(split(about.predicate)[1])
        ):
            yield Control(about, predicate, stated.get(about), question if question in asked else None)
