"""The sums that a drafted policy sets, indexed once, so that a claimed sum can find its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rebut.policy.formulas import Arithmetic, Assignment, Expression, names, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, in_unit_of, one_of
from rebut.readers.local.numbers.rates import Rate, rates
from rebut.readers.local.pricing.terms import Part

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


def plain_price(policy: Policy, amount: Predicate, outcome: Predicate) -> Priced:
    wordings = (amount.meaning, outcome.meaning, *outcome.also, outcome.opposite, *outcome.also_opposite)
    return Priced(amount, tuple(filter(None, wordings)), {amount: _values(policy, amount)})
