"""The sums that a drafted policy sets, indexed once, so that a claimed sum can find its own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rebut.policy.formulas import Arithmetic, Assignment, Expression, names, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, in_unit_of, one_of, quantity
from rebut.readers.local.numbers.rates import Rate, rates
from rebut.readers.local.pricing.terms import Part
from rebut.readers.local.wording import blanked, is_negative

TOTAL = "total"
_ENDING = re.compile(rf"_({'|'.join([*Part, TOTAL])})(?:_\d+)?$")


def stems(text: str) -> set[str]:
    """The words that say what a sum is for."""
    words = (each.removesuffix("s") for each in re.findall(r"[a-z]{3,}", text.lower()))
    empty = (cue("common"), cue("attribute"), cue("auxiliary"), cue("preposition"), cue("subject"))
    return {each[:5] for each in words if not any(kind.fullmatch(each) for kind in empty)}


def topic(text: str) -> str:
    """A text without its sums, whose size says nothing of what they are for."""
    for each in reversed([each for each in figures(text) if each.kind in ("money", "share")]):
        text = text[: each.start] + BLANK + text[each.end :]
    return text.replace(BLANK, "this much")


@dataclass(frozen=True, eq=False)
class Priced:
    """An amount and its listed values. A bill's total also has `parts`, and `numbers` from the case."""

    amount: Predicate
    wordings: tuple[str, ...]
    values: dict[Predicate, list[Quantity]]
    parts: dict[Predicate, Part] = field(default_factory=dict)
    numbers: tuple[Predicate, ...] = ()
    counts: dict[Predicate, tuple[str, ...]] = field(default_factory=dict)  #: what each part is multiplied by
    outcome: Predicate | None = None  #: the one that an amount outside a bill belongs to
    is_stated: bool = False  #: the amount is not among the policy's own

    def lists(self, figure: Figure, part: Predicate | None = None) -> bool:
        """Whether the source gives this very figure, for a part or for any."""
        return any(
            alike(figure, one_of(value.unit)) and in_unit_of(figure, one_of(value.unit)) == value.magnitude
            for each in ([part] if part else self.values)
            for value in self.values[each]
        )

    def rates_of(self, part: Predicate) -> tuple[Rate, ...]:
        before, _, after = part.meaning.partition(BLANK)
        return rates(before, after)

    def keys_of(self, role: Part) -> set[str]:
        return {rate.key for part in self.parts if self.parts[part] is role for rate in self.rates_of(part)}

    def is_metered(self, number: Predicate) -> bool:
        """Whether a count is due "for each" one that occurs, as against a subscription's "a month"."""
        users = (part for part in self.parts if number.name in self.counts[part])
        return any(re.search(r"\bfor (?:each|every)\b", each.meaning, re.I) for each in users)


def _values(policy: Policy, amount: Predicate) -> list[Quantity]:
    heads = (rule.head for rule in policy.rules_for(amount.name))
    found = (each.value for each in heads if isinstance(each, Assignment))
    return [each for each in found if isinstance(each, Quantity) and each.magnitude]


def _first_factor(value: Expression) -> Expression:
    return _first_factor(value.left) if isinstance(value, Arithmetic) and value.operator == "*" else value


def bills_of(policy: Policy) -> Iterator[Priced]:
    """Each total whose terms are named for what they do, as the local reader names them."""
    for total in policy.vocabulary.values():
        ending = _ENDING.search(total.name)
        if total.kind is not Kind.AMOUNT or not ending or ending[1] != TOTAL:
            continue
        heads = [rule.head for rule in policy.rules_for(total.name)]
        used = [policy.vocabulary[name] for name in names(heads)]
        roles = {each: _ENDING.search(each.name) for each in used if each.kind is Kind.AMOUNT}
        found = {each: Part(role[1]) for each, role in roles.items() if role and role[1] != TOTAL}
        numbers = tuple(each for each in used if each.kind is Kind.NUMBER)
        products = [each for each in parts(heads) if isinstance(each, Arithmetic)]
        counted = {
            part: tuple(
                each.name
                for each in numbers
                if each.name in names(one for one in products if _first_factor(one) == part.name)
            )
            for part in found
        }
        wordings = tuple(text for part in found for text in (part.meaning, *part.also)) + total.also
        if found:
            yield Priced(
                total, wordings, {each: _values(policy, each) for each in found}, found, numbers, counted
            )


def _plain(policy: Policy, amount: Predicate, outcome: Predicate) -> Priced:
    """An outcome's wordings say what its amount is for, but for those that set another amount."""
    kind = one_of(amount.unit).kind
    worded = (outcome.meaning, *outcome.also, outcome.opposite, *outcome.also_opposite)
    unpriced = (each for each in worded if each and all(one.kind != kind for one in figures(each)))
    stages = [policy.vocabulary[name] for name in policy.reach(amount.name)]
    values = [value for each in stages if each.meaning == amount.meaning for value in _values(policy, each)]
    return Priced(amount, (amount.meaning, *amount.also, *unpriced), {amount: values}, outcome=outcome)


def _stated(outcome: Predicate) -> Iterator[Priced]:
    """The sums of an outcome that holds in every case, for which the policy has no amount."""
    for text in (outcome.meaning, *outcome.also):
        sums = [each for each in figures(text) if each.kind == "money"]
        if len(sums) == 1 and not sums[0].bound and not is_negative(text):
            amount = Predicate("stated_amount", blanked(text, sums), Kind.AMOUNT, unit=sums[0].unit)
            yield Priced(
                amount, (amount.meaning,), {amount: [quantity(sums[0])]}, outcome=outcome, is_stated=True
            )


def prices_of(policy: Policy, amounts: Mapping[str, Sequence[Predicate]]) -> list[Priced]:
    """`amounts` are those of each outcome. Bare statements are listed only as rivals to a rule's sums."""
    bills = list(bills_of(policy))
    plain = [_plain(policy, each, policy.vocabulary[name]) for name in amounts for each in amounts[name]]
    billed = {
        quote
        for bill in bills
        for part in bill.parts
        for rule in policy.rules_for(part.name)
        for quote in rule.quotes
    }
    firm = (
        each
        for each in policy.vocabulary.values()
        if each.kind is Kind.OUTCOME and each.name not in amounts and (bills or plain)
        if not any(rule.body or billed.intersection(rule.quotes) for rule in policy.rules_for(each.name))
    )
    return [*bills, *plain, *(price for each in firm for price in _stated(each))]
