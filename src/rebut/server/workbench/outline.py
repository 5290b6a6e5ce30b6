"""A policy laid out along its source: each sentence with the rules that come from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from rebut.authoring.sentences import Sentence, located, overlap, sentences_of, successor
from rebut.documents.document import Document, Quote
from rebut.policy.bounds import limit_rule
from rebut.policy.policy import Policy
from rebut.policy.records import Form, Rule, Unread


@dataclass(eq=False)
class Row:
    sentence: Sentence
    rules: list[Rule] = field(default_factory=list)  #: those that quote it first
    parts: list[Rule] = field(default_factory=list)  #: those of other sentences that quote it too
    doubts: list[Unread] = field(default_factory=list)  #: while it has any, some claims are unclear
    is_gone: bool = False  #: the source no longer has it


class Outline:
    """The page names a row by its place in `rows`, and a rule by its place in the policy."""

    def __init__(self, policy: Policy, documents: Sequence[Document]) -> None:
        self.policy, self._documents = policy, [each for each in documents if each.text.strip()]
        self.rows = [Row(each) for each in sentences_of(self._documents) or _quoted(policy)]
        for each in (each for each in policy.unread if each.outcomes):
            if (row := self.row_of(each.quote)) is None:
                self.rows.append(row := Row(Sentence(each.quote, each.quote.text), is_gone=True))
            row.doubts.append(each)
        #: A rule that only defines a limit is shown as part of the rules that use it.
        self.rules = [rule for rule in policy.rules if not self._is_limit(rule)]
        self.homeless: list[Rule] = []
        for rule in self.rules:
            rows = list(dict.fromkeys(filter(None, map(self.home_of, rule.quotes))))
            (rows[0].rules if rows else self.homeless).append(rule)
            for row in rows[1:]:
                row.parts.append(rule)

    def row_of(self, quote: Quote) -> Row | None:
        here = located(quote, self._documents) if self._documents else quote
        same = (row for row in self.rows if row.sentence.quote == (here or quote))
        around = (row for row in self.rows if here and not row.is_gone and overlap(row.sentence.quote, here))
        return next(same, None) or next(around, None)

    def home_of(self, quote: Quote) -> Row | None:
        """Its row or, if its sentence has changed, the row of what that has become."""
        if row := self.row_of(quote):
            return row
        doubtful = {row.sentence: row for row in self.rows if row.doubts}
        found = successor(quote, list(doubtful))
        return doubtful[found] if found else None

    def _is_limit(self, rule: Rule) -> bool:
        name = rule.head.predicate
        return not rule.quotes and limit_rule(self.policy, name) == rule and self.policy.is_premise(name)


def _quoted(policy: Policy) -> list[Sentence]:
    """With no source at hand, the policy's quotes stand in for its sentences."""
    found = [Sentence(q.quote, q.text, is_title=q.form is Form.HEADING) for q in policy.quotations]
    for quote in policy.quotes:
        if not any(each.quote == quote or overlap(each.quote, quote) for each in found):
            found.append(Sentence(quote, quote.text))
    return sorted(found, key=lambda each: (each.quote.source, each.quote.span))
