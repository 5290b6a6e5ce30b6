"""The amounts that an assertion claims, each tied to the policy's amount of its kind."""

from __future__ import annotations

import re
from collections.abc import Sequence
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
from rebut.readers.local.measures import base_sum
from rebut.readers.local.numbers.counts import counts, is_doubtful, things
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
from rebut.readers.local.numbers.rates import Rate, plural, rates, singular
from rebut.readers.local.pricing.prices import Priced, stems
from rebut.readers.local.totals import Totals, is_bare_sum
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
        if not figure.bound and not per and self._repays(amount):
            repaid = Aggregate("min", self._limit_and_cost(amount, rate))
            return Comparison(self._computed(amount, amount.unit, repaid), "=", value)
        if rate and self.catalogue.is_local and not per:
            counted = self._counts(rate)
            is_listed = any(in_unit_of(figure, each) == number(each) for each in listed)
            if cue("total").search(text) or (not is_listed and (counted or rate not in ("year", "month"))):
                caps = [
                    quantity(each)
                    for each, words in stated
                    if alike(each, figure) and re.search("max|cap", words[each.start : each.end])
                ]
                return Comparison(self._times(amount, rate, counted, caps), "=", value)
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
        pairs = [self._limit_and_cost(each, "") for each in amounts if self._repays(each)][:1]
        return [Comparison(limit, ">=", cost) for limit, cost in pairs]

    def _repays(self, limit: Predicate) -> bool:
        """Whether an amount caps how much is repaid of a sum that the case gives."""
        repaid = _bound(limit) == "<" and cue("repayment").search(limit.meaning)
        return bool(repaid and one_of(limit.unit).kind == "money" and self._costs(limit))

    def _costs(self, limit: Predicate) -> list[Figure]:
        return [each for each in figures(self.evidence.text) if alike(each, one_of(limit.unit))]

    def _limit_and_cost(self, limit: Predicate, rate: str) -> tuple[Expression, Expression]:
        """Both for the whole stay or order, where the limit is for one night or item."""
        costs = self._costs(limit)
        exact = [] if any(each.bound for each in costs) else [*map(quantity, costs)]
        cost = self._given(f"The cost is {BLANK}.", limit.unit, exact)
        rate = rate or next((each.noun for each in rates(*limit.meaning.split(BLANK, 1))), "")
        recurs = rate and Rate(rate).recurs
        if not rate or recurs or not (counted := self._counts(rate)):
            return limit.name, cost
        count = self._given(f"The number of {plural(rate)} is {BLANK}.", "", counted)
        each_time = rate_of(costs[0], self.evidence.text)
        return Arithmetic(limit.name, "*", count), Arithmetic(cost, "*", count) if each_time else cost

    def _counts(self, noun: str) -> list[Quantity | None]:
        case = self.evidence.text
        found = counts(case, Rate(singular(noun.split()[-1])), self.evidence.as_of)
        return [None if is_doubtful(case, each) else Quantity(each.value) for each in found]

    def _for_each(self, text: str, amount: Predicate, value: Quantity, figure: Figure) -> Comparison:
        """A sum for one thing, or a total for as many as the claim or the case counts."""
        items: list[Quantity | None] = [
            quantity(each) for each in figures(text) if not each.kind and each != figure
        ]
        if not items and self.catalogue.is_local:
            named = (
                count for count, noun in things(self.evidence.text) if stems(noun) & stems(amount.meaning)
            )
            items = [Quantity(each.value) for each in named if each.value != 1]
            personal = any(cue("person").fullmatch(singular(each)) for each in amount.meaning.lower().split())
            if (
                personal
                and not items
                and cue("total").search(text)
                and any(each != Quantity(1) for each in self._counts("person"))
            ):
                items = [None]  # the others may pay another price
        whole = not self.catalogue.is_local and cue("total").search(amount.meaning)
        bare = self.catalogue.is_local and is_bare_sum(text) and not re.search(r"\b(?:each|per)\b", text)
        if figure.kind == "money" and items and (bare or cue("total").search(text)) and not whole:
            return Comparison(self._times(amount, "item", items, []), "=", value)
        return Comparison(amount.name, figure.bound or "=", value)

    def _given(self, meaning: str, unit: str, found: Sequence[Quantity | None]) -> str:
        """A number that the policy has no name for. Of several candidates, none is guessed."""
        name = self.additions.declare(Predicate("case_number", meaning, Kind.NUMBER, unit=unit))
        self.facts += [Fact(name, found[0] if len(found) == 1 else None)] if found else []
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
        self, amount: Predicate, rate: str, counted: Sequence[Quantity | None], caps: list[Quantity]
    ) -> str:
        count = self._given(f"The number of {plural(rate)} is {BLANK}.", "", counted)
        product = Arithmetic(amount.name, "*", count)
        return self._computed(amount, amount.unit, Aggregate("min", (product, caps[0])) if caps else product)

    def _share(self, text: str, figure: Figure, share: Predicate) -> Comparison | None:
        """A sum is the share itself, or else what is left once a discount or a fee has come off."""
        found = [quantity(each) for each in figures(self.evidence.text) if alike(each, figure)]
        if quantity(figure) in found and (is_recalled(text, figure) or len(figures(text)) > 1):
            return None
        whole = re.search(rf"{BLANK} of (.+?)[.,]", share.meaning)
        meaning = as_sentence(
            f"{whole[1] if whole else 'the sum that the percentage is taken of'} is {BLANK}"
        )
        if whole or len(found) == 1:
            tied = base_sum(self.evidence, meaning, replace(figure, per="", bound=""), self.judge)
            found = [each for each in found if tied and each.magnitude == tied.usual][:1]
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
