"""Turn the figures of an assertion into comparisons with a policy's amounts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeAlias

from rebut.policy.case import Fact
from rebut.policy.formulas import Comparison, Literal
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Predicate
from rebut.readers.local import wording
from rebut.readers.local.additions import Additions
from rebut.readers.local.catalogue import Catalogue, plain_text
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges
from rebut.readers.local.matching import Match
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, claimed_sign, is_among, is_recalled, one_of
from rebut.readers.local.pricing.billing import Billing
from rebut.readers.local.pricing.choice import likeliest
from rebut.readers.local.pricing.prices import Priced, stems, topic
from rebut.readers.local.pricing.sums import Sums
from rebut.readers.local.totals import Totals

Claimed: TypeAlias = Comparison | Literal
_SURELY = 0.8
_WHOLLY = re.compile(r"\b(?:full|fully|whole|entire|all of)\b", re.I)
_HOW_MUCH = re.compile(rf"{_WHOLLY.pattern}|\b(?:sum|amount|within (?:the|your))\b", re.I)
_CAPPED = re.compile(
    r"\b(?:up to|at most|more than|maximum|capped|ceiling)\b.*(?:\d|\b(?:half|third|quarter)\b)", re.I
)
_GRATIS = re.compile(r"\b(?:for free|free of charge|at no (?:extra )?(?:cost|charge))\b", re.I)
_UNPAID = re.compile(r"free|charg|cost|pa[yi]|fees?\b|expense|complimentary|includ|cover|waive|[$£€]", re.I)
_SPARED = re.compile(r"\b(?:waive[sd]?|exempt|avoids?|spared|escapes?|let you off|dropped|free of)\b", re.I)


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

    def billed(self, text: str, found: Sequence[Match]) -> tuple[Predicate, Sequence[Claimed] | None] | None:
        """The amount that a text claims a sum for, and what it claims; None if it is about none."""
        stated = [each for each in figures(text) if self._is_claimed(text, each)]
        if not stated or not self._catalogue.prices or _denies(text):
            return None
        figure = next((each for each in reversed(stated) if each.kind == "money"), stated[-1])
        price = likeliest(text, figure, found, self._catalogue, self._evidence, self._judge)
        if price is None:
            return None
        if price.outcome is None:
            compared = self._of_bill(text, stated, price)
        elif figure.kind != "money" and not price.lists(figure) and not self._is_named(text, price):
            return None  # a span of time may be a deadline as well as an allowance
        else:
            amount = self._sums.stated(price) if price.is_stated else price.amount
            compared = self._compared(text, price.outcome, [amount, *self._others(price)])
            if compared == []:
                return None
        return price.outcome or price.amount, compared and [*compared, *self._granted(price, found)]

    def _others(self, price: Priced) -> list[Predicate]:
        """The outcome's amounts of other kinds, for the text's other figures."""
        amounts = self._catalogue.amounts.get(price.outcome.name, []) if price.outcome else []
        kinds = (one_of(price.amount.unit).kind, "money" if price.amount.unit == "percent" else None)
        return [each for each in amounts if one_of(each.unit).kind not in kinds]

    def _is_named(self, text: str, price: Priced) -> bool:
        return bool(stems(topic(text)) & stems(topic(price.amount.meaning)))

    def _granted(self, price: Priced, found: Sequence[Match]) -> list[Literal]:
        """ "You are due £40 in compensation" also says that compensation is due, which has its own rules."""
        catalogue, own = self._catalogue, self._catalogue.quotes((price.outcome or price.amount).name)
        return [
            Literal(each.predicate.name)
            for each in found[:2]
            if each.affirms and each.chance > _SURELY and each.predicate.kind is Kind.OUTCOME
            if not any(figures(text) for text in (each.predicate.meaning, *each.predicate.also))
            if not set(own).intersection(catalogue.quotes(each.predicate.name))
        ][:1]

    def _of_bill(self, text: str, stated: Sequence[Figure], bill: Priced) -> list[Comparison] | None:
        units = [one_of(each.unit) for each in (bill.amount, *bill.parts)]
        sums = [each for each in stated if any(alike(each, unit) for unit in units)]
        compared = [found for each in sums if (found := self._billing.claimed(text, each, bill))]
        known = " ".join([self._evidence.text, *map(plain_text, self._catalogue.quotes(bill.amount.name))])
        rest = (each for each in figures(text) if each not in sums)
        accounted = all(is_among(each, known) or self._billing.is_a_count(each, bill) for each in rest)
        return compared if accounted and len(compared) == len(sums) else None

    def _is_claimed(self, text: str, figure: Figure) -> bool:
        """Whether a figure is put forward as what is due, as against a threshold or a fact of the case."""
        if figure.kind in ("", "date", "clock"):
            return False
        if figure.bound:
            return figure.bound == "<=" and any(
                each.parts and each.lists(figure) for each in self._catalogue.prices
            )
        return _is_due(text, figure) or claimed_sign(text, figure) != "=" or not self._repeats(figure)

    def _repeats(self, figure: Figure) -> bool:
        return is_among(figure, self._evidence.text)

    def _compared(self, text: str, predicate: Predicate, amounts: list[Predicate]) -> list[Comparison] | None:
        """None if a figure is neither compared nor a mere repeat of the case or the source."""
        source = " ".join(map(plain_text, self._catalogue.quotes(predicate.name)))
        worded = " ".join([predicate.meaning, *predicate.also])
        compared = []
        for figure in figures(text):
            repeats = self._repeats(figure) and sum(each.kind == figure.kind for each in figures(text)) > 1
            claims = not repeats and not _denies(text)
            if claims and (comparison := self._sums.claimed(text, figure, amounts)):
                compared.append(comparison)
                continue
            # A threshold or another price in the rule's sentences does not bear out a sum said to be due.
            due = claims and figure.kind == "money" and not figure.bound and self._catalogue.is_local
            known = self._repeats(figure) or is_among(figure, worded if due else source)
            if claims and figure.kind == "money" and figure.bound.startswith(">"):
                known = known and (self._repeats(figure) or _is_a_threshold(figure, source))
            if not (known or self._totals.describes_items(figure) or (not figure.kind and figure.value == 1)):
                return None
        if compared:
            policy = self._catalogue.policy
            ruled = (each.name for each in amounts if each.name in policy.vocabulary)
            self._facts.read(each for name in ruled for each in policy.inputs_for(name))
        return compared

    def of(self, text: str, predicate: Predicate, affirms: bool | None) -> list[Comparison] | None:
        """Empty if the text only says yes or no to the predicate; None if it is unclear what it claims."""
        catalogue, is_amount = self._catalogue, not predicate.kind.is_yes_no
        amounts = catalogue.stages(predicate) if is_amount else catalogue.amounts.get(predicate.name, [])
        compared = self._compared(text, predicate, amounts)
        if compared is None or compared:
            return compared
        if affirms is None or (is_amount and re.search(r"\b(?:half|double|twice|quarter)\b", text)):
            return None
        if is_amount:
            nothing = wording.is_free(text) or not affirms
            compared = [Comparison(predicate.name, "=" if nothing else ">", Quantity(0, predicate.unit))]
        elif affirms and _WHOLLY.search(text) and not _denies(text):
            compared = self._sums.covered(amounts)
        if affirms and not compared and not is_amount and self._says_more(text, predicate):
            return None
        if compared:
            self._facts.read(each for amount in amounts for each in catalogue.policy.inputs_for(amount.name))
        return compared

    def _says_more(self, text: str, predicate: Predicate) -> bool:
        """Whether a text is about how much, where the outcome that it matches cannot say."""
        wordings = (predicate.meaning, *predicate.also)
        if _HOW_MUCH.search(text) and not _CAPPED.search(text) and any(map(_CAPPED.search, wordings)):
            return True
        said = (*wordings, *(quote.text for quote in self._catalogue.quotes(predicate.name)))
        return bool(_GRATIS.search(text)) and not any(map(_UNPAID.search, said))


def _is_a_threshold(figure: Figure, source: str) -> bool:
    """ "At least £400" is not borne out by a price of £400 for another case."""
    return "|" in source or any(each.bound and each.value == figure.value for each in figures(source))


def _is_due(text: str, figure: Figure) -> bool:
    sums = [each for each in figures(text) if each.kind == "money"]
    return figure in sums[-1:] and not is_recalled(text, figure)


def _denies(text: str) -> bool:
    """Whether a text names its figures only to say that they do not apply: "The £25 fee is waived"."""
    named = all(
        re.search(r"\b(?:the|that|your|usual|normal) $", text[: each.start], re.I) for each in figures(text)
    )
    return wording.is_negative(text) or (named and bool(_SPARED.search(text)))
