"""What has changed in a policy's sources since it was compiled."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from rebut.authoring.sentences import Sentence, overlap, places, sentences_of
from rebut.documents.document import Document, Quote
from rebut.policy.policy import Policy
from rebut.policy.records import NO_SPAN, Source


def source_names(policy: Policy) -> list[str]:
    quoted = (each.source for each in policy.quotes if each.source)
    return list(dict.fromkeys([*(each.name for each in policy.sources), *quoted]))


class Changes:
    """`known` has the keys of the sentences that were read before. If it is empty, the quotes must tell."""

    def __init__(self, policy: Policy, documents: Sequence[Document], known: Collection[str]) -> None:
        self.documents = _matched(source_names(policy), documents)
        self.sentences = sentences_of(documents)
        self._policy, self._given = policy, documents
        self._alike: defaultdict[tuple[str, ...], list[Quote]] = defaultdict(list)  # by their words
        for quote in policy.quotes:
            self._alike[tuple(quote.text.split())].append(quote)
        self._placed: dict[Quote, Quote | None] = {}
        self._has_keys, self._whole = bool(known), {each.quote for each in self.sentences}
        hashes = {each.sha256 for each in policy.sources}
        same = {each.name for each in documents if each.sha256 in hashes}
        self.new = [
            each for each in self.sentences if each.key not in known and each.quote.source not in same
        ]
        for quote in sorted(policy.quotes, key=lambda each: each.span):
            self.now(quote)
        if not known:
            quoted = list(filter(None, map(self.now, policy.quotes)))
            self.new = [each for each in self.new if not _is_covered(each, quoted)]
            self.new = [each for each in self.new if policy.quotations or not each.is_title]

    def now(self, quote: Quote) -> Quote | None:
        """Where a quote stands today; None if its sentence has changed or gone."""
        if (document := self.documents.get(quote.source)) is None:
            return quote
        if quote not in self._placed:
            self._placed[quote] = self._place(quote, document)
        return self._placed[quote]

    def _place(self, quote: Quote, document: Document) -> Quote | None:
        """Of several sentences with the same words, the first goes to the first place that has them."""
        found = [each for each in places(quote, document) if self._can_hold(each, quote)]
        alike = self._alike[tuple(quote.text.split())]
        twins = [
            e for e in alike if (e.source, e.heading) == (quote.source, quote.heading) and _apart(e, quote)
        ]
        if twins:
            taken = {self._placed.get(each) for each in twins}
            found = sorted({*found} - taken, key=lambda each: (each.heading != quote.heading, each.span))
        return min(found, key=lambda each: each not in self._whole, default=None)

    def _can_hold(self, place: Quote, quote: Quote) -> bool:
        """Whether words that are like the quote's are shown, and in a sentence that has not changed."""
        around = [each for each in self.sentences if overlap(each.quote, place)]
        if place not in self._whole and any(self._is_anothers(each, quote) for each in around):
            return False
        if not around or not self._has_keys:
            return bool(around)
        return quote.heading in (None, place.heading) and not any(each in self.new for each in around)

    def _is_anothers(self, sentence: Sentence, quote: Quote) -> bool:
        """Whether the policy quotes this whole sentence from a place that the quote was no part of."""
        whole = self._alike[tuple(sentence.quote.text.split())]
        return bool(whole) and all(_apart(each, quote) for each in whole)

    def sources(self) -> tuple[Source, ...]:
        """A source that was not given stays as it is."""
        absent = (each for each in self._policy.sources if each.name not in self.documents)
        return (*(Source(each.name, each.sha256) for each in self._given), *absent)

    def moved(self) -> Policy:
        """The policy with each quote at its new place. One that has none keeps its old words."""
        policy = self._policy

        def one(quote: Quote) -> Quote:
            return self.now(quote) or replace(quote, source=self.documents[quote.source].name)

        def several(quotes: tuple[Quote, ...]) -> tuple[Quote, ...]:
            return tuple(map(one, quotes))

        rules = {rule: replace(rule, quotes=several(rule.quotes)) for rule in policy.rules}
        tables = (
            replace(each, quotes=several(each.quotes), rules=tuple(rules.get(r, r) for r in each.rules))
            for each in policy.tables
        )
        return replace(
            policy,
            rules=tuple(rules[each] for each in policy.rules),
            tables=tuple(tables),
            priorities=tuple(replace(each, quotes=several(each.quotes)) for each in policy.priorities),
            unread=tuple(replace(u, quote=one(u.quote)) for u in policy.unread if self.now(u.quote)),
            quotations=tuple(replace(q, quote=one(q.quote)) for q in policy.quotations if self.now(q.quote)),
            sources=self.sources(),
        )


def _matched(names: Sequence[str], documents: Sequence[Document]) -> dict[str, Document]:
    """Each source's document: the one with its name, else with its file's name, else the only one."""
    found = {each.name: each for each in documents}
    for name in (each for each in names if each not in found):
        alike = [d for d in documents if PureWindowsPath(d.name).name == PureWindowsPath(name).name]
        candidates = [
            d for d in (documents if len(names) == 1 and not alike else alike) if d.name not in names
        ]
        if len(candidates) == 1:
            found[name] = candidates[0]
    return found


def _apart(one: Quote, other: Quote) -> bool:
    return NO_SPAN not in (one.span, other.span) and not overlap(one, other)


def _is_covered(sentence: Sentence, quoted: Sequence[Quote]) -> bool:
    """Whether every letter and digit of the sentence is in some quote."""
    spans = [each.span for each in quoted if overlap(each, sentence.quote)]
    letters = (at for at, c in enumerate(sentence.quote.text, sentence.quote.span[0]) if c.isalnum())
    return all(any(start <= at < end for start, end in spans) for at in letters)
