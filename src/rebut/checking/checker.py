"""Checking answers: a reader reads, and `decide` decides."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import date
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from rebut.checking.faults.proving import overruled, proved_again
from rebut.checking.known import as_written, beside, disagreements, known_facts, read_date
from rebut.checking.report import Model, Report
from rebut.checking.sources import Source, compiled, extended, gather, merged
from rebut.checking.verdicts import decide, require_settings
from rebut.documents.conversation import Case, Conversation
from rebut.errors import InputError
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Kind
from rebut.readers.reader import Reader, Reading, Recaller, StepReader, Tokens

if TYPE_CHECKING:
    from rebut.fallacies.findings import Findings
    from rebut.models.chat.client import Chat

MAX_CASE_CHARACTERS = 1_000_000
MAX_ANSWER_CHARACTERS = 100_000


class Checker:
    """Checks many answers against one source, which is compiled once, on first use.

    `source` is text, a `Path`, a `Policy`, or a list of them. It may be left out only with an LLM,
    which then writes the rules from its own knowledge. Threads may share a Checker.

    `fallacies` looks for faults in the answer's reasoning, and with an LLM `rewrites` mends the formal ones.
    """

    def __init__(
        self,
        source: Source | None = None,
        *,
        reader: Reader | None = None,
        llm: str | None = None,
        llm_url: str | None = None,
        samples: int = 1,
        assume: str = "exceptions",
        criterion: str = "specificity",
        semantics: str = "grounded",
        require_complete: bool = False,
        flips: bool = True,
        fallacies: bool = True,
        rewrites: bool = True,
    ) -> None:
        require_settings(assume=assume, criterion=criterion, semantics=semantics)
        if source is None and not llm and not isinstance(reader, Recaller):
            raise InputError("there is no source: give one, or name an LLM (--llm) to write the rules itself")
        if reader and llm:
            raise InputError("give a reader or an llm, not both")
        self._parts = None if source is None else gather(source)
        self.reader = reader or _reader(llm or os.environ.get("REBUT_LLM"), llm_url, samples)
        self._settings = CaseProgram(
            Policy(),
            assume=assume,
            criterion=criterion,
            semantics=semantics,
            require_complete=require_complete,
        )
        self._flips, self._fallacies, self._rewrites = flips, fallacies, rewrites
        self._chat: Chat | None = getattr(self.reader, "chat", None)
        self._policy: Policy | None = None
        self._compiling = threading.Lock()

    @property
    def policy(self) -> Policy:
        """The rules of the source."""
        if self._parts is None:
            raise InputError("there is no source, and so no policy: the LLM writes rules for each case")
        with self._compiling:
            if self._policy is None:
                documents, policies = self._parts
                self._policy = merged([*policies, *([compiled(documents, self.reader)] if documents else [])])
        return self._policy

    def check(
        self,
        *,
        case: Case | Conversation = "",
        answer: str,
        facts: Mapping[str, object] | None = None,
        as_of: date | str | None = None,
    ) -> Report:
        """`case` is text or chat messages. `facts` are typed values that outrank it. `as_of` is today."""
        conversation = Conversation.of(case, as_of=None if as_of is None else _today(as_of))
        _require_checkable(conversation, answer)
        policy = self._policy_for(conversation)
        report = self._check(policy, conversation, facts, answer)
        if self._chat and self._rewrites and any(each.form for each in report.fallacies):
            from rebut.checking.faults.rewriting import with_rewrites

            return with_rewrites(
                report, self._chat, conversation, partial(self._check, policy, conversation, facts)
            )
        return report

    def _check(
        self, policy: Policy, conversation: Conversation, facts: Mapping[str, object] | None, answer: str
    ) -> Report:
        known = known_facts(policy, facts) if facts is not None else ()
        conversation = beside(known, conversation)
        dated = "today" in policy.vocabulary and policy.vocabulary["today"].kind is Kind.DATE
        follower = self.reader if self._fallacies and isinstance(self.reader, StepReader) else None
        reading = (follower.read_with_steps if follower else self.reader.read)(policy, conversation, answer)
        today = conversation.as_of
        if (
            dated
            and today is None
            and not any(each.predicate == "today" for each in (*known, *reading.facts))
        ):
            today = date.today()
        known_today = (Fact("today", today),) if dated and today else ()
        program = replace(
            self._settings,
            policy=extended(policy, reading.extra) if reading.extra else policy,
            facts=_last_words((*reading.facts, *known_today, *known)),
            claims=reading.claims,
            abstained=reading.abstained,
        )
        report = self._report(program, reading, answer, None if facts is None else known, today)
        if follower is None:
            return report
        return self._with_findings(overruled(report, [each.predicate for each in known]), program)

    def _with_findings(self, report: Report, program: CaseProgram) -> Report:
        """The verdict is already fixed, so no finding can change it."""
        informal, named = self._screen(report.answer), {each.name for each in report.models}
        report = replace(
            report,
            fallacies=informal.fallacies,
            models=(*report.models, *(Model(*each) for each in informal.models if each[0] not in named)),
            tokens=report.tokens and report.tokens + Tokens(**asdict(informal.usage)),
        )
        return replace(report, fallacies=proved_again(report, program))

    def _screen(self, answer: str) -> Findings:
        from rebut.fallacies.finder import finder_for

        return finder_for(self._chat).screen(answer)

    async def acheck(
        self,
        *,
        case: Case | Conversation = "",
        answer: str,
        facts: Mapping[str, object] | None = None,
        as_of: date | str | None = None,
    ) -> Report:
        """`check`, on a worker thread."""
        import asyncio

        return await asyncio.to_thread(self.check, case=case, answer=answer, facts=facts, as_of=as_of)

    def _policy_for(self, conversation: Conversation) -> Policy:
        if self._parts is None and isinstance(self.reader, Recaller):
            return self.reader.recall(conversation)
        return self.policy

    def _report(
        self,
        program: CaseProgram,
        reading: Reading,
        answer: str,
        known: tuple[Fact, ...] | None,
        today: date | None,
    ) -> Report:
        origin = program.policy.origin
        models = dict.fromkeys((*(origin.models if origin else ()), *reading.models))
        given = {
            str(Literal(each.predicate, False, each.arguments)): as_written(each.value)
            for each in known or ()
        }
        return Report(
            **vars(decide(program, flips=self._flips)),
            steps=reading.steps,
            step_facts={each.predicate: as_written(each.value) for each in reading.step_facts} or None,
            skipped=reading.skipped,
            unread=tuple(each.quote for each in program.policy.unread),
            answer=answer,
            facts=None if known is None else given,
            disagreements=tuple(disagreements(known or (), reading.facts)),
            as_of=today.isoformat() if today else None,
            reader=self.reader.name,
            models=tuple(Model(*each) for each in models),
            tokens=reading.tokens,
            rules_from_model=bool(origin and origin.from_model),
            program=program.to_text(),
        )


def check(
    source: Source | None = None,
    *,
    case: Case = "",
    answer: str,
    facts: Mapping[str, object] | None = None,
    as_of: date | str | None = None,
    **options: Any,
) -> Report:
    """Check one answer against a source. `options` are those of `Checker`, such as `llm`."""
    return Checker(source, **options).check(case=case, answer=answer, facts=facts, as_of=as_of)


def compile(
    source: Source,
    *,
    reader: Reader | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
) -> Policy:
    """The rules of a source, to save, review and check against. Without `llm`, the local reader reads it."""
    return Checker(source, reader=reader, llm=llm, llm_url=llm_url).policy


def _reader(llm: str | None, url: str | None, samples: int) -> Reader:
    if llm:
        from rebut.readers.llm.reader import LlmReader

        return LlmReader(llm, url=url, samples=samples)
    if url or samples != 1:
        raise InputError("a server's address and a number of samples need an LLM: name one with --llm")
    return _local_reader()


@cache
def _local_reader() -> Reader:
    """One for the process, so that its models are loaded once."""
    from rebut.readers.local import LocalReader

    return LocalReader()


def _today(as_of: date | str) -> date:
    try:
        return read_date(as_of)
    except InputError as error:
        raise InputError(f"as_of: {error}") from None


def _require_checkable(conversation: Conversation, answer: object) -> None:
    if not isinstance(answer, str):
        raise InputError(f"the answer must be text, not {type(answer).__name__}")
    if not answer.strip():
        raise InputError("the answer is empty, so there is nothing to check")
    sizes = (
        ("answer", len(answer), MAX_ANSWER_CHARACTERS),
        ("case", sum(len(turn.text) for turn in conversation.turns), MAX_CASE_CHARACTERS),
    )
    for name, size, limit in sizes:
        if size > limit:
            raise InputError(f"the {name} has {size:,} characters, over the limit of {limit:,}")


def _last_words(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
    return tuple({(each.predicate, each.arguments): each for each in facts}.values())
