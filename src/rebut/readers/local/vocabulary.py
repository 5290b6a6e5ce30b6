"""Give conditions their names, and turn formulas over them into the bodies of rules."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from rebut.discourse.relations import Relation
from rebut.documents.document import Quote
from rebut.documents.outline import Sentence
from rebut.policy.drafting import Provision
from rebut.policy.formulas import AtLeast, Comparison, Condition, Literal, Not
from rebut.policy.quantity import Quantity
from rebut.policy.records import Closing, Kind, Predicate
from rebut.readers.local import wording
from rebut.readers.local.lexicon import cue, lexicon
from rebut.readers.local.norms import AnyOf, Exemption, Fails, Formula, Shown, Test, tests
from rebut.readers.local.numbers.aspects import side
from rebut.readers.local.numbers.figures import NO_YEAR, Figure
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.numbers.quantities import in_unit_of, number, quantity, symbol

_NAME_WORDS = 4
_CASE_OF = "This is a case of "


def slug(text: str) -> str:
    """A name of at least two words, so that it is never one of a policy file's keywords."""
    plain = unicodedata.normalize("NFKD", text.removeprefix(_CASE_OF)).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z0-9]+", plain.lower().replace("n't", " not").replace("'", ""))
    words = [word for word in words if word in ("no", "not") or not cue("common").fullmatch(word)][
        :_NAME_WORDS
    ]
    return "_".join(words if len(words) > 1 and words[0][0].isalpha() else ["is", *(words or ["so"])])


def _is_comparable(bounds: list[Figure]) -> bool:
    """Times of day and dates with no year come round again, so they are compared when a case is read."""
    cyclic = any(
        each.kind == "clock" or (isinstance(each.value, date) and each.value.year == NO_YEAR)
        for each in bounds
    )
    if not bounds or cyclic:
        return False
    ends = sorted(bounds, key=lambda each: each.bound[0] == "<")
    return in_unit_of(ends[0], ends[-1]) <= number(ends[-1])


