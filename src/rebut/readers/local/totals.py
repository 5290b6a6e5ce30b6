"""Which of a written policy's amounts a figure claims: the whole, a part of it, or one item's share."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from rebut.discourse.relations import Relation
from rebut.policy.formulas import Aggregate, Assignment, Comparison, Expression, Value, names, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local.additions import Additions
from rebut.readers.local.corrections import subject_of, topic_of
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, in_unit_of, number, one_of

_SAME_WORDS = 0.92
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_ONE = re.compile(rf"\b(?:each|per|apiece|other|another|last|{'|'.join(_ORDINALS)})\b", re.I)
_MAKES = re.compile(r"(?:\bmak(?:es|ing)|=) $")
_ONES_OWN = re.compile(r"\byour(?: own)? (?:fare|ticket|entry)\b|\bfor you\b(?! \w)|\byours\b", re.I)
_OF_SPEAKER = re.compile(r"\b(?:I'm|I am|me|myself)\W+$", re.I)
_MONEY_WORDS = re.compile(r"(?:com|mak|ow|du|wil|ll|would|gets?|back|one|each)\w{0,2}")


def _stems(text: str) -> set[str]:
    """The words that say what a sum is for."""
    words = [each.removesuffix("s") for each in re.findall(r"[a-z]{3,}", cue("total").sub("", text).lower())]
    empty = (cue("common"), cue("attribute"), cue("auxiliary"), _MONEY_WORDS)
    return {each[:5] for each in words if not any(kind.fullmatch(each) for kind in empty)}


def is_bare_sum(text: str) -> bool:
    """Whether a text gives a sum and not what it is for: "That's £11 in total."."""
    return bool(cue("total").search(text)) or not _stems(text)


@dataclass
class Totals:
    policy: Policy
    answer: str
    evidence: Evidence
    facts: Facts
    additions: Additions
    judge: Judges

    def family(self, amount: Predicate) -> list[Predicate]:
        """The one whole that an amount goes into, and then its parts. Empty if there is no such whole."""
        policy = self.policy
        amounts = [
            each
            for each in policy.vocabulary.values()
            if each.kind is Kind.AMOUNT and each.unit == amount.unit
        ]
        used = {name for each in amounts for name in policy.dependencies.get(each.name, ())}
        wholes = [
            each for each in amounts if each.name not in used and amount.name in policy.reach(each.name)
        ]
        found = [policy.vocabulary[name] for each in wholes for name in policy.reach(each.name)]
        found = [each for each in found if each in amounts]
        return found if len(wholes) == 1 and len(found) > 1 else []

    def claimed(self, text: str, figure: Figure, family: list[Predicate]) -> Comparison | None:
        """A sum is about the whole, unless its words single out a part. None if they do not say which."""
        whole, *pieces = family
        self.facts.read(self.policy.inputs_for(whole.name))
        value = Quantity(in_unit_of(figure, one_of(whole.unit)), whole.unit)
        words = _own_words(text, figure)
        own = _stems(words) - _stems(whole.meaning)
        filled = [each.meaning.replace(BLANK, text[figure.start : figure.end]) for each in pieces]
        likeness = dict(zip(pieces, self.judge.embed(filled) @ self.judge.embed([words])[0], strict=True))
        named = [
            each
            for each in pieces
            if likeness[each] > _SAME_WORDS or own & _stems(" ".join([each.meaning, *each.also]))
        ]
        sums_up, item = _is_total(text, figure), self._item(words, whole)
        singles = not sums_up and bool(item or _ONE.search(words) or figure.per)
        if not named and not singles and (sums_up or not self._totals_another(figure)):
            return Comparison(whole.name, figure.bound or "=", value)
        if not named and len(pieces) > 1:
            # Only its topic can tell which part this is, and a fee for all items is no item's share.
            shared = [each for each in pieces if not self._is_per_item(each) and not singles]
            named = shared if len(shared) == 1 and _stems(words) & _stems(shared[0].meaning) else []
            if not named:
                return None
        part = max(named or pieces, key=likeness.__getitem__)
        subject: Expression | None = part.name
        if self._is_per_item(part) and item:
            subject = self._of_item(part, item)
        elif self._is_per_item(part) and not singles:
            subject = self._summed(part, whole) if named else None
        return Comparison(subject, figure.bound or "=", value) if subject else None

    def describes_items(self, figure: Figure) -> bool:
        """Whether a figure only repeats how many items there are, or what one of them measures."""
        return any(
            (not figure.kind and len(values) == figure.value) or _as_value(figure, each) in values
            for each, values in self._items.items()
        )

    @property
    def _items(self) -> dict[Predicate, tuple[Value, ...]]:
        read = {name: fact.value for name, fact in self.facts.found.items() if fact}
        found = (read | self.evidence.known).items()
        return {self.policy.vocabulary[name]: values for name, values in found if isinstance(values, tuple)}

    def _totals_another(self, figure: Figure) -> bool:
        """Whether the answer gives some other figure as the total, which makes this one a step."""
        sums = [each for each in figures(self.answer) if alike(each, figure)]
        return any(
            each.value != figure.value
            and (
                _is_total(self.answer, each) or (len(sums) > 2 and 2 * number(each) == sum(map(number, sums)))
            )
            for each in sums
        )

    def _is_per_item(self, amount: Predicate) -> bool:
        formulas = parts(rule.head for rule in self.policy.rules)
        summed = (each for each in formulas if isinstance(each, Aggregate) and len(each.arguments) == 1)
        return amount.name in self.policy.reach(*names(summed))

    def _item(self, words: str, whole: Predicate) -> Comparison | None:
        """What marks out the one item that the words name: "the second", "the 6 kg one", "the lamp"."""
        for each, values in self._items.items():
            given: list[Value | None] = [
                _as_value(figure, each) for figure in figures(words) if each.unit != whole.unit
            ]
            given += [
                value
                for value, ordinal in zip(values, _ORDINALS, strict=False)
                if re.search(rf"\b{ordinal}\b", words, re.I)
            ]
            given = given or self._called(words, each)
            if len(meant := {value for value in values if value in given}) == 1 < len(values):
                return Comparison(each.name, "=", meant.pop())
        return None

    def _called(self, words: str, predicate: Predicate) -> list[Value | None]:
        """The case's values for the thing that these words name. "Yours" is the speaker's own."""
        said = [(each.text, figure) for each in self.evidence.said for figure in figures(each.text)]
        topic = topic_of(words) - topic_of(" ".join(each.meaning for each in self._measured))
        named = [figure for text, figure in said if topic & subject_of(text, figure)]
        amounts = [each for each in figures(self.answer) if each.kind == "money"]
        if not named and len(amounts) > 1 and _ONES_OWN.search(words):
            named = [figure for text, figure in said if _OF_SPEAKER.search(text[: figure.start])]
        unit = one_of(predicate.unit)
        return [
            _as_value(each if each.kind else replace(each, unit=unit.unit, kind=unit.kind), predicate)
            for each in named
        ]

    @property
    def _measured(self) -> list[Predicate]:
        return [each for each in self.policy.vocabulary.values() if each.kind in (Kind.NUMBER, Kind.AMOUNT)]

    def _added(self, part: Predicate, meaning: str, value: Expression, *body: Comparison) -> str:
        name = self.additions.declare(Predicate(part.name, meaning, Kind.AMOUNT, unit=part.unit))
        self.additions.rule(Assignment(name, value), body, (), Relation.RESULT)
        return name

    def _of_item(self, part: Predicate, item: Comparison) -> str:
        its = self._added(part, part.meaning, part.name, item)
        return self._added(part, part.meaning, Aggregate("max", (its,)))

    def _summed(self, part: Predicate, whole: Predicate) -> str:
        total = Aggregate("sum", (part.name,))
        if [rule.head for rule in self.policy.rules_for(whole.name)] == [Assignment(whole.name, total)]:
            return whole.name
        return self._added(part, f"For all the items together: {part.meaning}", total)


def _as_value(figure: Figure, predicate: Predicate) -> Quantity | None:
    unit = one_of(predicate.unit)
    return Quantity(in_unit_of(figure, unit), predicate.unit) if alike(figure, unit) else None


def _is_total(text: str, figure: Figure) -> bool:
    return bool(cue("total").search(_own_words(text, figure)) or _MAKES.search(text[: figure.start]))


def _own_words(text: str, figure: Figure) -> str:
    """The clause that holds a figure, where a text has several of its kind."""
    if sum(each.kind == figure.kind for each in figures(text)) == 1:
        return text
    joints = [each.span() for each in re.finditer(r"[.,;]\s|(?<=\d):\s|\n|[+=]|\b(?:and|plus|so)\b", text)]
    start = max([0, *(end for _, end in joints if end <= figure.start)])
    return text[start : min([len(text), *(begin for begin, _ in joints if begin >= figure.end)])]
