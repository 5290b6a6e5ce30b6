"""What code reads before any reader does: typed facts and claims, records, and tool calls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from rebut.checking.known import beside, known_claim, known_facts, require_instances
from rebut.documents.conversation import Conversation, Speaker
from rebut.documents.messages import ToolCall, read_reply
from rebut.errors import InputError
from rebut.policy.case import Claim, Fact
from rebut.policy.policy import Policy
from rebut.policy.records import Kind
from rebut.readers.calls import call_text, read_call
from rebut.readers.history import read_history
from rebut.readers.reader import Skipped
from rebut.readers.records import Miss, Record, RecordReader, given_records

MAX_ANSWER_CHARACTERS = 100_000


@dataclass(frozen=True)
class Answer:
    """What is to be checked: words and tool calls, or else claims in the policy's terms."""

    words: str = ""
    calls: Sequence[ToolCall] = ()
    claims: Sequence[str] = ()

    @staticmethod
    def of(answer: object, claim: str | Sequence[str] | None) -> Answer:
        if claim is not None:
            if answer is not None:
                raise InputError("give an answer or a claim, not both")
            found = Answer(claims=list(claim) if isinstance(claim, list | tuple) else [claim])  # type: ignore[list-item]
            if not all(isinstance(each, str) for each in found.claims):
                raise InputError("a claim is text in the policy's terms, such as 'refund' or 'fee = $30'")
        elif isinstance(answer, str):
            found = Answer(answer)
        elif isinstance(answer, Mapping | list) or hasattr(answer, "model_dump"):
            found = Answer(*read_reply(answer))
        elif answer is None:
            raise InputError("there is nothing to check: the answer must be text, or else give a claim")
        else:
            raise InputError(
                f"the answer must be text or an assistant's message, not {type(answer).__name__}"
            )
        if not (text := found.text).strip():
            raise InputError(
                f"the {'answer' if claim is None else 'claim'} is empty, so there is nothing to check"
            )
        if len(text) > MAX_ANSWER_CHARACTERS:
            raise InputError(
                f"the answer has {len(text):,} characters, over the limit of {MAX_ANSWER_CHARACTERS:,}"
            )
        return found

    @property
    def text(self) -> str:
        """The words, and then a line for each call or claim. Spans count its characters."""
        return "\n".join([*([self.words] if self.words else ()), *map(call_text, self.calls), *self.claims])


@dataclass
class Typed:
    """`case` is what is left for a reader of words."""

    case: Conversation
    known: tuple[Fact, ...] = ()
    recorded: tuple[Fact, ...] = ()
    claims: list[Claim] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unmatched: dict[str, Miss] = field(default_factory=dict)

    @staticmethod
    def read(
        policy: Policy,
        case: Conversation,
        answer: Answer,
        facts: Mapping[str, object] | None,
        records: object,
    ) -> Typed:
        found = Typed(case, () if facts is None else known_facts(policy, facts))
        is_chat = bool(answer.calls) or any(turn.speaker is not Speaker.USER for turn in case.turns)
        if records is not None or (policy.needs_grounding and is_chat):
            found._read_records(policy, records)
        start = len(answer.words) + bool(answer.words)
        for text in answer.claims:
            found.claims.append(known_claim(policy, text, start))
            start += len(text) + 1
        require_instances(policy, (*found.recorded, *found.known), found.known, found.claims)
        for call in answer.calls:
            read, lacking = read_call(policy, call, start)
            found.claims += [read] if isinstance(read, Claim) else []
            found.skipped += [read] if isinstance(read, Skipped) else []
            found.unmatched |= lacking
            start = read.span[1] + 1
        if found.case.turns or answer.words or "today" in policy.vocabulary:
            found.case = beside((*found.recorded, *found.known), found.case)
        return found

    def today(self, policy: Policy, said: Sequence[Fact] = ()) -> date | None:
        """The day of the check. Beside a record's timestamps it is this very moment."""
        dated = "today" in policy.vocabulary and policy.vocabulary["today"].kind is Kind.DATE
        if self.case.as_of or not dated or any(each.predicate == "today" for each in said):
            return self.case.as_of
        stamps = [each.value for each in self.recorded if isinstance(each.value, datetime)]
        return datetime.now(stamps[0].tzinfo).replace(microsecond=0) if stamps else date.today()

    def _read_records(self, policy: Policy, records: object) -> None:
        reader, self.case = read_history(policy, self.case)
        for record in () if records is None else given_records(records):
            if not reader.read(record):
                raise InputError(_no_match(record, reader))
        self.recorded, self.unmatched = reader.facts, reader.unmatched


def _no_match(record: Record, reader: RecordReader) -> str:
    notes = [str(each) for each in reader.unmatched.values() if each.within is record.value]
    if not notes:
        return "the policy has no `@path`, so it reads no records; give values by name, as facts"
    return next(
        (each for each in notes if "did you mean" in each), f"no path of the policy matches {record.source}"
    )
