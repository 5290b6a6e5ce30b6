"""The verdict on one claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rebut import logic
from rebut.deciding.citations import citations_hold
from rebut.deciding.close import closing
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.findings import Application, Finding, atom_of
from rebut.deciding.ground import ground
from rebut.deciding.inquiry import Inquiry
from rebut.deciding.modality import bears_out
from rebut.deciding.standing import Standing, at_least
from rebut.deciding.verdict import Reason, Verdict
from rebut.documents.document import Quote
from rebut.logic import Literal as Atom
from rebut.logic.grounding import match, substitute
from rebut.policy.bounds import Bound
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Comparison, Literal, names, split
from rebut.policy.quantity import Quantity
from rebut.policy.records import Closing, Kind


@dataclass(frozen=True)
class Ruling:
    """`goal` is what the reasoner was asked; the claim says that it holds, unless `opposed`."""

    evaluation: Evaluation
    standing: Standing
    inquiry: Inquiry | None = None
    goal: Atom | None = None
    opposed: bool = False
    closing: Application | None = None  #: a closing rule for the one amount that is claimed
    supposed: tuple[Literal | Comparison, ...] = ()
    unread: tuple[Quote, ...] = ()

    @property
    def verdict(self) -> Verdict:
        truth = self.standing.truth
        return Verdict.UNDECIDED if truth is None else Verdict.CONFIRMED if truth else Verdict.DEFEATED

    @property
    def reason(self) -> Reason | None:
        return self.standing.reason if self.standing.truth is None else None


def rulings(program: CaseProgram, whole: Evaluation | None = None) -> Iterator[tuple[Claim, Ruling]]:
    """Each claim once it is ground, with its ruling. `whole` is the ground case, if the caller has it."""
    for place, claim in enumerate(program.claims):
        if claim.given:
            evaluation, place = Evaluation(ground(program, claim)), 0
        else:
            evaluation = whole = whole or Evaluation(ground(program))
        yield (grounded := evaluation.program.claims[place]), rule_on(grounded, evaluation)


def rule_on(claim: Claim, evaluation: Evaluation) -> Ruling:
    """`evaluation` is the case as it stands. A claim that supposes something gets one of its own."""
    about = claim.literal
    if about is None or not all(name in evaluation.policy.vocabulary for name in names([about])):
        reason = Reason.UNCLEAR if claim.unclear else Reason.NOT_COVERED
        return Ruling(evaluation, Standing(None, gaps=_open(reason).gaps))
    evaluation, supposed = _suppose(claim, names([about]), evaluation)
    ruling = (
        _on_literal(about, claim, evaluation) if isinstance(about, Literal) else _on_amount(about, evaluation)
    )
    reach = set(evaluation.policy.reach(*names([about])))
    unread = tuple(each.quote for each in evaluation.policy.unread if reach.intersection(each.outcomes))
    if claim.unclear or unread:
        ruling = _withheld(ruling, Reason.UNCLEAR)
    elif ruling.standing.truth and not citations_hold(claim, evaluation):
        ruling = _withheld(ruling, Reason.NOT_COVERED)
    altered = {split(each.predicate)[0] for each in claim.given}
    changes = (each for each in claim.provided if any(split(name)[0] in altered for name in names([each])))
    return replace(ruling, supposed=tuple(dict.fromkeys((*supposed, *changes))), unread=unread)


def _open(reason: Reason) -> Standing:
    return Standing.open(reason, Literal(""))


def _withheld(ruling: Ruling, reason: Reason) -> Ruling:
    return replace(ruling, standing=_open(reason)._replace(reads=ruling.standing.reads))


def _suppose(
    claim: Claim, targets: Sequence[str], evaluation: Evaluation
) -> tuple[Evaluation, tuple[Literal | Comparison, ...]]:
    """Add what the claim takes for granted. Drop the case's word on the very outcome that it claims."""
    program = evaluation.program
    decided = {name for name in targets if evaluation.predicate(name).kind in (Kind.OUTCOME, Kind.AMOUNT)}
    kept = [each for each in program.facts if each.predicate not in decided or each.arguments]
    supposed = tuple(
        each
        for each in claim.provided
        if not set(targets).intersection(names([each]))
        and ((standing := evaluation.judge(each)).truth is None or standing.presumed)
    )
    if not supposed and len(kept) == len(program.facts):
        return evaluation, ()
    kept += [
        Fact(each.predicate, not each.negated, arguments=each.arguments)
        for each in supposed
        if isinstance(each, Literal)
    ]
    comparisons = [each for each in supposed if isinstance(each, Comparison)]
    return Evaluation(replace(program, facts=tuple(kept)), comparisons), supposed


