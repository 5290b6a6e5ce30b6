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
from rebut.readers.local.numbers.derived import count_of
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import (
    alike,
    in_unit_of,
    is_among,
    number,
    one_of,
    quantity,
    rate_of,
    symbol,
)
from rebut.readers.local.totals import Totals
from rebut.readers.local.wording import as_sentence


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
            return self._share(figure, shares[0]) if shares and figure.kind == "money" else None
        amount = fitting[0]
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
        items = [(quantity(each), each) for each in figures(text) if not each.kind and each != figure]
        whole = not self.catalogue.is_local and cue("total").search(amount.meaning)
        if figure.kind == "money" and not rate and items and cue("total").search(text) and not whole:
            return Comparison(self._times(amount, "item", items, []), "=", value)
        if _bound(amount) and not figure.bound:
            return Comparison(amount.name, ">=" if _bound(amount) == "<" else "<=", value)
        return Comparison(amount.name, figure.bound if figure.bound and not _bound(amount) else "=", value)

    def _given(self, meaning: str, unit: str, found: list[tuple[Quantity, Figure]]) -> str:
        """A number that the policy has no name for. Of several candidates, none is guessed."""
        name = self.additions.declare(Predicate("case_number", meaning, Kind.NUMBER, unit=unit))
        self.facts += [Fact(name, found[0][0] if len(found) == 1 else None)] if found else []
        return name

    def _computed(self, amount: Predicate, unit: str, value: Expression) -> str:
        name = self.additions.declare(
            Predicate("whole_amount", f"In all it comes to {BLANK}.", Kind.AMOUNT, unit=unit)
        )
        quotes = dict.fromkeys(quote for rule in self.catalogue.setting(amount)[:1] for quote in rule.quotes)
        self.additions.rule(Assignment(name, value), (), quotes, Relation.RESULT)
        return name

    def _times(
        self, amount: Predicate, rate: str, counts: list[tuple[Quantity, Figure]], caps: list[Quantity]
    ) -> str:
        product = Arithmetic(amount.name, "*", self._given(f"The number of {rate}s is {BLANK}.", "", counts))
        return self._computed(amount, amount.unit, Aggregate("min", (product, caps[0])) if caps else product)

    def _share(self, figure: Figure, share: Predicate) -> Comparison | None:
        found = [(quantity(each), each) for each in figures(self.evidence.text) if alike(each, figure)]
        if any(each == quantity(figure) for each, _ in found):
            return None
        whole = re.search(rf"{BLANK} of (.+?)[.,]", share.meaning)
        meaning = as_sentence(
            f"{whole[1] if whole else 'the sum that the percentage is taken of'} is {BLANK}"
        )
        tied = measure(self.evidence, meaning, figure, self.judge) if whole else None
        found = [each for each in found if not whole or (tied and each[0].magnitude == tied.usual)]
        base = self._given(meaning, symbol(figure.unit), found)
        return Comparison(
            self._computed(share, symbol(figure.unit), Arithmetic(base, "*", share.name)),
            "=",
            quantity(figure),
        )


def _bound(amount: Predicate) -> str:
    """Whether an amount is an upper limit, a lower one or neither."""
    found = figures(amount.meaning.replace(BLANK, "987"))
    return next((each.bound[:1] for each in found if each.value == 987), "")
