"""Checking answers: a reader reads, and `decide` decides."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from rebut.checking.evidence import awaited, outranked, turns_on_words, unrecorded
from rebut.checking.faults.proving import overruled, proved_again
from rebut.checking.known import as_written
from rebut.checking.precedents import changed
from rebut.checking.report import Disagreement, Model, Reason, Report, Verdict
from rebut.checking.sources import Source, compiled, extended, gather, merged
from rebut.checking.typed import Answer, Typed
from rebut.checking.verdicts import decide, require_settings
from rebut.documents.conversation import Case, Conversation
from rebut.errors import InputError, ModelError
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Kind
from rebut.policy.values import read_date
from rebut.readers.plain import itemised, plain_policy
from rebut.readers.reader import Reader, Reading, Recaller, StepReader, Tokens

if TYPE_CHECKING:
    from rebut.fallacies.findings import Findings
    from rebut.models.chat.client import Chat

MAX_CASE_CHARACTERS = 1_000_000
_NOTHING_READ = Reading()
_log = logging.getLogger("rebut")


class Checker:
    """Checks many answers against one source, which is compiled once, on first use.

    `source` is text, a `Path`, a `Policy`, or a list of them. It may be left out only with an LLM,
    which then writes the rules from its own knowledge. Threads may share a Checker.

    `fallacies` looks for faults in the answer's reasoning, and with an LLM `rewrites` mends the formal ones.
    That takes further calls, so with an LLM the search is off unless it is asked for.

    `escalate` names an LLM that checks again whatever the first reader leaves unclear.
    """

    def __init__(
        self,
        source: Source | None = None,
        *,
        reader: Reader | None = None,
        llm: str | None = None,
        llm_url: str | None = None,
        samples: int = 1,
        escalate: str | None = None,
        assume: str = "exceptions",
        criterion: str = "specificity",
        semantics: str = "grounded",
        require_complete: bool = False,
        flips: bool = True,
        fallacies: bool | None = None,
        rewrites: bool = True,
    ) -> None:
        require_settings(assume=assume, criterion=criterion, semantics=semantics)
        if source is None and not llm and not isinstance(reader, Recaller):
            raise InputError("there is no source: give one, or name an LLM (--llm) to write the rules itself")
        if reader and llm:
            raise InputError("give a reader or an llm, not both")
        self._parts = None if source is None else gather(source)
        self._second: Checker | None = None
        if escalate:
            if llm:
                raise InputError("--escalate reads locally first, so it cannot go with --llm or REBUT_LLM")
            self._second = Checker(
                None if self._parts is None else [*self._parts[1], *self._parts[0]],
                llm=escalate,
                llm_url=llm_url,
                samples=samples,
                assume=assume,
                criterion=criterion,
                semantics=semantics,
                require_complete=require_complete,
                flips=flips,
                fallacies=fallacies,
                rewrites=rewrites,
            )
        elif not reader:
            reader = _llm_reader(llm or os.environ.get("REBUT_LLM"), llm_url, samples)
        self._reader = reader
        self._settings = CaseProgram(
            Policy(),
            assume=assume,
            criterion=criterion,
            semantics=semantics,
            require_complete=require_complete,
        )
        self._chat: Chat | None = getattr(self._reader, "chat", None)
        self._flips, self._rewrites = flips, rewrites
        self._fallacies = self._chat is None if fallacies is None else fallacies
        self._policy: Policy | None = None
        self._compiling = threading.Lock()

    @property
    def reader(self) -> Reader:
        """What reads words. A check that has none never asks for it."""
        return self._reader or _local_reader()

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
        answer: object = None,
        claim: str | Sequence[str] | None = None,
        facts: Mapping[str, object] | None = None,
        records: object = None,
        as_of: date | str | None = None,
    ) -> Report:
        """Check an `answer`, which is text or an assistant's message, or a `claim` in the policy's terms.

        `case` is text or chat messages. `facts` are typed values, and `records` are JSON that the policy's
        paths read; both outrank the case's words. `as_of` is today, with or without a time of day.
        """
        conversation = Conversation.of(case, as_of=None if as_of is None else _today(as_of))
        asked = Answer.of(answer, claim)
        if (size := sum(len(turn.text) for turn in conversation.turns)) > MAX_CASE_CHARACTERS:
            raise InputError(f"the case has {size:,} characters, over the limit of {MAX_CASE_CHARACTERS:,}")
        check = partial(self._check, self._policy_for(conversation), conversation, facts, records)
        report = check(asked)
        if self._second and _is_unclear(report):
            return self._second.check(
                case=conversation, answer=answer, claim=claim, facts=facts, records=records
            )
        if self._chat and self._rewrites and any(each.form for each in report.fallacies):
            from rebut.checking.faults.rewriting import with_rewrites

            try:
                return with_rewrites(report, self._chat, conversation, lambda words: check(Answer(words)))
            except ModelError as error:
                return _search_failed(report, error)
        return report

    def _check(
        self,
        policy: Policy,
        case: Conversation,
        facts: Mapping[str, object] | None,
        records: object,
        answer: Answer,
    ) -> Report:
        typed = Typed.read(policy, case, answer, facts, records)
        reading, follows = None, False
        if self._needs_reading(policy, typed, answer):
            follows = self._fallacies and bool(answer.words.strip()) and isinstance(self.reader, StepReader)
            reading = self._read(policy, typed.case, answer.words, follows)
        if (today := typed.today(policy, reading.facts if reading else ())) != typed.case.as_of:
            typed.case = replace(typed.case, as_of=today)
        program, found = self._program(policy, typed, reading or _NOTHING_READ)
        report = self._report(program, reading, answer.text, typed, found, facts is not None)
        if not follows:
            return report
        return self._with_findings(overruled(report, [each.predicate for each in typed.known]), program)

    def _needs_reading(self, policy: Policy, typed: Typed, answer: Answer) -> bool:
        """The words of a case are read for a tool call only if its verdict turns on them."""
        if answer.words.strip() or not (typed.case.turns and typed.case.evidence):
            return bool(answer.words.strip())
        return bool(answer.claims) or turns_on_words(self._program(policy, typed, _NOTHING_READ)[0])

    def _read(self, policy: Policy, case: Conversation, words: str, follows: bool) -> Reading:
        reader = self.reader
        shown = policy if getattr(reader, "reads_entities", False) else plain_policy(policy)
        read = reader.read_with_steps if follows and isinstance(reader, StepReader) else reader.read
        reading = read(shown, case, words)
        return replace(reading, facts=itemised(policy, reading.facts))

    def _program(
        self, policy: Policy, typed: Typed, reading: Reading
    ) -> tuple[CaseProgram, list[Disagreement]]:
        today = typed.today(policy, reading.facts)
        dated = today and "today" in policy.vocabulary and policy.vocabulary["today"].kind is Kind.DATE
        exact = (*([Fact("today", today)] if dated else ()), *typed.recorded, *typed.known)
        said, found = (
            outranked(policy, exact, reading.facts)
            if typed.recorded or typed.known
            else (list(reading.facts), [])
        )
        if any(claim.given for claim in typed.claims):
            said = unrecorded(policy, said)
        program = changed(
            self._settings,
            policy=extended(policy, reading.extra) if reading.extra else policy,
            facts=_last_words((*said, *exact), reorder=policy.needs_grounding),
            claims=(*reading.claims, *typed.claims),
            abstained=reading.abstained,
            aside=reading.aside,
        )
        return program, found

    def _with_findings(self, report: Report, program: CaseProgram) -> Report:
        """The verdict is already fixed, so no finding can change it."""
        if report.fallacies_error:
            _log.warning("the answer's reasoning could not be read: %s", report.fallacies_error)
        try:
            informal, named = self._screen(report.answer), {each.name for each in report.models}
        except ModelError as error:
            return _search_failed(replace(report, fallacies=proved_again(report, program)), error)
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
        answer: object = None,
        claim: str | Sequence[str] | None = None,
        facts: Mapping[str, object] | None = None,
        records: object = None,
        as_of: date | str | None = None,
    ) -> Report:
        """`check`, on a worker thread."""
        import asyncio

        return await asyncio.to_thread(
            self.check, case=case, answer=answer, claim=claim, facts=facts, records=records, as_of=as_of
        )

    def _policy_for(self, conversation: Conversation) -> Policy:
        if self._parts is None and isinstance(self.reader, Recaller):
            return self.reader.recall(conversation)
        return self.policy

    def _report(
        self,
        program: CaseProgram,
        read: Reading | None,
        answer: str,
        typed: Typed,
        disagreements: list[Disagreement],
        has_facts: bool,
    ) -> Report:
        origin, reading = program.policy.origin, read or _NOTHING_READ
        models = dict.fromkeys((*(origin.models if origin else ()), *reading.models))
        given = {
            str(Literal(each.predicate, False, each.arguments))
            if each.arguments
            else each.predicate: as_written(each.value)
            for each in typed.known
        }
        decision = decide(program, flips=self._flips)
        waits = typed.unmatched and any(each.reason is Reason.MISSING_FACT for each in decision.claims)
        return Report(
            **vars(decision),
            steps=reading.steps,
            fallacies_error=reading.steps_failure,
            step_facts={each.predicate: as_written(each.value) for each in reading.step_facts} or None,
            skipped=(*reading.skipped, *typed.skipped),
            unread=tuple(each.quote for each in program.policy.unread),
            answer=answer,
            facts=given if has_facts else None,
            disagreements=tuple(disagreements),
            unmatched=awaited(program, typed.unmatched) if waits else (),
            as_of=typed.case.as_of.isoformat() if typed.case.as_of else None,
            reader=self.reader.name if read else "typed",
            models=tuple(Model(*each) for each in models),
            tokens=reading.tokens,
            rules_from_model=bool(origin and origin.from_model),
            program=program.to_text,
        )


def check(
    source: Source | None = None,
    *,
    case: Case = "",
    answer: object = None,
    claim: str | Sequence[str] | None = None,
    facts: Mapping[str, object] | None = None,
    records: object = None,
    as_of: date | str | None = None,
    **options: Any,
) -> Report:
    """Check one answer, or one claim, against a source. `options` are those of `Checker`, such as `llm`."""
    checker = Checker(source, **options)
    return checker.check(case=case, answer=answer, claim=claim, facts=facts, records=records, as_of=as_of)


def compile(
    source: Source,
    *,
    reader: Reader | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
) -> Policy:
    """The rules of a source, to save, review and check against. Without `llm`, the local reader reads it."""
    return Checker(source, reader=reader, llm=llm, llm_url=llm_url).policy


def _is_unclear(report: Report) -> bool:
    """Whether a better reading of the words could settle it."""
    unclear = any(claim.reason is Reason.UNCLEAR for claim in report.claims)
    return unclear and report.verdict is Verdict.UNDECIDED and report.reader != "typed"


def _search_failed(report: Report, error: ModelError) -> Report:
    from rebut.models.chat.client import wasted

    _log.warning("the search for fallacies failed: %s", error)
    tokens = report.tokens and report.tokens + Tokens(**asdict(wasted(error)))
    return replace(report, fallacies_error=str(error), tokens=tokens)


def _llm_reader(llm: str | None, url: str | None, samples: int) -> Reader | None:
    if llm:
        from rebut.readers.llm.reader import LlmReader

        return LlmReader(llm, url=url, samples=samples)
    if url or samples != 1:
        raise InputError("a server's address and a number of samples need an LLM: name one with --llm")
    return None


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


def _last_words(facts: tuple[Fact, ...], *, reorder: bool) -> tuple[Fact, ...]:
    """With entities two names can be one fact, so each must also stand where it was last said."""
    last = {(each.predicate, each.arguments): each for each in facts}
    if len(last) == len(facts):
        return facts
    return (
        tuple(each for each in facts if last[each.predicate, each.arguments] is each)
        if reorder
        else tuple(last.values())
    )
