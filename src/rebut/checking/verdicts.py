"""The one function from a program and its claims to verdicts. It uses no model."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from rebut.checking.duties import omissions
from rebut.checking.faults.proving import proved_again
from rebut.checking.flips import smallest_flips
from rebut.checking.precedents import Precedents, changed
from rebut.checking.report import ClaimReport, Decision, Flip, Hallucination, Node, Reason, Report, Verdict
from rebut.checking.trees import tree, walk
from rebut.deciding.backing import Arguments, conclusion
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.ground import ground
from rebut.deciding.rulings import Ruling, rulings
from rebut.deciding.standing import once
from rebut.deciding.weigh import weigh
from rebut.documents.document import Quote
from rebut.errors import InputError
from rebut.policy import wording
from rebut.policy.case import ASSUMPTIONS, CRITERIA, SEMANTICS, CaseProgram, Claim
from rebut.policy.formulas import Literal, names
from rebut.policy.policy import Policy
from rebut.policy.records import Kind

_WORST_FIRST = (Verdict.DEFEATED, Verdict.UNDECIDED, Verdict.CONFIRMED)


def decide(program: CaseProgram, *, flips: bool = False) -> Decision:
    """The verdict on each claim and on the answer. With `flips`, each can say what would change it."""
    require_settings(assume=program.assume, criterion=program.criterion, semantics=program.semantics)
    decision = Precedents.of(program.policy).decision(program, _decide) if program.facts else _decide(program)
    if not flips:
        return decision
    claims = (changed(each, flips=partial(_flips, program, at)) for at, each in enumerate(decision.claims))
    return changed(decision, claims=tuple(claims))


def _flips(program: CaseProgram, place: int) -> tuple[Flip, ...]:
    if (claim := program.claims[place]).given:
        case, place = ground(program, claim), 0
    else:
        case = ground(program)
    return smallest_flips(case.claims[place], case)


def _decide(program: CaseProgram) -> Decision:
    shared = program.policy.duties or not all(claim.given for claim in program.claims)
    whole = Evaluation(ground(program)) if shared else None
    claims = tuple(_report(claim, ruling, program.policy) for claim, ruling in rulings(program, whole))
    omitted = tuple(omissions(whole, whole.program.claims)) if whole else ()
    if claims:
        worst = min(claims, key=_severity)
        verdict, reason, probability = worst.verdict, worst.reason, worst.defeat_probability
    else:
        verdict, probability = Verdict.UNDECIDED, 0.5
        reason = Reason.ABSTAINED if program.abstained else Reason.NO_CLAIMS
    if program.require_complete and omitted and (verdict is Verdict.CONFIRMED or not claims):
        verdict, reason = Verdict.UNDECIDED, Reason.INCOMPLETE
    unsupported = any(claim.reason is Reason.NOT_COVERED for claim in claims)
    return Decision(
        verdict=verdict,
        reason=reason,
        defeat_probability=probability,
        hallucination=(
            Hallucination.CONTRADICTED
            if probability > 0.5
            else Hallucination.UNSUPPORTED
            if unsupported
            else None
        ),
        claims=claims,
        omitted=omitted,
    )


def replay(report: Report) -> Report:
    """The report again, worked out from its `program` alone."""
    program = CaseProgram.parse(report.program, file="the report's program")
    decision = decide(program, flips=any(claim.flips for claim in report.claims))
    return replace(report, **vars(decision), fallacies=proved_again(report, program))


def require_settings(*, assume: str, criterion: str, semantics: str) -> None:
    settings = (
        ("assume", assume, ASSUMPTIONS),
        ("criterion", criterion, CRITERIA),
        ("semantics", semantics, SEMANTICS),
    )
    for name, given, choices in settings:
        if given not in choices:
            raise InputError(f"{name} cannot be {given!r}; choose one of {', '.join(choices)}")


def _severity(claim: ClaimReport) -> tuple[int, float, int]:
    reason = list(Reason).index(claim.reason) if claim.reason else 0
    return _WORST_FIRST.index(claim.verdict), -claim.defeat_probability, reason


def _report(claim: Claim, ruling: Ruling, written: Policy) -> ClaimReport:
    vocabulary, arguments = ruling.evaluation.policy.vocabulary, Arguments(claim, ruling)
    root = tree(claim, ruling, arguments, written)
    probability, influences = weigh(claim, ruling, arguments)
    presumed = ruling.standing.presumed if ruling.standing.truth is not None else ()
    supposed = [wording.sentence(each, vocabulary) for each in ruling.supposed]
    return ClaimReport(
        text=claim.text,
        span=claim.span,
        literal=str(claim.literal) if claim.literal else None,
        verdict=ruling.verdict,
        reason=ruling.reason,
        defeat_probability=probability,
        instead=_instead(claim, ruling, arguments),
        quotes=once([ruling.unread, claim.quotes if claim.unclear else (), _quotes(root), claim.quotes]),
        questions=_questions(ruling),
        assumed=once([supposed, *(wording.denials(each, vocabulary) for each in presumed)]),
        tree=root,
        arguments=influences,
    )


def _quotes(root: Node) -> list[Quote]:
    """The source's sentences in a tree, those of the steps that stand first."""
    steps = sorted((node for node in walk(root) if node.kind == "rule"), key=lambda node: not node.holds)
    return [quote for node in steps for quote in node.quotes]


