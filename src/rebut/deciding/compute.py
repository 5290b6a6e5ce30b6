"""Computing numbers, dates and choices: each comparison becomes a fact that the reasoner can use."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from rebut import logic
from rebut.deciding.scope import Scope
from rebut.deciding.standing import Standing, all_of
from rebut.deciding.verdict import Reason
from rebut.errors import ProgramError
from rebut.logic import Literal as Atom
from rebut.policy.bounds import Bound, implications
from rebut.policy.choices import is_a, possible
from rebut.policy.computing import compute, holds
from rebut.policy.formulas import (
    Aggregate,
    Arithmetic,
    Assignment,
    AtLeast,
    Comparison,
    Expression,
    Formula,
    Literal,
    Not,
    Symbol,
    Tally,
    Total,
    Value,
    names,
    written,
)
from rebut.policy.quantity import Quantity, UnitError
from rebut.policy.records import Closing
from rebut.policy.units import powers


class Itemised(Scope, Protocol):
    """A case as a whole, or as it is for one of several items."""

    measures: Measures

    def is_settled(self, name: str) -> bool: ...

    def for_item(self, item: int | None) -> Itemised: ...


@dataclass(frozen=True)
class Measured:
    """An expression with the case's values put in, and its value if `standing` holds."""

    standing: Standing
    filled: Expression | None = None
    value: Value | None = None


class Measures:
    def __init__(self, scope: Itemised, counts: Mapping[str, int], supposed: Sequence[Comparison]) -> None:
        self._scope, self._counts, self._supposed = scope, counts, supposed
        self.rules: dict[Atom, logic.Rule] = {}
        self.bounds: dict[Atom, Bound] = {}
        self.reads: dict[Atom, frozenset[str]] = {}
        self._disputed: set[Atom] = set()

    def measure(self, expression: Expression) -> Measured:
        match expression:
            case str():
                return self._named(expression)
            case Arithmetic(left, sign, right):
                sides = [self.measure(left), self.measure(right)]
                return _computed(expression, sides, lambda filled: Arithmetic(filled[0], sign, filled[1]))
            case Aggregate(function, arguments):
                if self.is_total(expression):
                    items = [item for each in arguments for item in self._items(each)]
                else:
                    items = [self.measure(each) for each in arguments]
                return _computed(expression, items, lambda filled: Aggregate(function, tuple(filled)))
            case Tally():
                return self._tally(expression)
        assert not isinstance(expression, Total), "the program is not ground"
        return Measured(Standing(True), expression, expression)

    def _tally(self, tally: Tally) -> Measured:
        """It has a value once it is known of every instance whether it counts, and if so, with what."""
        items = []
        for where, value in tally.items:
            counts = self._scope.judge(where)
            if counts.truth is None:
                items.append(Measured(counts))
            else:
                items.append(Measured(counts if counts.truth else ~counts))
                items += [self.measure(value)] if counts.truth else ()
        if tally.function in ("min", "max") and all(
            each.value is None and each.standing.truth for each in items
        ):
            return Measured(Standing.open(Reason.NOT_COVERED, Literal("")))
        found = _computed(tally, items, lambda filled: Aggregate(tally.function, tuple(filled)))
        return replace(found, filled=found.value) if tally.function == "count" else found

    def is_total(self, aggregate: Aggregate) -> bool:
        """Whether it is taken over all items. In the rule for one item, `min(price, £40)` caps that item."""
        return not _is_a_bound(aggregate) or self._scope.for_item(None) is self._scope

    def compare(self, comparison: Comparison) -> Standing:
        """A comparison on several items is settled only if it goes the same way for each."""
        standing = self._compare(comparison)
        if standing.truth is None and (scopes := self.item_scopes(comparison)):
            each = [scope.measures._compare(comparison) for scope in scopes]
            if len({item.truth for item in each}) == 1:
                standing = each[0]._replace(shown=(), absent=())
        if standing.truth is None and (truth := self._suppose(comparison)) is not None:
            standing = Standing(truth, reads=standing.reads)
        return self.record(Atom(str(comparison)), standing, Bound.of(comparison))

    def record(self, atom: Atom, standing: Standing, bound: Bound | None) -> Standing:
        """Give the reasoner `atom`, or its complement, as what a comparison comes to."""
        if standing.truth is None:
            if standing.is_disputed:
                self._disputed.update((atom, ~atom))
            return standing._replace(shown=(atom,), absent=())
        atom = atom if standing.truth else ~atom
        premises = tuple(
            premise
            for each in standing.shown
            for premise in (self.rules[each].body if each in self.rules else (each,))
        )
        self.rules[atom] = logic.Rule(atom, premises, strict=True)
        self.reads[atom] = standing.reads
        if bound and not premises:
            self.bounds[atom] = bound if standing.truth else ~bound
        return standing._replace(shown=(atom,), absent=())

    def statements(self, atoms: Sequence[Atom]) -> Iterator[logic.Rule]:
        """The rules for these atoms. "Over 32 kg" implies "over 23 kg", and so is the more specific."""
        yield from (self.rules[atom] for atom in atoms if atom in self.rules)
        for atom in atoms:
            if atom in self._disputed and atom not in self.rules and ~atom not in self.rules:
                yield from (logic.Rule(atom), logic.Rule(~atom))  # rival amounts leave it in conflict
        bounded = {atom: self.bounds[atom] for atom in atoms if atom in self.bounds}
        yield from (logic.Rule(other, (one,), strict=True) for one, other in implications(bounded))

    def item_scopes(self, formula: Formula) -> list[Itemised] | None:
        """A scope for each item that the formula is about, other than through a total; None if none."""
        if not self._counts:
            return None
        found = list(_outside_totals(formula))
        for name in found:
            for rule in () if name in self._counts else self._scope.policy.rules_for(name):
                read = (each for part in (rule.head, *rule.body) for each in _outside_totals(part))
                found += [each for each in dict.fromkeys(read) if each not in found]
        sizes = {self._counts[name] for name in found if name in self._counts}
        settled = all(map(self._scope.is_settled, names([formula])))
        return [self._scope.for_item(item) for item in range(*sizes)] if len(sizes) == 1 and settled else None

    def _named(self, name: str) -> Measured:
        found = self._scope.finding(name)
        if isinstance(found.value, tuple):
            return Measured(Standing.open(Reason.UNCLEAR, Literal(name)))
        return Measured(found.standing, found.value, found.value)

    def _items(self, expression: Expression) -> list[Measured]:
        """What one argument adds to a total: a value for each item, and none where no rule applies."""
        whole = self._scope.for_item(None)
        if isinstance(expression, str) and isinstance((found := whole.finding(expression)).value, tuple):
            values = [Measured(found.standing, each, each) for each in found.value]
            return values or [Measured(found.standing)]
        scopes = whole.measures.item_scopes(expression)
        items = []
        for scope in [whole] if scopes is None else scopes:
            item = scope.measures.measure(expression)
            if isinstance(expression, str) and (found := scope.finding(expression)).has_no_route:
                closed = scope.policy.vocabulary[expression].closing is not Closing.OPEN
                if closed and item.standing.reason is Reason.NOT_COVERED:
                    item = Measured(all_of([~each.standing for each in found.applications]))
            if scope is not self._scope:
                item = replace(item, standing=item.standing._replace(shown=(), absent=()))
            items.append(item)
        return items

    def _compare(self, comparison: Comparison) -> Standing:
        left, right = self.measure(comparison.left), self.measure(comparison.right)
        standing = all_of([left.standing, right.standing])
        if left.value is None or right.value is None:
            return standing
        if isinstance(left.value, Symbol) and isinstance(right.value, Symbol):
            return self._same(comparison, left.value, right.value, standing)
        try:
            return standing._replace(truth=holds(Comparison(left.value, comparison.operator, right.value)))
        except UnitError:
            return _unclear(comparison, standing)

    def _same(self, comparison: Comparison, left: Symbol, right: Symbol, standing: Standing) -> Standing:
        """A choice is each value that its own is a kind of. Furniture may or may not be a sofa."""
        named = [self._scope.predicate(name) for name in names([comparison])]
        choices = [each for each in named if each.options]
        same: bool | None = left.text == right.text
        if choices and isinstance(comparison.right, Symbol):
            same = is_a(choices[0], left, right.text)
        elif len(choices) == 2 and (not same or not left.text):
            same = False if possible(choices[0], left).isdisjoint(possible(choices[1], right)) else None
        if same is None:
            gaps = [
                Standing.open(Reason.MISSING_FACT, Literal(each.name), urgent=each.ask) for each in choices
            ]
            return all_of([standing, *gaps])
        return standing._replace(truth=same == (comparison.operator == "="))

    def _suppose(self, comparison: Comparison) -> bool | None:
        if comparison in self._supposed:
            return True
        if wanted := Bound.of(comparison):
            for given in filter(None, map(Bound.of, self._supposed)):
                if given.implies(wanted) or given.implies(~wanted):
                    return given.implies(wanted)
        return None