class Vocabulary:
    """The predicates found so far, and the provisions that define the derived ones."""

    def __init__(self, quotes: Mapping[Sentence, Quote]) -> None:
        self._quotes = quotes
        self.predicates: dict[str, Predicate] = {}
        self.provisions: list[Provision] = []
        self.conditions: dict[Test, str] = {}
        self.billed: set[tuple[Sentence, Quantity]] = set()  #: figures that are terms of a bill
        self._numbers: dict[tuple[str, str], str] = {}
        self._switches: dict[frozenset[Condition], Literal] = {}

    def quotes(self, sentences: Iterable[Sentence]) -> tuple[Quote, ...]:
        return tuple(dict.fromkeys(self._quotes[sentence] for sentence in sentences))

    def declare(self, predicate: Predicate) -> str:
        """Add a predicate, numbering its name if that is taken."""
        name, count = predicate.name, 1
        while name in self.predicates:
            count += 1
            name = f"{predicate.name}_{count}"
        self.predicates[name] = replace(predicate, name=name)
        return name

    def body(
        self, formulas: Iterable[Formula], exemptions: Iterable[Exemption] = ()
    ) -> tuple[Condition, ...]:
        found = [condition for formula in formulas for condition in self._lower(formula, holds=True)]
        return tuple(dict.fromkeys([*found, *(Not(self.switch(exemption)) for exemption in exemptions)]))

    def switch(self, exemption: Exemption) -> Literal:
        body = self.body([exemption.condition], exemption.exemptions)
        if frozenset(body) not in self._switches:
            texts = [test.text for test in tests([exemption.condition])]
            meaning = (
                f"An exception applies: {texts[0][:1].lower()}{texts[0][1:]}"
                if len(texts) == 1
                else "An exception applies."
            )
            head = Literal(self.declare(Predicate(f"except_{slug(texts[0])}", meaning, Kind.SWITCH)))
            self.provisions.append(
                Provision(head, body, self.quotes(exemption.sentences), (Relation.EXCEPTION,))
            )
            self._switches[frozenset(body)] = head
        return self._switches[frozenset(body)]

    def _lower(self, formula: Formula, *, holds: bool) -> list[Condition]:
        """Conditions that must all hold, with negation pushed down to the tests by De Morgan's laws."""
        if isinstance(formula, Test):
            return [Literal(self._condition(formula), not holds)]
        if isinstance(formula, Fails):
            return self._lower(formula.part, holds=not holds)
        if isinstance(formula, Shown):
            switch = self.switch(Exemption(formula.part, [formula.sentence]))
            return [switch if holds else Not(switch)]
        parts = [self._lower(part, holds=holds) for part in formula.parts]
        needed = formula.count if isinstance(formula, AnyOf) else len(parts)
        needed = needed if holds else len(parts) - needed + 1
        if needed == len(parts):
            return [condition for part in parts for condition in part]
        return [
            AtLeast(
                needed,
                tuple(part[0] if len(part) == 1 else AtLeast(len(part), tuple(part)) for part in parts),
            )
        ]

    def _condition(self, test: Test) -> str:
        if test in self.conditions:
            return self.conditions[test]
        bounds = limits(test.text)
        compared = _is_comparable(bounds)
        closing = Closing.CLOSED if compared else Closing.OPEN
        predicate = Predicate(slug(test.text), test.text, closing=closing)
        if test.text.startswith(_CASE_OF):
            kind = test.text.removeprefix(_CASE_OF).rstrip(".")
            predicate = replace(
                predicate, opposite=f"This is not a case of {kind}.", question=f"Is this a case of {kind}?"
            )
        name = self.conditions[test] = self.declare(predicate)
        if compared:
            measured = self._number(test.text, bounds)
            body = tuple(
                Comparison(
                    measured, each.bound, each.value if isinstance(each.value, date) else quantity(each)
                )
                for each in bounds
            )
            self.provisions.append(
                Provision(Literal(name), body, self.quotes([test.sentence]), (Relation.CONDITION,))
            )
        return name

    def _number(self, text: str, bounds: list[Figure]) -> str:
        meaning, limit = wording.blanked(text, bounds), bounds[0]
        words = text[limit.start : limit.end].lower()
        if limit.kind and slug(meaning) == slug(""):
            meaning = f"The {lexicon()['nouns'].get(limit.kind, limit.kind)} is {wording.BLANK}."
        elif limit.kind == "length" and side(words) and not side(meaning):
            meaning = meaning.replace(wording.BLANK, f"{wording.BLANK} {side(words)}")
        elif limit.kind == "time" and re.search("last|past|previous|preceding", words) and "_." in meaning:
            meaning = meaning.replace(wording.BLANK, f"{wording.BLANK} ago")
        elif limit.kind == "time" and words.startswith("within"):  # else "9 days of delivery"
            meaning = meaning.replace(f"{wording.BLANK} of ", f"{wording.BLANK} from ")
        elif limit.bound == "<=" and meaning.startswith(f"It is for {wording.BLANK} "):
            meaning = meaning.replace("for ", "", 1)
        elif re.search("younger|older", words) and not cue("age").search(meaning):
            meaning = meaning.replace(wording.BLANK, f"aged {wording.BLANK}")
        key = (meaning, limit.unit if limit.kind == "money" else limit.kind)
        if key not in self._numbers:
            kind = Kind.DATE if limit.kind == "date" else Kind.NUMBER
            name = f"{slug(meaning).removeprefix('is_')}_{'date' if kind is Kind.DATE else 'value'}"
            name = name.replace("value_value", "the_value")
            name = name if name[0].isalpha() else f"the_{name}"
            self._numbers[key] = self.declare(Predicate(name, meaning, kind, unit=symbol(limit.unit)))
        return self._numbers[key]
