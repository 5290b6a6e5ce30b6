"""The part of a policy that bears on one answer, so that a check's cost does not grow with the source."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rebut.documents.document import Quote
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate
from rebut.readers.llm.prompting import entry, values_of
from rebut.readers.llm.relevance import scores

_DECIDED = (Kind.OUTCOME, Kind.AMOUNT)
_BREAK = re.compile(r"(?<=[.!?;:。])\s+|\n")
#: The shares of the budget. What one part leaves unused goes to the next.
_CONDITIONS, _OUTCOMES = 0.15, 0.55


@dataclass(frozen=True)
class Excerpt:
    """Lines for a prompt, each part in the policy's order."""

    outcomes: list[str]
    duties: list[str]
    conditions: list[str]
    source: list[str]


def sentences_of(policy: Policy) -> list[Quote]:
    """The source's sentences in order. A prompt numbers them from 1."""
    quotes = policy.quotes
    order = {name: place for place, name in enumerate(dict.fromkeys(quote.source for quote in quotes))}
    return sorted(quotes, key=lambda quote: (order[quote.source], quote.span))


def excerpt(policy: Policy, case: str, answer: str, budget: int) -> Excerpt:
    """About `budget` characters of terms and sentences; all of them if they fit."""
    topics = [f"{case} {answer}", case, *filter(str.strip, _BREAK.split(answer))]
    decided = [term for term in policy.vocabulary.values() if term.kind in _DECIDED]
    others = [term for term in policy.vocabulary.values() if term.kind not in (*_DECIDED, Kind.SWITCH)]
    sentences = sentences_of(policy)

    texts = {each.label: each.text for each in policy.quotations}
    plain = {each.quote: each.text for each in policy.quotations}
    under = {each.quote: texts.get(each.under) for each in policy.quotations}
    of_sentences = _bearing([f"{q.heading or ''} {under.get(q) or ''} {q.text}" for q in sentences], topics)
    cited = dict(zip(sentences, of_sentences, strict=True))
    of_decided = [
        own + max((cited[q] for rule in policy.rules_for(term.name) for q in rule.quotes), default=own) / 2
        for term, own in zip(
            decided, _bearing([_words(each, policy) for each in decided], topics), strict=True
        )
    ]
    # An answer's reasons and conditions are mostly those of the outcomes that it speaks of.
    needed: dict[str, float] = {}
    for term, score in zip(decided, of_decided, strict=True):
        for each in policy.inputs_for(term.name):
            needed[each.name] = max(score, needed.get(each.name, 0))
    of_others = [
        own + needed.get(term.name, 0)
        for term, own in zip(others, _bearing([_words(each, policy) for each in others], topics), strict=True)
    ]

    outcomes, conditions = [*map(_entry, decided)], [*map(_entry, others)]
    source = [
        entry(number, plain.get(each) or " ".join(each.text.split()), under=under.get(each))
        for number, each in enumerate(sentences, 1)
    ]
    spare = max(budget - _size(outcomes) - _size(source), round(budget * _CONDITIONS))
    conditions = _best(conditions, of_others, spare)
    spare = max(budget - _size(conditions) - _size(source), round(budget * _OUTCOMES))
    duties = {line for term, line in zip(decided, outcomes, strict=True) if term.name in policy.duties}
    outcomes = _best(outcomes, of_decided, spare)
    return Excerpt(
        [line for line in outcomes if line not in duties],
        [line for line in outcomes if line in duties],
        conditions,
        _best(source, of_sentences, budget - _size(conditions) - _size(outcomes)),
    )


def _bearing(texts: Sequence[str], topics: Sequence[str]) -> list[float]:
    """The first topic is the whole check. The rest are its parts, so that a short claim finds its term."""
    whole, *parts = scores(texts, topics)
    top, best = max(whole, default=0) or 1, [max(each, default=0) for each in parts]
    # A part that matches nothing well, such as a greeting, counts for less.
    scales = [(each * top) ** 0.5 or 1 for each in best]
    return [
        whole[at] / top / 2 + max(part[at] / scale for part, scale in zip(parts, scales, strict=True))
        for at in range(len(texts))
    ]


def _words(term: Predicate, policy: Policy) -> str:
    """A duty is also found by what triggers it, since an answer that omits it has none of its words."""
    triggers = policy.inputs_for(term.name) if term.name in policy.duties else ()
    wordings = (term.meaning, *term.also, *(each.wording for each in term.options))
    return " ".join([*wordings, *(each.meaning for each in triggers)])


def _entry(term: Predicate) -> str:
    kind = term.kind if term.kind in (Kind.DATE, Kind.TEXT, Kind.ENTITY) else None
    return entry(term.name, term.meaning, kind=kind, unit=term.unit, of=term.of, values=values_of(term))


def _best(lines: Sequence[str], worth: Sequence[float], budget: int) -> list[str]:
    """The best line is kept even if it is over the budget alone."""
    kept: list[int] = []
    for at in sorted(range(len(lines)), key=lambda at: -round(worth[at], 9)):
        if len(lines[at]) <= budget or not kept:
            budget -= len(lines[at])
            kept.append(at)
    return [lines[at] for at in sorted(kept)]


def _size(lines: Sequence[str]) -> int:
    return sum(map(len, lines))