def _computed(
    expression: Expression, parts: list[Measured], build: Callable[[list[Expression]], Expression]
) -> Measured:
    standing = all_of([part.standing for part in parts])
    if not standing.truth:
        return Measured(standing)
    filled = build([part.filled for part in parts if part.filled is not None])
    values = build([part.value for part in parts if part.value is not None])
    if isinstance(values, Arithmetic) and values.operator == "/" and _is_zero(values.right):
        raise ProgramError(f"`{written(expression)}` divides by zero in this case: {written(filled)}")
    try:
        value = _simplified(compute(values))
    except UnitError:
        value = None
    return Measured(_unclear(expression, standing)) if value is None else Measured(standing, filled, value)


def _simplified(value: Value | None) -> Value | None:
    """5% of £100 is £5, not 500 percent*GBP."""
    if not isinstance(value, Quantity) or "*" not in value.unit:
        return value
    simple = (name for name, power in powers(value.unit) if power == 1 and value.fits(name))
    return value.to(next(simple, value.unit))


def _is_zero(expression: Expression) -> bool:
    return isinstance(expression, Quantity) and not expression.magnitude


def _unclear(formula: Formula, standing: Standing) -> Standing:
    """The values do not go together, so one of them was misread."""
    suspects = [Standing.open(Reason.UNCLEAR, Literal(name)) for name in names([formula]) or [str(formula)]]
    return all_of(suspects)._replace(reads=standing.reads)


def _is_a_bound(aggregate: Aggregate) -> bool:
    return aggregate.function in ("min", "max") and len(aggregate.arguments) > 1


def _outside_totals(formula: Formula) -> Iterator[str]:
    match formula:
        case str():
            yield formula
        case Literal(name) | Not(Literal(name)):
            yield name
        case Comparison(left, _, right) | Arithmetic(left, _, right):
            yield from (*_outside_totals(left), *_outside_totals(right))
        case Assignment(_, value):
            yield from _outside_totals(value)
        case Aggregate(_, arguments) if _is_a_bound(formula):
            yield from (name for each in arguments for name in _outside_totals(each))
        case AtLeast(_, inside):
            yield from (name for each in inside for name in _outside_totals(each))
