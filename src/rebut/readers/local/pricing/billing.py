"""Find the bill that a claimed sum is about, and read from the case the counts that its total needs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rebut.discourse.relations import Relation
from rebut.policy.case import Fact
from rebut.policy.formulas import Arithmetic, Assignment, Comparison, Expression, Literal
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local.additions import Additions
from rebut.readers.local.catalogue import Catalogue, plain_text
from rebut.readers.local.evidence import Evidence, Piece
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.measures import base_sum
from rebut.readers.local.numbers.counts import Count, counts, is_doubtful, is_vague, things
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, claimed_sign, in_unit_of, one_of
from rebut.readers.local.numbers.rates import ONE_PERIOD, Rate, periods, rates
from rebut.readers.local.pricing.prices import Priced, stems
from rebut.readers.local.pricing.terms import FLAT, Part, terms

_CHANGES = (Part.DISCOUNT, Part.SURCHARGE, Part.EXTRA, Part.EXCESS)
_SOME = re.compile(r"\b(?:one|two|three|four|\d+|some|half) of (?:them|which|those|these)\b", re.I)
_LATER_ONE = re.compile(r"\b(?:second|third|fourth|younger|cheaper|cheapest)\b", re.I)
_ADDED_UP = re.compile(r"\bdaily \w+s (?:\w+ )?(?:come to|total|add up to)\b")
_TAX = r"\b(?:VAT|tax)"
_WITH_TAX = re.compile(rf"\b(?:inc\w*\.?|with|after)(?: of)? {_TAX}", re.I)


@dataclass
class Billing:
    answer: str
    catalogue: Catalogue
    evidence: Evidence
    facts: Facts
    additions: Additions
    judge: Judges

    def claimed(self, text: str, figure: Figure, bill: Priced) -> Comparison | None:
        """What a figure claims of a bill: one of its terms, or the total. None if that is unclear."""
        own = rates("", text[figure.end :])
        if part := self._part(text, figure, bill, own):
            self.facts.read(self.catalogue.policy.inputs_for(part.name))
            return Comparison(part.name, "=", Quantity(in_unit_of(figure, one_of(part.unit)), part.unit))
        total = bill.amount
        if not alike(figure, one_of(total.unit)):
            return None
        value: Expression = total.name
        # "Your daily charges come to £20" is a total, and no rate.
        keys = {each.key for each in (*own, *(() if _ADDED_UP.search(text) else periods(text)))}
        for number in bill.numbers:
            rate = Rate.asked_by(number.meaning)
            if number.name not in self.facts.found:
                self.facts.found[number.name] = (
                    self._count(number, rate, text, figure, bill, keys) if rate else self._sum(number)
                )
            fact = self.facts.found[number.name]
            if rate and rate.key in keys and fact and fact.value not in (Quantity(0), Quantity(1)):
                value = Arithmetic(value, "/", number.name)
        several = self._several(text, bill)
        if several is None or self._is_mixed_party(bill, several) or self._changes_only_some(bill):
            return None
        if self._may_be_changed() or self._adds_tax(text, bill):
            return None
        value = Arithmetic(value, "*", Quantity(several)) if several != 1 else value
        if value != total.name:
            name = self.additions.declare(replace(total, name="amount_claimed"))
            quotes = self.catalogue.policy.rules_for(total.name)[0].quotes
            self.additions.rule(Assignment(name, value), (), quotes, Relation.RESULT)
            value = name
        self.facts.read(self.catalogue.policy.inputs_for(total.name))
        claimed = Quantity(in_unit_of(replace(figure, per=""), one_of(total.unit)), total.unit)
        return Comparison(value, claimed_sign(text, figure), claimed)

    def is_a_count(self, figure: Figure, bill: Priced) -> bool:
        """Whether a figure of a claim only says how many there are: "for the three of you"."""
        told = (self.facts.found.get(each.name) for each in bill.numbers)
        counted = any(fact and fact.value == Quantity(in_unit_of(figure, figure)) for fact in told)
        return figure.kind != "money" and (counted or figure.value == 1)

    def _part(self, text: str, figure: Figure, bill: Priced, own: Sequence[Rate]) -> Predicate | None:
        """The term that a figure is about, where it is not about the total."""
        fitting = [each for each in bill.parts if alike(figure, one_of(each.unit))]
        if not alike(figure, one_of(bill.amount.unit)):
            return max(fitting, key=lambda each: bill.lists(figure, each), default=None)
        if figure.bound == "<=":
            return next((each for each in fitting if bill.parts[each] is Part.CAP), None)
        if cue("total").search(text) and sum(each.kind == figure.kind for each in figures(text)) == 1:
            return None
        if fee := FLAT.search(text):
            flat = [each for each in fitting if fee.group().lower() in each.meaning.lower()]
            if len(flat) == 1 and sum(each.kind == figure.kind for each in figures(text)) == 1:
                return flat[0]
        prices = [each for each in bill.parts if bill.parts[each] is Part.PRICE]
        usual = stems(" ".join(wording for each in prices for wording in (each.meaning, *each.also)))
        is_step = any(alike(each, figure) and each.value > figure.value for each in figures(self.answer))  # type: ignore[operator]
        for part in (each for each in fitting if bill.lists(figure, each)):
            named = stems(text) & stems(part.meaning) - usual or cue("addition").search(text)
            if is_step or (
                named and bill.parts[part] in (Part.EXTRA, Part.EXCESS) and (own or not bill.counts[part])
            ):
                return part
            rated = own and {each.key for each in own} == {each.key for each in bill.rates_of(part)}
            varied = any(each in (Part.DISCOUNT, Part.SURCHARGE) for each in bill.parts.values()) or any(
                role is Part.EXTRA and set(bill.counts[each]) <= set(bill.counts[part])
                for each, role in bill.parts.items()
            )
            if rated and (part not in prices or not varied):
                return part
        return None

    def _sum(self, number: Predicate) -> Fact | None:
        unit = one_of(number.unit)
        unit = replace(unit, per=next((each.key for each in periods(number.meaning)), ""))
        found = base_sum(self.evidence, number.meaning, unit, self.judge)
        return Fact(number.name, Quantity(found.low, number.unit), quote=found.quote) if found else None

    def _count(
        self, number: Predicate, rate: Rate, text: str, figure: Figure, bill: Priced, keys: set[str]
    ) -> Fact | None:
        """`keys` are the rates that the claim is itself stated in."""
        case, sums_up = self.evidence.text, bool(cue("total").search(text))
        recurs = rate.recurs and not bill.is_metered(number)
        claimed = counts(text[: figure.start] + text[figure.end :], rate) if rate.key not in keys else []
        if recurs and not claimed and (rate.key in keys or not sums_up):
            return Fact(number.name, Quantity(1))
        found = counts(case, rate, self.evidence.as_of)
        if len({each.value for each in found}) > 1:
            found = self._likeliest(found, rate)
        if found:
            quote = Piece(tuple(self.evidence.said)).at(found[0].place).quote
            # "For each hour" does not say what half of one costs.
            part = found[0].value.denominator > 1 and rate.is_period and bill.is_metered(number)
            priced = (each for each in bill.parts if bill.parts[each] is Part.PRICE)
            mixed = found[0].is_sum and any(len(bill.values[each]) > 1 for each in priced)
            sure = len(found) == 1 and not (part or mixed or is_doubtful(case, found[0]))
            return Fact(number.name, Quantity(found[0].value) if sure else None, quote=quote)
        usual = self._usual(number, rate, text, figure, bill, keys)
        return None if usual is None else Fact(number.name, Quantity(usual))

    def _likeliest(self, found: list[Count], rate: Rate) -> list[Count]:
        """Of several counts, the one whose own words repeat most of the rate's."""
        case = self.evidence.text
        wanted = stems(rate.detail)
        shared = [len(wanted & stems(re.split(r"[.,;:] | and ", case[each.place :])[0])) for each in found]
        return [each for each, count in zip(found, shared, strict=True) if count == max(shared)]

    def _usual(
        self, number: Predicate, rate: Rate, text: str, figure: Figure, bill: Priced, keys: set[str]
    ) -> int | None:
        """The count that goes without saying, if there is one."""
        case, users = self.evidence.text, [each for each in bill.parts if number.name in bill.counts[each]]
        named = rate.is_period and any(ONE_PERIOD.match(each.meaning) for each in users)
        single = rate.is_period and re.search(rf"\b(?:one|a single|this|that|the) {rate.noun}\b", text, re.I)
        if rate.key in keys or named or single or (rate.recurs and not bill.is_metered(number)):
            return 1
        optional = [each for each in users if bill.parts[each] is Part.EXTRA and self._is_optional(each)]
        if users and optional == users and not any(map(self._is_taken, users)):
            return 0
        if rate.unit.kind or is_vague(case, rate):
            return None
        if rate.noun == "item":
            prices = (each for each in bill.parts if bill.parts[each] is Part.PRICE)
            listed = any(bill.lists(figure, each) for each in prices) and not cue("total").search(text)
            return 1 if listed else None
        if cue("total").search(text) and self._counts_other_things(bill):
            return None  # "five pictures" may be the tariff's photographs
        mentioned = re.search(rf"\b{re.escape(rate.noun)}\b", case, re.I) or rate.key == "person"
        only_extra = users and all(bill.parts[each] is Part.EXTRA for each in users)
        unsaid = only_extra and not optional and not mentioned and rate.key not in bill.keys_of(Part.PRICE)
        return 0 if unsaid else 1

    def _counts_other_things(self, bill: Priced) -> bool:
        """Whether the case counts something that the bill has no rate for, and nothing that it has."""
        asked = filter(None, (Rate.asked_by(each.meaning) for each in bill.numbers))
        case = self.evidence.text
        return any(count.value > 1 for count, _ in things(case)) and not any(counts(case, r) for r in asked)

    def _is_optional(self, part: Predicate) -> bool:
        return bool(self.catalogue.policy.inputs_for(part.name))

    def _is_taken(self, part: Predicate) -> bool:
        """Whether the case may meet a condition of an extra."""
        inputs = self.catalogue.policy.inputs_for(part.name)
        self.facts.read(inputs)
        return any(
            fact and fact.value is not False for each in inputs if [fact := self.facts.found[each.name]]
        )

    def _several(self, text: str, bill: Priced) -> Fraction | None:
        """How many of the thing are claimed for, where its price does not say "each". None if unclear."""
        counted = {rate.key for each in bill.numbers if (rate := Rate.asked_by(each.meaning))}
        if any(not Rate(each).is_period and not Rate(each).unit.kind for each in counted):
            return Fraction(1)
        found = [count.value for count, noun in things(text) if noun and Rate(noun).key not in counted]
        if found:
            return found[0] if len(found) == 1 else None
        priced = stems(" ".join(each.meaning for each in bill.parts if bill.parts[each] is Part.PRICE))
        found = [
            count.value
            for count, noun in things(self.evidence.text)
            if count.value != 1 and stems(noun) & priced and Rate(noun).key not in counted
        ]
        if not found or re.search(r"\b(?:each|per|apiece)\b", text):
            return Fraction(1)
        return found[0] if len(found) == 1 and cue("total").search(text) else None

    def _changes_only_some(self, bill: Priced) -> bool:
        """Whether a change that the case meets is for some of its units, which one formula cannot show."""
        changes = (each for each in bill.parts if bill.parts[each] in _CHANGES)
        partial = (
            each for each in changes if _SOME.search(self.evidence.text) or _LATER_ONE.search(each.meaning)
        )
        return any(map(self._is_taken, partial))

    def _adds_tax(self, text: str, bill: Priced) -> bool:
        """Whether a sum is said to hold a tax that the source's prices may leave out."""
        quoted = (each.text for each in self.catalogue.statements)
        taxed = any(re.search(_TAX, each.meaning, re.I) for each in bill.parts)
        return bool(_WITH_TAX.search(text)) and not taxed and not any(map(_WITH_TAX.search, quoted))

    def _may_be_changed(self) -> bool:
        """Whether the case meets a discount or a surcharge that stands apart from every bill."""
        catalogue, policy = self.catalogue, self.catalogue.policy
        billed = {
            quote for each in catalogue.prices if each.parts for quote in catalogue.quotes(each.amount.name)
        }
        for other in (each for each in catalogue.prices if each.outcome and not each.is_stated):
            quotes = {quote for rule in policy.rules_for(other.amount.name) for quote in rule.quotes}
            if any(each.part in _CHANGES for quote in quotes - billed for each in terms(plain_text(quote))):
                inputs = policy.inputs_for(other.amount.name)
                self.facts.read(inputs)
                if any(self.facts.bear_out(Literal(each.name)) for each in inputs):
                    return True
        return False

    def _is_mixed_party(self, bill: Priced, several: Fraction) -> bool:
        """Whether people who may pay different prices are counted together. One case has one age."""
        asked = ((each, Rate.asked_by(each.meaning)) for each in bill.numbers)
        heads = [each.name for each, rate in asked if rate and rate.key == "person"]
        prices = [each for each in bill.parts if bill.parts[each] is not Part.EXTRA]
        if several == 1 and not any(set(heads) & set(bill.counts[each]) for each in prices):
            return False
        inputs = (each for part in prices for each in self.catalogue.policy.inputs_for(part.name))
        by_age = any(
            cue("child").search(each.meaning)
            or re.search(r"\b(?:adults?|children|aged?|under)\b", each.meaning, re.I)
            for each in inputs
            if each.kind is Kind.CONDITION and BLANK not in each.meaning
        )
        nouns = {noun for _, noun in things(self.evidence.text)}
        return by_age and bool(cue("child").search(self.evidence.text) or nouns & {"child", "kid"})
