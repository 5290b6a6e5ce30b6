"""Read what a case says of each predicate that a claim depends on."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction

from rebut.policy.case import Fact
from rebut.policy.formulas import AtLeast, Comparison, Condition, Literal, Not, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Closing, Kind, Predicate, Rule
from rebut.readers.local import judges, wording
from rebut.readers.local.dates import dated
from rebut.readers.local.evidence import Evidence, Piece, is_question
from rebut.readers.local.items import is_itemised, read_items
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.measures import Measure, measure
from rebut.readers.local.numbers.figures import Figure, figures, has_ambiguous_date
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.numbers.quantities import in_unit_of, one_of

_CLASS = re.compile(r"This is a case of (.+)\.")
_ON_ITS_OWN = 0.7
_VALUE = re.compile(r"(The [\w ]+) is ([A-Z][\w -]*)\.")


@dataclass(frozen=True)
class _Bar:
    """The chances at which a fact holds, fails, or is suspected: neither shown nor presumed away."""

    yes: float
    no: float
    suspected: float


_CONDITION = _Bar(0.55, 0.6, 0.4)
_LIMIT = _Bar(0.8, 0.6, 0.5)  # the model is no judge of limits, so it must be surer where no figure was tied
_OUTCOME = _Bar(0.9, 0.9, 1.0)  # what a case says of an outcome outranks the rules


class Facts:
    """The facts of one case, read as they are asked for."""

    def __init__(self, policy: Policy, evidence: Evidence, judge: Judges) -> None:
        self._policy, self._evidence, self._judge = policy, evidence, judge
        self._measures: dict[str, Measure | None] = {}
        self._met: dict[str, bool | None] = {}
        self.found: dict[str, Fact | None] = {}

    def read(self, predicates: Iterable[Predicate]) -> None:
        fresh = [each for each in dict.fromkeys(predicates) if each.name not in self.found]
        if len(self._evidence.pieces) == 1:  # one batch keeps every core busy, and the judge remembers it
            plain = [each for each in fresh if each.kind.is_yes_no and not limits(each.meaning)]
            self._judge.facts([judges.fact_question(self._evidence.text, each.meaning) for each in plain])
        for each in sorted(fresh, key=lambda each: not each.kind.is_yes_no):
            self.found[each.name] = self._yes_or_no(each) if each.kind.is_yes_no else self._value(each)
        if fresh:
            self._choose()
        self._explain_away(fresh)

    def bear_out(self, condition: Condition) -> bool:
        """Whether what has been read so far shows a condition, exceptions aside."""
        if isinstance(condition, AtLeast):
            return sum(map(self.bear_out, condition.conditions)) >= condition.count
        if not isinstance(condition, Literal):
            return isinstance(condition, Not)
        fact = self.found.get(condition.predicate)
        return (fact.value if fact else self._met.get(condition.predicate)) is (not condition.negated)

    def _choose(self) -> None:
        """Of "The plan is Basic" and "The plan is Plus", a case that names only one rules the other out."""
        values: dict[str, dict[str, str]] = {}
        for each in (self._policy.vocabulary[name] for name in self.found):
            if (
                (found := _VALUE.fullmatch(each.meaning))
                and each.kind is Kind.CONDITION
                and not figures(found[2])
            ):
                values.setdefault(found[1], {})[each.name] = found[2].lower()
        for rivals in values.values():
            named = [
                self.found[name] for name, value in rivals.items() if value in self._evidence.text.lower()
            ]
            if len(named) == 1 and named[0] and named[0].value:
                others = (name for name in rivals if name != named[0].predicate)
                self.found |= {name: replace(named[0], predicate=name, value=False) for name in others}

    def _explain_away(self, predicates: list[Predicate]) -> None:
        """A case that names one class sounds a little like its neighbours. That earns no right of theirs."""
        told = wording.stems(self._evidence.text)
        classes = [
            (fact, wording.stems(found[1]) <= told)
            for each in predicates
            if (found := _CLASS.fullmatch(each.meaning)) and (fact := self.found[each.name])
        ]
        for fact, is_named in classes if any(fact.value and named for fact, named in classes) else ():
            if not is_named and fact.value is not False and fact.confidence < _ON_ITS_OWN:
                users = (rule for rule in self._policy.rules if fact.predicate in rule.reads)
                if all(self._grants(rule) for rule in users):
                    self.found[fact.predicate] = None

    def _grants(self, rule: Rule) -> bool:
        if not isinstance(rule.head, Literal):
            return False
        outcome = self._policy.vocabulary[rule.head.predicate]
        return outcome.kind is Kind.OUTCOME and not rule.denies and not wording.is_negative(outcome.meaning)

    def _measured(self, meaning: str, limit: Figure) -> Measure | None:
        if meaning not in self._measures:
            self._measures[meaning] = measure(self._evidence, meaning, limit, self._judge)
        return self._measures[meaning]

    def _yes_or_no(self, predicate: Predicate) -> Fact | None:
        bounds = limits(predicate.meaning) if predicate.kind is Kind.CONDITION else []
        if has_ambiguous_date(predicate.meaning):
            return Fact(predicate.name, None)
        if not bounds:
            defined = self._policy.rules_for(predicate.name) and predicate.closing is not Closing.OPEN
            return self._judged(
                predicate, _OUTCOME if defined or predicate.kind is Kind.OUTCOME else _CONDITION
            )
        rules = self._policy.rules_for(predicate.name)
        numbers = [self._policy.vocabulary[name] for rule in rules for name in rule.reads]
        numbers = [each for each in numbers if each.kind in (Kind.NUMBER, Kind.DATE)]
        if len(numbers) == 1:
            unit = _limit_for(numbers[0], bounds[0])
            bounds = [
                replace(
                    unit,
                    value=each.value if each.kind == "date" else in_unit_of(each, unit),
                    bound=each.bound,
                )
                for each in bounds
            ]
            found = self._measured(numbers[0].meaning, bounds[0])
        else:
            found = None if numbers else self._measured(wording.blanked(predicate.meaning, bounds), bounds[0])
        if (
            (found is None or not found.is_sure)
            and bounds[0].kind in ("date", "time")
            and has_ambiguous_date(self._evidence.text)
        ):
            return Fact(predicate.name, None)  # the model would guess
        if found is None or not found.is_sure:
            return self._judged(predicate, _LIMIT, found.meets(bounds) if found else None)
        met = self._met[predicate.name] = found.meets(bounds)
        if met is None or (numbers and found.low == found.high):
            return None  # it is still open, or the rule works it out from the number
        return Fact(predicate.name, met, round(found.confidence, 3), quote=found.quote)

    def _judged(self, predicate: Predicate, bar: _Bar, computed: bool | None = None) -> Fact | None:
        """`computed` comes from a doubtful figure. The model may agree with it, but not overrule it."""
        unsure = None
        for piece in self._evidence.about(predicate.meaning):
            yes, _, no = map(
                float, self._judge.facts([judges.fact_question(piece.text, predicate.meaning)])[0]
            )
            if no > yes and _asks_about(piece, predicate.meaning):
                continue
            decided = yes >= bar.yes or no >= (bar.yes if computed else bar.no)
            if not decided and yes < bar.suspected:
                continue
            said = self._evidence.nearest(predicate.meaning, piece)
            if decided and computed in (None, yes > no):
                hedged = bool(cue("hedge").search(said.text)) and not cue("hedge").search(predicate.meaning)
                return Fact(predicate.name, yes > no, round(max(yes, no), 3), hedged, said.quote)
            unsure = unsure or Fact(predicate.name, None, round(max(yes, no), 3), quote=said.quote)
        return unsure

    def _value(self, predicate: Predicate) -> Fact | None:
        if is_itemised(predicate, self._policy):
            return read_items(predicate, self._evidence, self._judge)
        fact = self._number(predicate)
        if fact or predicate.kind is not Kind.DATE or predicate.name == "today":
            return fact
        today = self._evidence.as_of
        if today is None and (term := self._policy.vocabulary.get("today")):
            stated = self._number(term)
            today = stated.value if stated and isinstance(stated.value, date) else date.today()
        return dated(predicate, today, self._policy, self._evidence, self._judge) if today else None

    def _number(self, predicate: Predicate) -> Fact | None:
        tests = [
            part
            for name, reads in self._policy.dependencies.items()
            if predicate.name in reads
            for rule in self._policy.rules_for(name)
            for part in parts((*rule.body, rule.head))
        ]
        edges = [
            each.right.to(predicate.unit).magnitude
            for each in tests
            if isinstance(each, Comparison)
            and each.left == predicate.name
            and isinstance(each.right, Quantity)
        ]
        limit = _limit_for(predicate, replace(one_of(""), value=edges[0] if edges else Fraction(1)))
        timed = [
            each for each in (predicate.meaning, *predicate.also) if re.search(rf"\b(?:at|by) {BLANK}", each)
        ]
        if timed and predicate.unit == "hour":  # a time of day, as hours after midnight
            limit = replace(limit, unit="", kind="clock")
        found = self._measured(timed[0] if limit.kind == "clock" else predicate.meaning, limit)
        if found is None or found.usual is None or not found.is_sure:
            return None
        if found.low != found.high and (not edges or any(found.low <= edge <= found.high for edge in edges)):
            return None
        value = (
            date.fromordinal(int(found.usual))
            if predicate.kind is Kind.DATE
            else Quantity(found.usual, predicate.unit)
        )
        return Fact(predicate.name, value, round(found.confidence, 3), quote=found.quote)


def _asks_about(piece: Piece, meaning: str) -> bool:
    """Whether a class is named only in a question. The model takes "as a tenant or owner?" for a denial."""
    found = _CLASS.fullmatch(meaning)
    words = wording.stems(found[1]) if found else set()
    naming = [each.text for each in piece.said if words and words <= wording.stems(each.text)]
    denied = any(wording.is_negative(each) or re.search(r"\b(?:non|without)\b", each) for each in naming)
    return bool(naming) and all(map(is_question, naming)) and not denied


def _limit_for(predicate: Predicate, like: Figure) -> Figure:
    """A figure in a number's own unit, for the case's figures to be matched with and converted to."""
    if predicate.kind is Kind.DATE:
        return Figure(0, 0, like.value if like.kind == "date" else date.max, kind="date")
    unit = one_of(predicate.unit)
    return replace(unit, value=in_unit_of(like, unit), per=unit.per or like.per)
