"""A policy's wordings and quoted sentences, embedded once, so that a check reads only the few that matter."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from rebut.documents.document import Quote
from rebut.documents.passage import Passage
from rebut.policy.formulas import Assignment, Literal
from rebut.policy.policy import Policy
from rebut.policy.records import BLANK, Form, Kind, Modality, Predicate, Rule
from rebut.readers.local.judges import Judges
from rebut.readers.local.network import Array
from rebut.readers.local.pricing.prices import Priced, prices_of, topic
from rebut.readers.local.topics import Topic, Topics

_LABEL = re.compile(r"\W*(?:passage|source|document) #?(\d+) ?[:\]]\s*", re.I)


@dataclass(frozen=True)
class Wording:
    text: str
    predicate: Predicate
    affirms: bool


@dataclass(frozen=True)
class Statement:
    """A sentence of the source. It is `settled` if it holds whatever the case is."""

    text: str
    quote: Quote
    passage: int
    settled: bool


def plain_text(quote: Quote) -> str:
    return Passage.of(quote.text, [(0, len(quote.text))]).text


class Catalogue:
    def __init__(self, policy: Policy, judge: Judges) -> None:
        self.policy, self._judge = policy, judge
        self.is_local = bool(policy.origin and policy.origin.reader == "local")

    def is_ruled(self, name: str) -> bool:
        """Whether rules decide a predicate, as against a bare statement that nothing disputes."""
        rules = self.policy.rules_for(name)
        return (
            any(rule.body for rule in rules) or len({rule.head for rule in rules}) > 1 or name in self.amounts
        )

    def is_worded(self, name: str, affirmed: bool | None) -> bool:
        """Whether a rule concludes this side of a predicate in so many words."""
        return any(rule.denies != affirmed for rule in self.policy.rules_for(name))

    @cached_property
    def amounts(self) -> dict[str, list[Predicate]]:
        """For an outcome, the amounts that its own sentences set, each after every change made to it."""
        policy, found = self.policy, dict[str, list[Predicate]]()
        amounts = [each for each in policy.vocabulary.values() if each.kind is Kind.AMOUNT]
        changed = {
            name
            for each in amounts
            for name in policy.dependencies[each.name]
            if policy.vocabulary[name].meaning == each.meaning
        }
        for amount in (each for each in amounts if each.name not in changed):
            quotes = {quote for rule in policy.rules_for(amount.name) for quote in rule.quotes}
            for name in policy.dependencies[amount.name]:
                if policy.vocabulary[name].kind is Kind.OUTCOME and any(
                    quotes & set(rule.quotes) for rule in policy.rules_for(name)
                ):
                    found.setdefault(name, []).append(amount)
        return found

    @cached_property
    def prices(self) -> list[Priced]:
        """The bills of a drafted policy, and its other amounts."""
        return prices_of(self.policy, self.amounts) if self.is_local else []

    @cached_property
    def price_vectors(self) -> list[Array]:
        return [self._judge.embed([topic(text) for text in each.wordings]) for each in self.prices]

    def stages(self, amount: Predicate) -> list[Predicate]:
        """An amount, after the one that is worked out from it if there is just one: a final price."""
        amounts = (each for each in self.policy.vocabulary.values() if each.kind is Kind.AMOUNT)
        later = [
            each
            for each in amounts
            if amount.name in self.policy.dependencies[each.name] and each is not amount
        ]
        return [*later, amount] if len(later) == 1 else [amount]

    def setting(self, amount: Predicate) -> list[Rule]:
        """The rules that set an amount, or an earlier stage of it."""
        stages = [
            name
            for name in self.policy.reach(amount.name)
            if self.policy.vocabulary[name].meaning == amount.meaning
        ]
        return [
            rule
            for name in stages
            for rule in self.policy.rules_for(name)
            if isinstance(rule.head, Assignment)
        ]

    @cached_property
    def wordings(self) -> list[Wording]:
        local = self.is_local
        attached = {each.meaning for amounts in self.amounts.values() for each in amounts if local}
        attached |= {each.meaning for bill in self.prices for each in (bill.amount, *bill.parts)}
        return [
            Wording(text, each, affirms)
            for each in self.policy.vocabulary.values()
            if each.kind is not Kind.SWITCH
            and each.meaning not in attached
            and (self.policy.rules_for(each.name) or (each.kind is Kind.OUTCOME and not local))
            if each.kind in (Kind.OUTCOME, Kind.AMOUNT) or not local
            if self.is_ruled(each.name)
            or not any(rule.quotes for rule in self.policy.rules_for(each.name))
            or not local
            for affirms, texts in (
                (True, (each.meaning, *each.also)),
                (False, (each.opposite, *each.also_opposite)),
            )
            for text in texts
            if text
        ]

    @cached_property
    def topics(self) -> Topics:
        """The wordings, in their order, gathered by predicate."""
        found = []
        for name, wordings in groupby(self.wordings, lambda each: each.predicate.name):
            texts = tuple(each.text.replace(BLANK, "this much") for each in wordings)
            quotes = (plain_text(quote) for rule in self.policy.rules_for(name) for quote in rule.quotes)
            found.append(Topic(texts, tuple(dict.fromkeys(quotes))))
        return Topics(found, self._judge)

    @cached_property
    def statements(self) -> list[Statement]:
        plain = (each.quote for each in self.policy.quotations if each.form is not Form.HEADING)
        settled = {quote: not self._introduces(quote) for quote in plain}
        settled |= {
            each.quote: not each.outcomes and not self._introduces(each.quote) for each in self.policy.unread
        }
        for rule in self.policy.rules:
            alone = isinstance(rule.head, Literal) and not rule.body and not rule.head.arguments
            firm = alone and not any(other.body for other in self.policy.rules_for(rule.head.predicate))
            settled |= {quote: firm and settled.get(quote, True) for quote in rule.quotes}
        sources = {source.name: at for at, source in enumerate(self.policy.sources, 1)}
        found, labelled = [], 0
        for quote in sorted(settled, key=lambda quote: (sources.get(quote.source, 0), quote.span)):
            text = plain_text(quote)
            if label := _LABEL.match(text):
                labelled, text = int(label[1]), text[label.end() :] or text
            found.append(
                Statement(
                    text, quote, labelled or sources.get(quote.source, 0) * (len(sources) > 1), settled[quote]
                )
            )
        return found

    def _introduces(self, quote: Quote) -> bool:
        """Whether a sentence gave no rule because it only words an outcome that other rules decide."""
        return plain_text(quote).rstrip(".") in self._ruled_texts

    @cached_property
    def _ruled_texts(self) -> set[str]:
        return {each.text.rstrip(".") for each in self.wordings}

    @cached_property
    def statement_vectors(self) -> Array:
        return self._judge.embed([each.text for each in self.statements])

    @cached_property
    def triggers(self) -> list[tuple[Predicate, Predicate]]:
        """Each duty with each thing that it depends on. An answer may leave out one that is triggered."""
        duties = [
            each
            for each in self.policy.vocabulary.values()
            if any(
                not rule.denies
                and (rule.modality or each.modality) in (Modality.REQUIRED, Modality.RECOMMENDED)
                for rule in self.policy.rules_for(each.name)
            )
        ]
        return [(duty, each) for duty in duties for each in self.policy.inputs_for(duty.name)]

    @cached_property
    def trigger_vectors(self) -> Array:
        return self._judge.embed([each.meaning for _, each in self.triggers])

    def quotes(self, name: str) -> tuple[Quote, ...]:
        """Every sentence that a predicate's verdict can rest on."""
        rules = (rule for each in self.policy.reach(name) for rule in self.policy.rules_for(each))
        return tuple(dict.fromkeys(quote for rule in rules for quote in rule.quotes))
