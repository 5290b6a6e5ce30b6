"""Whether a live agent's reply may go out, and what to tell the agent if it may not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from rebut.checking.checker import Checker
from rebut.checking.correction import findings
from rebut.checking.report import Reason, Report
from rebut.documents.conversation import Case, Conversation, Speaker
from rebut.documents.messages import ToolCall, read_reply
from rebut.policy.policy import Policy
from rebut.policy.records import Closing
from rebut.readers.calls import CallError
from rebut.readers.llm.prompting import instructions, line, material

#: A reply that is undecided for one of these reasons decides nothing, such as a question or a greeting.
ROUTINE = (Reason.NO_CLAIMS, Reason.ABSTAINED)
_MARK = "[held]"


@dataclass(frozen=True)
class Inspection:
    """There is no report if the reply had nothing to check, or had a call that could not be read."""

    report: Report | None = None
    objection: str | None = None  #: the message for the agent, if the reply must be held


def inspect_reply(
    checker: Checker,
    case: Case,
    reply: object,
    *,
    allow: Sequence[str] = (),
    calls_only: bool = False,
    as_of: date | str | None = None,
) -> Inspection:
    """A confirmed or routine reply passes, and so does one that is undecided for a reason in `allow`."""
    words, calls = read_reply(reply)
    if not calls and (calls_only or not words.strip()):
        return Inspection()
    conversation = _without_objections(Conversation.of(case))
    try:
        report = checker.check(case=conversation, answer=calling(calls) if calls_only else reply, as_of=as_of)
    except CallError as error:
        return Inspection(None, _objection(material({"Unreadable call": [line(problem=str(error))]})))
    if report.passes(allow=[*allow, *ROUTINE]):
        return Inspection(report)
    waits = any(claim.reason is Reason.MISSING_FACT for claim in report.claims)
    lookups = material({"Not yet looked up": _lookups(checker.policy, conversation) if waits else ()})
    return Inspection(report, _objection(findings(report), lookups))


def calling(calls: Sequence[ToolCall]) -> dict[str, object]:
    """An assistant's message that makes these calls and says nothing."""
    return {"role": "assistant", "tool_calls": [{"function": each._asdict()} for each in calls]}


def _objection(*sections: str) -> str:
    return "\n\n".join([f"{_MARK} {instructions('held')}", *filter(None, sections)])


def _lookups(policy: Policy, case: Conversation) -> list[str]:
    """The tools that return a record that the policy reads, and that the agent has not called."""
    called = {turn.call.name for turn in case.turns if turn.call}
    return [
        line(record=term.meaning, tools=term.returned_by)
        for term in policy.predicates
        if term.returned_by and term.closing is not Closing.COMPLETE and called.isdisjoint(term.returned_by)
    ]


def _without_objections(case: Conversation) -> Conversation:
    """An agent keeps an objection as its call's result, but the call never ran, so that is no evidence."""
    kept = (turn for turn in case.turns if not (turn.speaker is Speaker.TOOL and turn.text.startswith(_MARK)))
    return replace(case, turns=tuple(kept))