def _on_literal(literal: Literal, claim: Claim, evaluation: Evaluation) -> Ruling:
    name, goal = literal.predicate, atom_of(literal)
    predicate, found, standing = (
        evaluation.predicate(name),
        evaluation.finding(name),
        evaluation.judge(literal),
    )
    if predicate.kind is Kind.SWITCH or not predicate.kind.is_yes_no or goal.variables:
        return Ruling(evaluation, _open(Reason.NOT_COVERED))
    inquiry = evaluation.arguer.inquiry([name], goal=goal)
    if literal.arguments:
        standing = _of_instance(goal, inquiry, evaluation)
    elif standing.truth is None:
        standing = _worth_asking(literal, found, standing)
    elif inquiry.truth(goal) is not standing.truth:
        standing = _open(Reason.CONFLICT)._replace(reads=standing.reads)
    elif found.winners:
        truth = bears_out(found.winners, predicate, denied=literal.negated, claimed=claim.modality)
        if truth is None:
            stronger = [
                each.standing
                for each in found.applications
                if each.is_pending
                and bears_out([each], predicate, denied=literal.negated, claimed=claim.modality)
            ]
            standing = at_least(1, stronger or [_open(Reason.NOT_COVERED)])._replace(reads=standing.reads)
    return Ruling(evaluation, standing, inquiry, goal)


def _worth_asking(literal: Literal, found: Finding, standing: Standing) -> Standing:
    """An exception that is all the policy says of a matter is asked about, not presumed away."""
    presumed = [
        each.before_presuming
        for each in found.applications
        if each.before_presuming.truth is None and each.head == atom_of(literal)
    ]
    if standing.reason is Reason.NOT_COVERED and presumed:
        return at_least(1, presumed)._replace(reads=standing.reads)
    return standing


def _of_instance(goal: Atom, inquiry: Inquiry, evaluation: Evaluation) -> Standing:
    if (truth := inquiry.truth(goal)) is not None:
        return Standing(truth)
    if inquiry.is_disputed(goal):
        return _open(Reason.CONFLICT)
    return at_least(1, [*_unknown_premises(goal, inquiry, evaluation)] or [_open(Reason.NOT_COVERED)])


def _unknown_premises(goal: Atom, inquiry: Inquiry, evaluation: Evaluation) -> Iterator[Standing]:
    """The facts that rules with variables would need in order to reach the goal."""
    wanted = [goal]
    for atom in wanted:
        rules = evaluation.policy.rules_for(atom.predicate)
        if not any(rule.body for rule in rules):
            yield Standing.open(Reason.MISSING_FACT, Literal(atom.predicate, False, atom.args))
        for rule in rules:
            head = atom_of(rule.head) if isinstance(rule.head, Literal) else None
            if head is None or head.negated != atom.negated or len(head.args) != len(atom.args):
                continue
            if (bindings := match(head, atom, {})) is not None:
                body = [
                    substitute(atom_of(each), bindings) for each in rule.body if isinstance(each, Literal)
                ]
                truths = {each: inquiry.truth(each) for each in body if "_" not in each.args}
                if False not in truths.values():
                    wanted += [each for each, truth in truths.items() if not truth and each not in wanted]


def _on_amount(comparison: Comparison, evaluation: Evaluation) -> Ruling:
    standing, bound = evaluation.judge(comparison), Bound.of(comparison)
    found = evaluation.finding(bound.name) if bound else None
    if not (bound and found and found.applications):
        goal = Atom(str(comparison))
        return Ruling(evaluation, standing, evaluation.arguer.inquiry(names([comparison]), goal=goal), goal)
    if found.winners and standing.truth is not None:
        return Ruling(
            evaluation,
            standing,
            evaluation.arguer.inquiry([bound.name]),
            found.winners[0].head,
            not standing.truth,
        )
    routes = [each for each in found.applications if each.value is None or bound.admits(each.value)]
    goal = next((each.head for each in routes if each.lowered and each.head), Atom(str(comparison)))
    if not found.winners and _is_closed(bound, routes, evaluation):
        rule = closing(f"{bound.name} #closing", ~Literal(bound.name), ~goal, routes)
        assert rule.lowered
        ranks = [logic.Priority(rule.key, each.key) for each in routes if each.lowered]
        inquiry = evaluation.arguer.inquiry([bound.name], also=[rule.lowered, *ranks])
        return Ruling(
            evaluation, (~rule.standing)._replace(reads=standing.reads), inquiry, goal, closing=rule
        )
    return Ruling(evaluation, standing, evaluation.arguer.inquiry([bound.name]), goal)


def _is_closed(bound: Bound, routes: Sequence[Application], evaluation: Evaluation) -> bool:
    """Whether every route to the amount claimed fails. That no fee applies does not defeat "it is free"."""
    predicate = evaluation.predicate(bound.name)
    if predicate.kind is not Kind.AMOUNT or predicate.closing is Closing.OPEN:
        return False
    free = isinstance(bound.value, Quantity) and bound.admits(Quantity(0, bound.value.unit))
    free = free and evaluation.finding(bound.name).has_no_route
    return bool(routes) and not free and all(each.standing.truth is False for each in routes)
