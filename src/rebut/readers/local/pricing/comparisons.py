"""Turn the figures of an assertion into comparisons with a policy's amounts."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.policy.case import Fact
from rebut.policy.formulas import Comparison
from rebut.policy.quantity import Quantity
from rebut.policy.records import Predicate
from rebut.readers.local import wording
from rebut.readers.local.additions import Additions
from rebut.readers.local.catalogue import Catalogue, plain_text
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges
from rebut.readers.local.matching import Match
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, claimed_sign, is_among, one_of
from rebut.readers.local.pricing.billing import Billing
from rebut.readers.local.pricing.prices import Priced, stems, topic
from rebut.readers.local.pricing.sums import Sums
from rebut.readers.local.totals import Totals

_CASE_SHARE, _ON_TOPIC, _NUDGE = 0.5, 0.35, 0.1
_DUE = re.compile(r"\b(?:is|be|to|get|receive|pay|owe|costs?|you|due) $")


class Comparisons:
    def __init__(
        self,
        answer: str,
        catalogue: Catalogue,
        evidence: Evidence,
        facts: Facts,
        additions: Additions,
        added_facts: list[Fact],
        judge: Judges,
    ) -> None:
        self._catalogue, self._evidence, self._facts = catalogue, evidence, facts
        self._totals = Totals(catalogue.policy, answer, evidence, facts, additions, judge)
        self._sums = Sums(catalogue, evidence, additions, added_facts, judge, self._totals)
        self._billing, self._judge = Billing(answer, catalogue, evidence, facts, additions, judge), judge

    def billed(self, text: str, found: Sequence[Match]) -> tuple[Predicate, list[Comparison] | None] | None:
        """The total of the bill that a text claims a sum of, and what it claims; None if it is about none."""
        stated = [each for each in figures(text) if self._is_claimed(text, each)]
        if not stated or wording.is_negative(text):
            return None
        bill = self._likeliest(text, stated[-1], found)
        if bill is None or not bill.parts:
            return None
        source = map(plain_text, self._catalogue.quotes(bill.amount.name))
        known = " ".join([self._evidence.text, *source])
        compared = []
        for figure in figures(text):
            fits = figure in stated and any(
                alike(figure, one_of(each.unit)) for each in (bill.amount, *bill.parts)
            )
            if fits and (comparison := self._billing.claimed(text, figure, bill)):
                compared.append(comparison)
            elif fits or not (is_among(figure, known) or self._billing.is_a_count(figure, bill)):
                return bill.amount, None
        return bill.amount, compared

    def _is_claimed(self, text: str, figure: Figure) -> bool:
        """Whether a figure is put forward as what is due, as against a threshold or a fact of the case."""
        if figure.kind in ("", "date", "clock"):
            return False
        if figure.bound:
            return figure.bound == "<=" and any(
                each.parts and each.lists(figure) for each in self._catalogue.prices
            )
        due = _DUE.search(text[: figure.start]) and figure is figures(text)[-1] and figure.kind == "money"
        return bool(due) or claimed_sign(text, figure) != "=" or not is_among(figure, self._evidence.text)

    def _likeliest(self, text: str, figure: Figure, found: Sequence[Match]) -> Priced | None:
        """A sum can only be confirmed by an equal one, so its topic and the case's are enough to go on."""
        catalogue, scores = self._catalogue, dict[Priced, float]()
        if not any(each.parts for each in catalogue.prices):
            return None
        said = self._judge.embed([topic(text)])[0]
        matched = {
            quote
            for each in found[:1]
            if each.affirms is not None
            for quote in catalogue.quotes(each.predicate.name)
        }
        for price, vectors in zip(catalogue.prices, catalogue.price_vectors, strict=True):
            if not any(alike(figure, one_of(each.unit)) for each in (price.amount, *price.parts)):
                continue
            likeness = float((vectors @ said).max() + _CASE_SHARE * self._evidence.likeness(vectors).max())
            if likeness < _ON_TOPIC:
                continue
            named = stems(text) & {stem for each in price.wordings for stem in stems(each)}
            scores[price] = (
                likeness
                + _NUDGE * bool(named)
                + _NUDGE * (2 * price.lists(figure) or 2 * self._billing.is_counted(price))
                + _NUDGE * bool(matched.intersection(catalogue.quotes(price.amount.name)))
            )
        return max(scores, key=scores.__getitem__, default=None)

    def of(self, text: str, predicate: Predicate, affirms: bool | None) -> list[Comparison] | None:
        """Empty if the text only says yes or no to the predicate; None if it is unclear what it claims."""
        catalogue, case = self._catalogue, self._evidence.text
        is_amount = not predicate.kind.is_yes_no
        amounts = catalogue.stages(predicate) if is_amount else catalogue.amounts.get(predicate.name, [])
        known = " ".join([case, *map(plain_text, catalogue.quotes(predicate.name))])
        compared = []
        for figure in figures(text):
            repeats = is_among(figure, case) and sum(each.kind == figure.kind for each in figures(text)) > 1
            claims = not repeats and not wording.is_negative(text)
            if claims and (comparison := self._sums.claimed(text, figure, amounts)):
                compared.append(comparison)
            elif self._totals.describes_items(figure) or is_among(figure, known):
                continue
            elif figure.kind or figure.value != 1:  # a bare "one" is as good as "a"
                return None
        scaled = is_amount and re.search(r"\b(?:half|double|twice|quarter)\b", text)
        if not compared and (affirms is None or scaled):
            return None
        if not compared and is_amount:
            nothing = wording.is_free(text) or not affirms
            compared.append(Comparison(predicate.name, "=" if nothing else ">", Quantity(0, predicate.unit)))
        if compared:
            self._facts.read(each for amount in amounts for each in catalogue.policy.inputs_for(amount.name))
        return compared
