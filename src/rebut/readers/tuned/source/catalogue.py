"""What the reader works out once for a policy, whoever wrote it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from rebut.documents.document import Quote
from rebut.language.words import stems
from rebut.policy.bounds import limit_rule
from rebut.policy.drafts import is_draft
from rebut.policy.formulas import Aggregate, AtLeast, Condition, Literal, Not, names, parts
from rebut.policy.policy import Policy
from rebut.policy.records import BLANK, Kind, Modality, Predicate
from rebut.readers.tuned.models import Models
from rebut.readers.tuned.questions import Wording
from rebut.readers.tuned.source.index import Index
from rebut.readers.tuned.source.quotations import all_quoted

Body = tuple[Condition, ...]
_DUTIES = (Modality.REQUIRED, Modality.RECOMMENDED)


class Catalogue:
    def __init__(self, policy: Policy, models: Models) -> None:
        self.policy, self._models = policy, models
        self.index = Index(all_quoted(policy), models.tokenizer, models.embed)
        self.drafts = {each.name for each in policy.predicates if is_draft(policy, each)}
        self._places = {each.quote: at for at, each in enumerate(self.index.passages)}
        self._homes: dict[str, int] = {}  # the passage that a predicate's wording is cut from
        for rule in policy.rules:
            for at in self._around(rule.quotes):
                own = (policy.vocabulary[name] for name in (rule.head.predicate, *rule.reads))
                self._homes = {p.name: at for p in own if p.meaning in self.index.texts[at]} | self._homes

    def wording(self, predicate: Predicate) -> Wording:
        """Its meaning, in its sentence if it is cut from one."""
        at = self._homes.get(predicate.name)
        return Wording(predicate.meaning, "" if at is None else self.index.in_context(at))

    def limit(self, name: str) -> Body:
        """The comparisons that a condition stands for, if it does nothing else."""
        rule = limit_rule(self.policy, name)
        return rule.body if rule else ()

    def bodies(self, at: int) -> list[Body]:
        """For each draft rule of a passage, the conditions that the passage itself states."""
        return self._bodies.get(at, [])

    def nearest(
        self, among: Iterable[Predicate], texts: Sequence[str], shares: Sequence[float]
    ) -> list[Predicate]:
        """The predicates, starting with the one that has a wording most like these texts."""
        topic = np.einsum("t,ti->i", np.array(shares, np.float32), self._models.embed(texts))
        return sorted(
            among, key=lambda each: -np.einsum("wi,i->w", self._models.embed(wordings(each)), topic).max()
        )

    def named_in(self, text: str, among: Sequence[Predicate]) -> list[Predicate]:
        """The predicates with a word in the text that few of the others have."""
        words = [set(stems(" ".join(wordings(each)))) for each in among]
        uses = Counter(word for own in words for word in own)
        telling = {word for word in stems(text) if uses[word] <= max(1, len(among) // 2)}
        return [each for each, own in zip(among, words, strict=True) if own & telling]

    @cached_property
    def outcomes(self) -> list[Predicate]:
        """What an answer can claim in the policy's own terms: all that its rules decide, but for drafts."""
        return [
            each
            for each in self.policy.vocabulary.values()
            if each.name not in self.drafts
            and (
                each.kind in (Kind.OUTCOME, Kind.AMOUNT)
                or (
                    each.kind is Kind.CONDITION
                    and self.policy.rules_for(each.name)
                    and not self.limit(each.name)
                )
            )
        ]

    @cached_property
    def duties(self) -> list[Predicate]:
        found = (
            self.policy.vocabulary[rule.head.predicate]
            for rule in self.policy.rules
            if not rule.denies
            and (rule.modality or self.policy.vocabulary[rule.head.predicate].modality) in _DUTIES
        )
        return list(dict.fromkeys(found))

    @cached_property
    def itemised(self) -> frozenset[str]:
        """The numbers that a sum or a count ranges over, of which a case may give several."""
        formulas = parts(each for rule in self.policy.rules for each in (rule.head, *rule.body))
        totals = (each for each in formulas if isinstance(each, Aggregate) and len(each.arguments) == 1)
        return frozenset(self.policy.reach(*names(totals)))

    def _around(self, quotes: Iterable[Quote]) -> list[int]:
        own = [self._places[each] for each in quotes if each in self._places]
        return [*own, *(above for at in own for above in self.index.ancestors(at))]

    @cached_property
    def _bodies(self) -> dict[int, list[Body]]:
        found: defaultdict[int, dict[Body, None]] = defaultdict(dict)
        rules = (
            rule
            for name in sorted(self.drafts)
            for each in self.policy.reach(name)
            for rule in self.policy.rules_for(each)
        )
        for rule in rules:
            for at in (self._places[each] for each in rule.quotes if each in self._places):
                if body := tuple(kept for each in rule.body if (kept := self._stated_in(each, at))):
                    found[at][body] = None
        return {at: list(bodies) for at, bodies in found.items()}

    def _stated_in(self, condition: Condition, at: int) -> Condition | None:
        if isinstance(condition, AtLeast):
            kept = tuple(own for each in condition.conditions if (own := self._stated_in(each, at)))
            return AtLeast(min(condition.count, len(kept)), kept) if len(kept) > 1 else next(iter(kept), None)
        if isinstance(condition, Literal | Not) and self._homes.get(names([condition])[0]) == at:
            return condition
        return None


def wordings(predicate: Predicate) -> list[str]:
    said = (predicate.meaning, *predicate.also, predicate.opposite, *predicate.also_opposite)
    return [each.replace(BLANK, "some") for each in said if each]
