"""An LLM answers, the answer is checked, and the LLM corrects itself."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from datetime import date
from typing import Any

from rebut.checking.checker import MAX_CASE_CHARACTERS, Checker
from rebut.checking.correction import correction
from rebut.checking.known import as_written, known_facts
from rebut.checking.report import Attempt, Decision, Reason, Report
from rebut.checking.sources import Source, gather
from rebut.documents.conversation import Case, Conversation
from rebut.documents.document import Document
from rebut.errors import InputError
from rebut.models.chat.client import Message
from rebut.policy.case import Fact
from rebut.policy.formulas import split
from rebut.policy.policy import Policy
from rebut.policy.records import Predicate
from rebut.policy.terms import terms
from rebut.policy.values import read_date
from rebut.readers.llm.prompting import instructions, line, material
from rebut.readers.llm.reader import LlmReader
from rebut.readers.llm.relevance import most_relevant
from rebut.readers.reader import Reader

MAX_ATTEMPTS = 10
_SOURCE_BUDGET = 60_000  # characters shown to the LLM that answers; the check uses the whole policy
_PARAGRAPH = re.compile(r"\S.{0,4000}?(?=\n\s*\n|\Z)|\S.{0,4000}(?=\s)|\S{1,4000}", re.S)


def ask(
    source: Source | None = None,
    *,
    case: Case,
    llm: str,
    llm_url: str | None = None,
    attempts: int = 3,
    local: bool = False,
    samples: int = 1,
    facts: Mapping[str, object] | None = None,
    as_of: date | str | None = None,
    **options: Any,
) -> Report:
    """The report on the LLM's last answer, with all of them in `attempts`.

    An answer that is defeated, unsupported, incomplete or badly argued goes back to the LLM, until `attempts`
    answers have been checked. If a fact is missing, `question` is what to ask. With `local`, the LLM only
    answers, and the local reader reads. `options` are those of `Checker`.
    """
    if not 1 <= attempts <= MAX_ATTEMPTS:
        raise InputError(f"attempts must be from 1 to {MAX_ATTEMPTS}, not {attempts}")
    if local and samples != 1:
        raise InputError("samples are readings by the LLM, so they cannot go with the local reader")
    conversation = _conversation(case, as_of)
    documents, policies = ([], []) if source is None else gather(source)
    model = LlmReader(llm, url=llm_url, samples=samples)
    rules: Source = model.recall(conversation) if source is None else [*policies, *documents]
    if options.get("fallacies") is None:
        options["fallacies"] = True  # a correction also mends the reasoning
    options["rewrites"] = False  # the whole answer is written again
    checker = Checker(rules, reader=_local_reader() if local else model, **options)
    known = known_facts(checker.policy, facts) if facts is not None else ()
    meanings = terms(checker.policy)
    shown = {
        "Source": most_relevant(list(_passages(documents, policies)), conversation.text, _SOURCE_BUDGET),
        "Known facts": [_fact_line(fact, meanings) for fact in known],
        "Today": [line(date=str(conversation.as_of))] if conversation.as_of else [],
        "Case": [line(speaker=turn.speaker, text=turn.text) for turn in conversation.turns],
    }
    messages = [Message("system", instructions("answer")), Message("user", material(shown))]
    made: list[Attempt] = []
    while True:
        answer = model.chat.say(messages).value
        report = checker.check(case=conversation, answer=answer, facts=facts)
        decision = {field.name: getattr(report, field.name) for field in fields(Decision)}
        made.append(
            Attempt(**decision, answer=answer, correction=correction(report), fallacies=report.fallacies)
        )
        if made[-1].correction is None or len(made) == attempts:
            return replace(report, attempts=tuple(made), question=_question(report), tokens=model.spent)
        messages += [Message("assistant", answer), Message("user", made[-1].correction)]


def _fact_line(fact: Fact, meanings: Mapping[str, Predicate]) -> str:
    name, instance = (fact.predicate, "") if fact.predicate in meanings else split(fact.predicate)
    return line(fact=meanings[name].meaning, of=instance, value=as_written(fact.value))


def _conversation(case: Case, as_of: date | str | None) -> Conversation:
    conversation = Conversation.of(case, as_of=None if as_of is None else read_date(as_of))
    if not conversation.evidence:
        raise InputError("the case is empty, so there is nothing to answer")
    if (size := sum(len(turn.text) for turn in conversation.turns)) > MAX_CASE_CHARACTERS:
        raise InputError(f"the case has {size:,} characters, over the limit of {MAX_CASE_CHARACTERS:,}")
    return conversation


def _local_reader() -> Reader:
    from rebut.readers.local import LocalReader

    return LocalReader()


def _passages(documents: Sequence[Document], policies: Sequence[Policy]) -> Iterator[str]:
    """The source as prompt lines. A policy file gives its quotes, or its rules where it has none."""
    for number, document in enumerate(documents, 1):
        place = number if len(documents) > 1 else None
        yield from (
            line(passage=place, text=text) for text in _PARAGRAPH.findall(document.shown.text.strip())
        )
    for policy in policies:
        for quote in sorted(policy.quotes, key=lambda quote: (quote.source, quote.span, quote.text)):
            yield line(under=quote.heading, text=quote.text)
        for rule in (rule for rule in policy.rules if not rule.quotes):
            meanings = {name: policy.vocabulary[name].meaning for name in (rule.head.predicate, *rule.reads)}
            yield line(conclude=str(rule.head), given=[str(each) for each in rule.body], meanings=meanings)


def _question(report: Report) -> str | None:
    """The policy's question for a missing fact, or the LLM's own if it asked and claimed nothing."""
    if report.reason is Reason.MISSING_FACT:
        return next((question for claim in report.claims for question in claim.questions), None)
    asked = (each.text for each in report.skipped if each.text.endswith("?"))
    return None if report.claims else next(asked, None)