def _questions(ruling: Ruling) -> tuple[str, ...]:
    """The question that is likeliest to settle the verdict by itself comes first."""
    shares: dict[Literal, float] = {}
    for gap, share in ruling.standing.gaps.items():
        if gap.reason in (Reason.MISSING_FACT, Reason.UNCLEAR) and gap.about.predicate:
            shares[gap.about] = shares.get(gap.about, 0.0) + share
    asked = sorted(shares, key=lambda about: -round(shares[about], 9))
    return once([wording.question(about, ruling.evaluation.policy.vocabulary)] for about in asked)


def _instead(claim: Claim, ruling: Ruling, arguments: Arguments) -> str | None:
    """What is warranted in the claim's place: another amount or outcome, or its opposite."""
    evaluation, about = ruling.evaluation, claim.literal
    if ruling.verdict is not Verdict.DEFEATED or about is None:
        return None
    vocabulary = evaluation.policy.vocabulary
    if not isinstance(about, Literal):
        values = ((name, evaluation.finding(name).value) for name in names([about]))
        known = [wording.stated(name, value, vocabulary) for name, value in values if value]
        return " ".join(known) or None
    assert ruling.inquiry and ruling.goal
    winner = ruling.inquiry.result(ruling.goal).counter_trees[0].argument
    # An argument that ends in an exclusion, or in a switch, names the rival in the rule behind it.
    behind = arguments.behind(winner)
    if behind and behind.rule.head.predicate != about.predicate:
        head = next((rule.head for rule in winner.rules if rule.label == behind.key), None)
        return str(head) if head and head.args else conclusion(behind, evaluation)
    return (
        _replacement(about, ruling) or _alternative(about, evaluation) or wording.sentence(~about, vocabulary)
    )


def _alternative(defeated: Literal, evaluation: Evaluation) -> str | None:
    """A warranted outcome that excludes this one, whichever argument defeated it: the other diagnosis."""
    policy = evaluation.policy
    pairs = [{each.stronger, each.weaker} for each in policy.priorities if not defeated.negated]
    for name in (
        name for pair in pairs if defeated.predicate in pair for name in pair - {defeated.predicate}
    ):
        if name in policy.vocabulary and evaluation.finding(name).standing.truth:
            return wording.sentence(Literal(name), policy.vocabulary)
    return None


def _replacement(defeated: Literal, ruling: Ruling) -> str | None:
    """The outcome of an exception that rules this one out and puts another in its place."""
    evaluation = ruling.evaluation
    reach = evaluation.policy.dependencies.get(defeated.predicate, ())
    switches = [name for name in reach if evaluation.predicate(name).kind is Kind.SWITCH]
    deciding = [
        each.rule for name in (defeated.predicate, *switches) for each in evaluation.finding(name).winners
    ]
    bodies = [(rule.body, rule.quotes) for rule in deciding if rule.body and rule.is_exception]
    for rule in evaluation.policy.rules if bodies else ():
        name, outcome = rule.head.predicate, evaluation.predicate(rule.head.predicate)
        if name == defeated.predicate or rule.denies or outcome.kind is not Kind.OUTCOME or outcome.draft:
            continue
        if (rule.body, rule.quotes) in bodies and evaluation.finding(name).standing.truth:
            return wording.sentence(rule.head, evaluation.policy.vocabulary)
    return None
