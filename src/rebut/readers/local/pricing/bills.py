"""A tariff as rules: an amount for each term, a number for each count, and one formula for the total."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

from rebut.discourse.relations import Relation
from rebut.documents.outline import Sentence
from rebut.policy.drafting import Provision
from rebut.policy.formulas import Aggregate, Arithmetic, Assignment, Expression
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local.grouping import Matter
from rebut.readers.local.norms import Norm, is_numeric, tests
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.quantities import in_unit_of
from rebut.readers.local.numbers.rates import Rate
from rebut.readers.local.pricing.prices import TOTAL
from rebut.readers.local.pricing.tariffs import Entry, Tariff, tariffs
from rebut.readers.local.pricing.terms import Part, Stretch
from rebut.readers.local.vocabulary import Vocabulary, slug
from rebut.readers.local.wording import as_sentence


def _folded(sign: str, parts: Iterable[Expression]) -> Expression:
    return reduce(lambda left, right: Arithmetic(left, sign, right), parts)


def _in_lots(stretch: Stretch, rate: Rate) -> Quantity:
    measured = stretch.rate and stretch.rate.unit.kind
    one = in_unit_of(stretch.rate.unit, rate.unit) if stretch.rate and measured else 1
    return Quantity(stretch.count * one / rate.size)


class Bill:
    def __init__(self, tariff: Tariff, unit: str, vocabulary: Vocabulary) -> None:
        self.tariff, self._unit, self._vocabulary = tariff, unit, vocabulary
        self._first = tariff.entries[0]
        self._stem = slug(self._first.term.blanked)
        self._counts: dict[str, str] = {}
        self.provisions: list[Provision] = []
        self.name = self._total()

    def _declare(self, ending: str, meaning: str, unit: str, also: Iterable[str] = ()) -> str:
        others = tuple(each for each in dict.fromkeys(also) if each != meaning)
        return self._vocabulary.declare(
            Predicate(f"{self._stem}_{ending}", meaning, Kind.AMOUNT, others, unit)
        )

    def _set(self, name: str, values: Sequence[tuple[Expression, Entry]], usual: Expression) -> list[str]:
        """Rules that give an amount each value under its entry's conditions. Gives their labels."""
        labels = []
        is_price = values[0][1].term.part is Part.PRICE
        if not is_price and all(entry.conditions or entry.exemptions for _, entry in values):
            quotes = self._vocabulary.quotes([values[0][1].sentence])
            labels.append(f"{name}_usual")
            self.provisions.append(Provision(Assignment(name, usual), (), quotes, label=labels[0]))
        for at, (value, entry) in enumerate(sorted(values, key=lambda pair: bool(pair[1].conditions))):
            departs = not is_price or any(not each.conditions for _, each in values)
            departs = departs or bool(entry.norm and entry.norm.overrides)
            presumed = departs and entry.conditions and not is_numeric(tuple(entry.conditions))
            sentences = entry.norm.sentences if entry.norm else [entry.sentence]
            self.provisions.append(
                Provision(
                    Assignment(name, value),
                    self._vocabulary.body(entry.conditions, entry.exemptions),
                    self._vocabulary.quotes(sentences),
                    (Relation.EXCEPTION if presumed else Relation.CONDITION,),
                    overrides=() if entry.sentence.cells else tuple(labels),
                    label=f"{name}_r{at}",
                )
            )
            labels.append(f"{name}_r{at}")
        return labels

    def _waive(self, name: str, unit: str, waivers: Iterable[Norm], labels: Sequence[str]) -> None:
        self.provisions += [
            Provision(
                Assignment(name, Quantity(0, unit)),
                self._vocabulary.body(norm.conditions, norm.exemptions),
                self._vocabulary.quotes(norm.sentences),
                (Relation.CONDITION if norm.is_cell else Relation.EXCEPTION,),
                overrides=tuple(labels),
            )
            for norm in waivers
        ]

    def _part(self, entries: Sequence[Entry]) -> str:
        term = entries[0].term
        unit = term.value.unit
        name = self._declare(term.part, term.blanked, unit, (each.term.blanked for each in entries))
        labels = self._set(name, [(each.term.value, each) for each in entries], Quantity(0, unit))
        waivers = self.tariff.waivers if term.part is Part.PRICE else entries[0].waivers
        self._waive(name, unit, waivers, labels)
        return name

    def _number(self, key: str, meaning: str, unit: str = "") -> str:
        if key not in self._counts:
            self._counts[key] = self._vocabulary.declare(
                Predicate(slug(meaning), meaning, Kind.NUMBER, unit=unit)
            )
        return self._counts[key]

    def _count(self, rate: Rate, entry: Entry) -> Expression:
        free, most = entry.free.get(rate.key), entry.most.get(rate.key)
        asked = Rate(rate.noun, rate.size, "", rate.detail) if free and rate.manner == "extra" else rate
        count: Expression = self._number(f"{rate.key} {rate.size}", asked.meaning)
        count = Aggregate("min", (count, _in_lots(most, rate))) if most else count
        return (
            Aggregate("max", (Arithmetic(count, "-", _in_lots(free, rate)), Quantity(0))) if free else count
        )

    def _whole(self) -> str:
        return self._number("", as_sentence(f"{self._first.term.whole} is {BLANK}"), self._unit)

    def _counted(self, entries: Sequence[Entry], *more: Expression) -> Expression:
        entry = max(entries, key=lambda each: len(each.term.rates))
        return _folded(
            "*", [self._part(entries), *more, *(self._count(each, entry) for each in entry.term.rates)]
        )

    def _less_deductions(self, value: Expression) -> Expression:
        taken = [self._counted(each) for each in self.tariff.rivals(Part.EXCESS)]
        return Aggregate("max", (_folded("-", [value, *taken]), Quantity(0, self._unit))) if taken else value

    def _sum(self) -> Expression:
        """An excess comes off before a share is taken, and a discount before the extras are added."""
        tariff, is_share = self.tariff, bool(self._first.term.whole)
        value = self._counted(
            tariff.having(Part.PRICE), *([self._less_deductions(self._whole())] if is_share else [])
        )
        covered = [each for each in tariff.having(Part.EXTRA) if each.free]
        value = _folded("+", [value, *(self._counted([each]) for each in covered)])
        for rivals in tariff.rivals(Part.DISCOUNT, Part.SURCHARGE):
            sign = "-" if rivals[0].term.part is Part.DISCOUNT else "+"
            value = Arithmetic(value, "*", Arithmetic(Quantity(100, "percent"), sign, self._part(rivals)))
        extras = (self._counted(each) for each in tariff.rivals(Part.EXTRA) if each[0] not in covered)
        value = _folded("+", [value, *extras])
        return value if is_share else self._less_deductions(value)

    def _limited(self, value: Expression, entry: Entry) -> Expression:
        term = entry.term
        limit: Expression = self._part([Entry(term, entry.sentence, None)])
        if term.value.unit == "percent":
            limit = Arithmetic(limit, "*", self._whole())
        inner = {each.key for one in self.tariff.having(Part.PRICE) for each in one.term.rates}
        things = [each for each in term.rates if not each.is_period or each.key in inner]
        limit = _folded("*", [limit, *(self._count(each, entry) for each in things if each.key in inner)])
        limited = Aggregate("min" if term.part is Part.CAP else "max", (value, limit))
        return _folded(
            "*", [limited, *(self._count(each, entry) for each in things if each.key not in inner)]
        )

    def _captions(self) -> list[str]:
        """What the text around the prices says that they are for."""
        sentence, norm = self._first.sentence, self._first.norm
        labels = [test.text for test in tests(norm.conditions)] if norm and norm.is_cell else []
        heads = [each.text for each in (sentence.stem, sentence.heading) if each and each.section > 1]
        named = (
            [*labels, *heads] if sentence.cells or sentence.stem or len(sentence.text.split()) < 12 else []
        )
        named += [self.tariff.lead.text] if self.tariff.lead else []
        return [f"{each.rstrip('.:')}: {self._first.term.blanked}" for each in dict.fromkeys(named)]

    def _total(self) -> str:
        tariff, value = self.tariff, self._sum()
        bounds = tariff.having(Part.CAP, Part.FLOOR)
        if not self._first.term.whole:
            tariff.unread += [each.sentence for each in bounds if each.term.value.unit == "percent"]
            bounds = [each for each in bounds if each.term.value.unit != "percent"]
        value = reduce(self._limited, (each for each in bounds if not each.conditions), value)
        name = self._declare(TOTAL, f"In all it comes to {BLANK}.", self._unit, self._captions())
        sentences = [*(each.sentence for each in tariff.entries if not each.sentence.cells), *tariff.notes]
        quotes = self._vocabulary.quotes(sentences or [self._first.sentence])
        self.provisions.append(
            Provision(Assignment(name, value), (), quotes, (Relation.RESULT,), label=f"{name}_r")
        )
        labels = [f"{name}_r"]
        for entry in (each for each in bounds if each.conditions):
            self.provisions.append(
                Provision(
                    Assignment(name, self._limited(value, entry)),
                    self._vocabulary.body(entry.conditions, entry.exemptions),
                    self._vocabulary.quotes([entry.sentence]),
                    (Relation.CONDITION,),
                    overrides=tuple(labels),
                    label=f"{name}_r{len(labels)}",
                )
            )
            labels.append(f"{name}_r{len(labels)}")
        self._waive(name, self._unit, tariff.waivers, labels)
        return name

    @cached_property
    def norms(self) -> set[Norm]:
        return {each.norm for each in self.tariff.entries if each.norm} | set(self.tariff.waivers)

    def unread(self, unplaced: Iterable[Sentence]) -> list[Sentence]:
        """The sentences that may change the total and are not in it, given those that gave no rule."""
        used = {*self.tariff.notes, *(each.sentence for each in self.tariff.entries)}
        return [*self.tariff.unread, *(each for each in unplaced if each not in used)]


def bills(sentences: Sequence[Sentence], matters: Sequence[Matter], vocabulary: Vocabulary) -> list[Bill]:
    """A share of a sum is taken to be in the currency that the source uses most."""
    used = Counter(each.unit for one in sentences for each in figures(one.text) if each.kind == "money")
    currency = next((each for each, _ in used.most_common(1)), "")
    found = [each for each in tariffs(sentences, matters) if each.unit or currency]
    vocabulary.billed |= {
        (entry.sentence, entry.term.value)
        for each in found
        for entry in each.entries
        if entry.term.part is not Part.DISCOUNT  # it may be taken off a sum of the case too
    }
    return [Bill(each, each.unit or currency, vocabulary) for each in found]
