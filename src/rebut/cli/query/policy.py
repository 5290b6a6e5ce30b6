"""Ask a policy file."""

from __future__ import annotations

from rebut.checking.known import known_facts
from rebut.checking.report import plain
from rebut.checking.verdicts import decide
from rebut.cli.query.replies import Question, Reply, absent
from rebut.errors import InputError, ProgramError
from rebut.logic.syntax import is_variable
from rebut.policy.case import CaseProgram, Claim
from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import Comparison, Literal, names, split
from rebut.policy.policy import Policy
from rebut.policy.validation import condition_problem
from rebut.rendering.boxes import claim_boxes

_ANSWERS = {"confirmed": "yes", "defeated": "no", "undecided": "undecided"}


def ask_policy(policy: Policy, question: Question) -> Reply:
    """The literal is a claim, decided as `check` would: with closing rules, exceptions and arithmetic."""

    try:
        goal = parse_condition(question.literal.strip().removesuffix("."))
    except ProgramError as error:
        raise ProgramError(error.problem, None, error.column, "the query") from None
    if not isinstance(goal, Comparison) and (
        not isinstance(goal, Literal) or any(map(is_variable, goal.arguments))
    ):
        raise InputError(
            "ask a policy file a ground literal or a comparison, such as `refund` or `fee = 5 GBP`"
        )
    for name in (split(each)[0] if policy.needs_grounding else each for each in names([goal])):
        if name not in policy.vocabulary:
            return Reply(
                "unknown", [f"{goal}: unknown", absent(name, 0, [(p, 0) for p in policy.vocabulary])]
            )
        if (kind := policy.vocabulary[name].kind).is_yes_no != isinstance(
            goal, Literal
        ) and not policy.needs_grounding:
            advice = "ask it alone" if kind.is_yes_no else f"compare it with a value: `{name} = …`"
            raise InputError(f"the query: `{name}` is declared as `{kind}`, so {advice}")
    if policy.needs_grounding and (problem := condition_problem(goal, policy)):
        raise InputError(f"the query: {problem}")
    facts = known_facts(policy, _record(question.facts))
    claims = (Claim(str(goal), (0, 0), goal),)
    program = CaseProgram(policy, facts, claims, criterion=question.criterion, semantics=question.semantics)
    (claim,) = decide(program).claims
    answer = _ANSWERS[claim.verdict]
    lines = [f"{goal}: {answer}" + (f" ({claim.reason})" if claim.reason else "")]
    for title, notes in (("instead", [claim.instead]), ("ask", claim.questions), ("assumed", claim.assumed)):
        lines += [f"{title}: {note}" for note in notes if note]
    record = {"literal": str(goal), "bindings": {}, "answer": answer, "claim": plain(claim)}
    return Reply(answer, lines, claim_boxes(claim.tree) if claim.tree else (), [record])


def _record(facts: list[str]) -> dict[str, object]:
    """From `member`, `~member`, `price=20 GBP`, or for several items `parcel=2 kg; 5 kg`."""
    record: dict[str, object] = {}
    for fact in facts:
        written, equals, value = (part.strip() for part in fact.partition("="))
        name = written if equals else written.removeprefix("~")
        if name in record:
            raise InputError(f"--fact gives `{name}` twice; write several items as '{name}=one; another'")
        record[name] = (value.split(";") if ";" in value else value) if equals else name == written
    return record
