"""Verdicts that were reached elsewhere: a batch's output, an audit log or a saved report."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from rebut.authoring.cases import SavedCase, as_claim, result_of
from rebut.authoring.editing.statements import pruned, without
from rebut.authoring.fitting import fitted, misfits
from rebut.batch.columns import Columns
from rebut.checking.report import ClaimReport, Node, Report, Verdict
from rebut.checking.verdicts import decide
from rebut.documents.json_text import parse_json
from rebut.documents.passage import Passage
from rebut.errors import InputError
from rebut.policy.case import CaseProgram
from rebut.policy.policy import Policy
from rebut.rendering.reasons import REASONS

_FOR_ONE_CHECK = re.compile(r"claim(_\d+)?")
_SETTINGS = ("assume", "criterion", "semantics", "require_complete")


def read_row(row: Mapping[str, Any], place: str) -> dict[str, Any]:
    """What the page needs to show a row and to check it again."""
    report = Report.from_dict(row.get("report"), place=place)
    program, columns = _program(report), Columns()
    case, answer, records = (
        next((row[name] for name in columns.find(field, row)), None)
        for field in ("case", "answer", "records")
    )
    given = {name: getattr(program, name) for name in _SETTINGS} | {
        "facts": report.facts,
        "as_of": report.as_of,
    }
    given["records"] = parse_json(records, place) if records and isinstance(records, str) else records or None
    message = answer if isinstance(answer, dict) else None
    return {
        "name": str(row.get("id", place)),
        "case": _as_text(case),
        "answer": report.answer,
        "given": given,
        "message": message,
        "replays": case is None or (report.reader == "typed" and not message),
        "group": _deciding(report, program.policy),
    }


def policy_in(report: Report) -> Policy:
    """The policy that a report was decided on, less what a reader added for that one check."""
    policy = _program(report).policy
    added = {rule for rule in policy.rules if _FOR_ONE_CHECK.fullmatch(rule.head.predicate)}
    return replace(pruned(without(policy, added), policy) if policy.quotations else policy, layout=())


def replayed(report: Report, policy: Policy) -> Report:
    """The facts and claims that were read then, under these rules."""
    program = _program(report)
    if problem := next(misfits(replace(program, facts=()), policy), None):
        raise InputError(
            f"this record does not hold the case's words, and its claim no longer fits: {problem}"
        )
    program = fitted(program, policy)
    return replace(report, **vars(decide(program, flips=True)), program=program.to_text(), fallacies=())


def as_test(name: str, report: Report, expected: Verdict, policy: Policy) -> SavedCase | None:
    """None if the case has no typed form: its claims are outside the rules, or it is open which was wrong."""
    program = fitted(_program(report), policy)
    results = tuple(map(result_of, report.claims))
    if report.verdict is not expected:
        if len(results) > 1 and expected is not Verdict.CONFIRMED:
            return None
        results = (str(expected),) * len(results)
    claims = [
        as_claim(c.literal, c.modality) for c in program.claims if c.literal and not (c.provided or c.given)
    ]
    if not claims or len(claims) != len(results) or len({each.modality for each in claims}) > 1:
        return None
    return SavedCase(name, replace(program, claims=tuple(claims)), results)


def _as_text(case: object) -> str:
    """Chat messages are JSON, one to a line."""
    if isinstance(case, list) and case:
        return "[" + ",\n".join(json.dumps(each, ensure_ascii=False) for each in case) + "]"
    return case if isinstance(case, str) else json.dumps(case, ensure_ascii=False) if case else ""


def _program(report: Report) -> CaseProgram:
    return CaseProgram.parse(report.program, file="the report's program")


def _deciding(report: Report, policy: Policy) -> Mapping[str, str]:
    """The verdict, and the sentence or rule that it turns on."""
    alike = [each for each in report.claims if (each.verdict, each.reason) == (report.verdict, report.reason)]
    claim = max(alike, key=lambda each: each.defeat_probability, default=None)
    rule = next(_grounds(claim), "") if claim else ""
    shown = (each.text for each in policy.quotations if each.quote.text == rule)
    rule = next(shown, None) or Passage.of(rule, [(0, len(rule))]).text
    return {
        "verdict": report.verdict,
        "reason": REASONS[report.reason] if report.reason else "",
        "rule": rule,
    }


def _grounds(claim: ClaimReport) -> Iterator[str]:
    yield from (each.text for each in claim.quotes)
    steps: list[Node] = list(claim.tree.children) if claim.tree else []
    for step in steps:
        if step.kind == "rule":
            yield step.quotes[0].text if step.quotes else step.sentence or step.text
        steps += step.children
