"""The claim that a tool call makes, through a policy's bindings. No model is involved."""

from __future__ import annotations

from rebut.documents.messages import ToolCall
from rebut.errors import InputError
from rebut.policy.case import Claim, Fact
from rebut.policy.paths import Match
from rebut.policy.policy import Policy
from rebut.policy.terms import pointer
from rebut.readers.reader import Skipped
from rebut.readers.records import Miss, Record, RecordReader, parsed


class CallError(InputError):
    """A call's arguments cannot be read. The model that wrote them can be asked to write them again."""


def call_text(call: ToolCall) -> str:
    """A call as one line of a report's `answer`."""
    return f"{call.name}({' '.join(call.arguments.splitlines())})"


def read_call(policy: Policy, call: ToolCall, start: int) -> tuple[Claim | Skipped, dict[str, Miss]]:
    """The claim, and the arguments that the call lacks. A tool that is not bound is not covered."""
    text = call_text(call)
    span = (start, start + len(text))
    tool = next((each for each in policy.tools if each.name == call.name), None)
    if tool is None:
        return Claim(text, span), {}
    if tool.claim is None:
        return Skipped(text, span), {}
    source = f"the call to {call.name}"
    if not isinstance(arguments := parsed(call.arguments.strip() or "{}"), dict):
        raise CallError(f"{source}: its arguments are not a JSON object: {call.arguments!r:.80}")
    reader, record, whole = RecordReader(policy), Record(arguments, source, call), Match(arguments, "")
    try:
        for link in tool.about:
            reader.point(pointer(link.name), link.path, whole, record)
        for link in tool.arguments:
            reader.bind(policy.vocabulary[link.name], link.path, whole, "", record)
    except InputError as error:
        raise CallError(str(error)) from None
    return Claim(
        text, span, tool.claim, given=tuple(Fact(each.predicate, each.value) for each in reader.stated)
    ), reader.unmatched
