"""The amounts that an assertion claims, each tied to the policy's amount of its kind."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from rebut.discourse.relations import Relation
from rebut.policy.case import Fact
from rebut.policy.formulas import Aggregate, Arithmetic, Assignment, Comparison, Expression
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local.additions import Additions
from rebut.readers.local.catalogue import Catalogue, plain_text
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.measures import measure
from rebut.readers.local.numbers.counts import things
from rebut.readers.local.numbers.derived import count_of
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import (
    alike,
    in_unit_of,
    is_among,
    is_recalled,
    number,
    one_of,
    quantity,
    rate_of,
    symbol,
)
from rebut.readers.local.numbers.rates import rates
from rebut.readers.local.pricing.prices import Priced, stems
from rebut.readers.local.totals import Totals
from rebut.readers.local.wording import as_sentence

_PAID = re.compile(r"\b(?:pay|costs?|price|owe|charged?|bill)\b", re.I)
_KEPT = re.compile(
    r"\b(?:(?:fee|charge|commission|penalty) (?:is|of)|___ \w* ?(?:fee|charge)|keep|retain|deduct)", re.I
)
_RETURNED = re.compile(r"\b(?:back|refund\w*)\b", re.I)


@dataclass
class Sums:
    catalogue: Catalogue
    evidence: Evidence
    additions: Additions
    facts: list[Fact]
    judge: Judges
    totals: Totals

    def claimed(self, text: str, figure: Figure, amounts: list[Predicate]) -> Comparison | None:
        """What a figure claims of these amounts; None if it is about none of them."""
        fitting = [
            each
            for each in amounts
            if alike(figure, one_of(each.unit))
            or (not figure.kind and len(amounts) == 1 and not one_of(each.unit).kind)
        ]
        per = bool(rate_of(figure, text))
        fitting.sort(key=lambda each: (_bound(each) != figure.bound[:1], ("/" in each.unit) != per))
        if not fitting:
            shares = [each for each in amounts if each.unit == "percent"]
            return self._share(text, figure, shares[0]) if shares and figure.kind == "money" else None
        amount = fitting[0]
        if amount.name not in self.catalogue.policy.vocabulary:
            return self._for_each(text, amount, quantity(figure), figure)
        if not self.catalogue.is_local and (family := self.totals.family(amount)):
            return self.totals.claimed(text, figure, family)
        stated = [
            (each, plain_text(quote))
            for rule in self.catalogue.setting(amount)
            for quote in rule.quotes
            for each in figures(plain_text(quote))
        ]
        values = [
            rule.head.value for rule in self.catalogue.setting(amount) if isinstance(rule.head, Assignment)
        ]
        listed = [
            each
            for each, _ in stated
            if alike(each, figure) and any(value == quantity(each) for value in values)
        ]
        if (
            figure.kind not in ("money", "share")
            and is_among(figure, self.evidence.text)
            and not _bound(amount)
            and all(in_unit_of(figure, each) != number(each) for each in listed)
        ):
            return None
        rate = next(
            (found for each, words in stated if each in listed and (found := rate_of(each, words))), ""
        )
        unit = one_of(amount.unit)
        unit = replace(unit, per=unit.per or next((each.per for each in listed), ""))
        value = Quantity(in_unit_of(figure, unit), amount.unit)
        if rate and self.catalogue.is_local and not per:
            counts = count_of(self.evidence.text, rate)
            is_listed = any(in_unit_of(figure, each) == number(each) for each in listed)
            if cue("total").search(text) or (not is_listed and (counts or rate not in ("year", "month"))):
                caps = [
                    quantity(each)
                    for each, words in stated
                    if alike(each, figure) and re.search("max|cap", words[each.start : each.end])
                ]
                return Comparison(self._times(amount, rate, counts, caps), "=", value)
        if _bound(amount) == "<" and not figure.bound and (cost := self._cost(amount, rate)):
            repaid = self._computed(amount, amount.unit, Aggregate("min", (amount.name, cost)))
            return Comparison(repaid, "=", value)
        if _bound(amount) and not figure.bound:
            return Comparison(amount.name, ">=" if _bound(amount) == "<" else "<=", value)
        if _bound(amount) or rate:
            return Comparison(
                amount.name, figure.bound if figure.bound and not _bound(amount) else "=", value
            )
        return self._for_each(text, amount, value, figure)

    def stated(self, price: Priced) -> Predicate:
        """An amount for a sum that holds in every case."""
        assert price.outcome
        name, [value] = self.additions.declare(price.amount), price.values[price.amount]
        quotes = self.catalogue.quotes(price.outcome.name)
        own = [
            each
            for each in quotes
            if any(quantity(one) == value for one in figures(plain_text(each)) if one.kind == "money")
        ]
        self.additions.rule(Assignment(name, value), (), own or quotes, Relation.ELABORATION)
        return replace(price.amount, name=name)

    def covered(self, amounts: list[Predicate]) -> list[Comparison]:
        """What "in full" claims of a limit on what is repaid: that the case's cost is within it."""
        limits = (each for each in amounts if _bound(each) == "<")
        return [Comparison(each.name, ">=", cost) for each in limits if (cost := self._cost(each, ""))][:1]

    def _cost(self, limit: Predicate, rate: str) -> Quantity | None:
        """The case's one sum, where a limit caps how much of it is repaid, for one night or item."""
        unit, case = one_of(limit.unit), self.evidence.text
        sums = [each for each in figures(case) if alike(each, unit)]
        if (
            unit.kind != "money"
            or len(sums) != 1
            or sums[0].bound
            or not cue("repayment").search(limit.meaning)
        ):
            return None
        rate = rate or next((each.noun for each in rates(*limit.meaning.split(BLANK, 1))), "")
        several = rate and not sums[0].per and any(count != Quantity(1) for count, _ in count_of(case, rate))
        return None if several else quantity(sums[0])

    def _for_each(self, text: str, amount: Predicate, value: Quantity, figure: Figure) -> Comparison:
        """A sum for one thing, or a total for as many as the claim or the case counts."""
        items = [(quantity(each), each) for each in figures(text) if not each.kind and each != figure]
        if not items and self.catalogue.is_local:
            named = (
                count for count, noun in things(self.evidence.text) if stems(noun) & stems(amount.meaning)
            )
            items = [(Quantity(each.value), figure) for each in named if each.value != 1]
        whole = not self.catalogue.is_local and cue("total").search(amount.meaning)
        if figure.kind == "money" and items and cue("total").search(text) and not whole:
            return Comparison(self._times(amount, "item", items, []), "=", value)
        return Comparison(amount.name, figure.bound or "=", value)

    def _given(self, meaning: str, unit: str, found: list[tuple[Quantity, Figure]]) -> str:
        """A number that the policy has no name for. Of several candidates, none is guessed."""
        name = self.additions.declare(Predicate("case_number", meaning, Kind.NUMBER, unit=unit))
        self.facts += [Fact(name, found[0][0] if len(found) == 1 else None)] if found else []
        return name

    def _computed(self, amount: Predicate, unit: str, value: Expression) -> str:
        name = self.additions.declare(
            Predicate("whole_amount", f"In all it comes to {BLANK}.", Kind.AMOUNT, unit=unit)
        )
        ruled = self.catalogue.setting(amount) if amount.name in self.catalogue.policy.vocabulary else []
        quotes = dict.fromkeys(quote for rule in ruled[:1] for quote in rule.quotes)
        self.additions.rule(Assignment(name, value), (), quotes, Relation.RESULT)
        return name

    def _times(
        self, amount: Predicate, rate: str, counts: list[tuple[Quantity, Figure]], caps: list[Quantity]
    ) -> str:
        product = Arithmetic(amount.name, "*", self._given(f"The number of {rate}s is {BLANK}.", "", counts))
        return self._computed(amount, amount.unit, Aggregate("min", (product, caps[0])) if caps else product)

    def _share(self, text: str, figure: Figure, share: Predicate) -> Comparison | None:
        """A sum is the share itself, or else what is left once a discount or a fee has come off."""
        found = [(quantity(each), each) for each in figures(self.evidence.text) if alike(each, figure)]
        if any(each == quantity(figure) for each, _ in found) and (
            is_recalled(text, figure) or len(figures(text)) > 1
        ):
            return None
        whole = re.search(rf"{BLANK} of (.+?)[.,]", share.meaning)
        meaning = as_sentence(
            f"{whole[1] if whole else 'the sum that the percentage is taken of'} is {BLANK}"
        )
        if whole and len(found) > 1:
            tied = measure(self.evidence, meaning, figure, self.judge)
            found = [each for each in found if tied and each[0].magnitude == tied.usual]
        base, part = self._given(meaning, symbol(figure.unit), found), _part(text, share)
        return Comparison(
            self._computed(share, symbol(figure.unit), Arithmetic(base, "*", part)), "=", quantity(figure)
        )


def _part(text: str, share: Predicate) -> Expression:
    if cue("reduction").search(share.meaning):
        named = re.search(
            r"\bsav(?:e|es|ing)\b|\d\S* (?:off|less|discount)\b|\bdiscount (?:is|of|w|comes)", text
        )
        is_left = not named and bool(cue("total").search(text) or _PAID.search(text))
    else:
        kept = _KEPT.search(share.meaning) and not _RETURNED.search(share.meaning.split(BLANK)[0][-20:])
        is_left = bool(kept and _RETURNED.search(text) and not _KEPT.search(text))
    return Arithmetic(Quantity(100, "percent"), "-", share.name) if is_left else share.name


def _bound(amount: Predicate) -> str:
    """Whether an amount is an upper limit, a lower one or neither."""
    found = figures(amount.meaning.replace(BLANK, "987"))
    return next((each.bound[:1] for each in found if each.value == 987), "")
