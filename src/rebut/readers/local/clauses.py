"""Join the conditions of each segment, and fold lists of conditions into the sentence that they complete."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.readers.local import wording
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import AllOf, AnyOf, Fails, Formula, Shown, Test, all_of, any_of
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.quantities import number

HEADS = (
    *(Role.OUTCOME, Role.SAME_OUTCOME, Role.OPPOSITE_OUTCOME, Role.LEFT_OPEN),
    *(Role.SWITCH_OFF, Role.WAIVER, Role.NEW_LIMIT),
)
_NEW_ROUTE = re.compile(r"[,;] or\b|, and (?:to|for)\b|\bor (?:if|when|where|unless)\b")


@dataclass(eq=False)
class Clause:
    """A segment with its conditions joined up. `sentences` holds its own and those of its list."""

    segment: Segment
    sentences: list[Sentence]
    conditions: list[Formula] = field(default_factory=list)
    necessary: list[Formula] = field(default_factory=list)
    exceptions: list[Formula] = field(default_factory=list)
    requirements: list[Formula] = field(default_factory=list)

    @property
    def terms(self) -> list[Formula]:
        return self.conditions + self.requirements + self.exceptions


def _is_alternative(segment: Segment, unit: Unit) -> bool:
    joint = segment.before(unit)
    if re.search(r"\bn?or\b", joint):
        return unit.alternative > 0.02
    # "Sale items and gift cards" are alternatives, but two whole clauses joined by "and" never are.
    is_clause = (
        re.search(r"\band\b", joint) and cue("auxiliary").search(unit.text) and unit.role is not Role.SCOPE
    )
    return unit.alternative > 0.5 and not is_clause and bool(joint.strip() or unit is segment.units[0])


def _narrows(segment: Segment, unit: Unit | None) -> bool:
    """Whether a unit qualifies just the one before it, as "who …" does in "A, or B who …"."""
    return bool(
        unit and not _is_alternative(segment, unit) and not re.search(r"[,;]|\band\b", segment.before(unit))
    )


def _joined(segment: Segment, units: Sequence[Unit]) -> list[Formula]:
    """Conditions that must all hold. "Or" binds tighter than "and", unless a comma or "if" sets it off."""
    routes: list[list[list[Formula]]] = [[]]
    for unit, following in zip(units, [*units[1:], None], strict=False):
        test = Test(wording.condition(segment, unit), segment.sentence, unit.role is Role.SCOPE)
        negated = unit.role is not Role.EXCEPTION and re.search(
            r"\b(?:without|until)\W*$", segment.before(unit), re.I
        )
        term: Formula = Fails(test) if negated else test
        if not routes[-1] or not _is_alternative(segment, unit):
            routes[-1].append([term])
        elif _NEW_ROUTE.search(segment.before(unit)) and (
            len(routes[-1]) > 1 or (len(routes[-1][0]) == 1 and _narrows(segment, following))
        ):
            routes.append([[term]])
        else:
            routes[-1][-1].append(term)
    conjunctions = [[any_of(group) for group in route] for route in routes]
    return conjunctions[0] if len(routes) == 1 else [any_of(map(all_of, conjunctions))]


def _clause(segment: Segment) -> Clause:
    conditions: list[Unit] = []
    exceptions: list[Unit] = []
    for at, unit in enumerate(segment.units):
        narrows = at and segment.units[at - 1] in exceptions and segment.before(unit).strip() in ("", "and")
        if unit.role is Role.EXCEPTION or (narrows and unit.role is Role.CONDITION):
            exceptions.append(unit)
        elif unit.role in (Role.CONDITION, Role.SCOPE):
            conditions.append(unit)
    head = min((unit.start for unit in segment.having(*HEADS)), default=0)
    only = cue("necessary").search(segment.sentence.text, segment.start, segment.end)
    leading = [unit for unit in conditions if unit.start < head and not (only and only.start() < unit.start)]
    rest = [unit for unit in conditions if unit not in leading]
    if leading and rest and _is_alternative(segment, rest[0]):
        leading, rest = [], conditions
    clause = Clause(segment, [segment.sentence], _joined(segment, leading) + _joined(segment, rest))
    if only and not re.search(r"\b(?:if|when)\W+and only", segment.text):
        clause.necessary = _joined(segment, [unit for unit in rest if unit.end > only.start()])
    clause.exceptions = [all_of(_joined(segment, exceptions))] if exceptions else []
    clause.requirements = _joined(segment, segment.having(Role.REQUIREMENT))
    return clause


def _is_any_of(stem: Sentence, items: Sequence[Clause]) -> bool:
    quantifier = r"\b(?:{})\b(?: or more)?(?: of| apply| applies| the following|\W*$)"
    for name, answer in (("any_of", True), ("all_of", False)):
        if re.search(quantifier.format(cue(name).pattern), stem.text, re.I):
            return answer
    joints = {
        word
        for item in items
        for word in re.findall(r"^(?:or|and)\b|\b(?:or|and)$", item.segment.text.lower())
    }
    if len(joints) == 1:
        return joints == {"or"}
    firsts = [item.segment.having(*wording.CONDITIONS)[0] for item in items]
    return fmean(unit.alternative for unit in firsts[1:] or firsts) > 0.5


def _how_many(stem: Sentence) -> int:
    """The two of "at least two of the following"; 0 if the stem gives no number."""
    counted = [
        each
        for each in figures(stem.text)
        if not each.kind and re.match(r"(?: or more)? of\b", stem.text[each.end :])
    ]
    return int(number(counted[-1])) if counted else 0


def _fold(stem: Clause, items: Sequence[Clause]) -> None:
    """Make a list's items conditions of its stem. Items that are exceptions each suffice alone."""
    if re.search(r"\b(?:unless|except(?: for| if| when| where)?)\b[\w ]{0,30}:$", stem.segment.text, re.I):
        for item in items:
            item.exceptions, item.conditions, item.requirements = item.terms, [], []
    excepting = [item for item in items if not item.conditions and not item.requirements]
    others = [item for item in items if item not in excepting]
    stem.sentences += [sentence for item in items for sentence in item.sentences]
    if excepting:
        terms = [all_of(item.exceptions) for item in excepting]
        every = re.search(r"\b(?:all|both)(?: of| apply|\W*$)", stem.segment.text)
        stem.exceptions.append(all_of(terms) if every else any_of(terms))
    if others:
        terms = [_with_exceptions(item) for item in others]
        if 1 < (count := _how_many(stem.segment.sentence)) < len(terms):
            terms = [AnyOf(tuple(terms), count)]
        elif _is_any_of(stem.segment.sentence, others):
            terms = [any_of(terms)]
        required = 2 * sum(bool(item.requirements) for item in others) > len(others)
        (stem.requirements if required and not stem.segment.having(*HEADS) else stem.conditions).extend(terms)


def _with_exceptions(item: Clause) -> Formula:
    sentence = item.segment.sentence
    lifted = [Fails(Shown(exception, sentence)) for exception in item.exceptions]
    if item.conditions and item.requirements:
        return AllOf(
            (Fails(Shown(all_of([*item.conditions, Fails(all_of(item.requirements))]), sentence)), *lifted)
        )
    return all_of([*item.conditions, *item.requirements, *lifted])


def _is_entry(clause: Clause) -> bool:
    """Whether a clause is nothing but a list's condition."""
    sentence = clause.segment.sentence
    unheaded = not clause.segment.having(*HEADS) and clause.segment.having(*wording.CONDITIONS)
    return bool(unheaded and sentence.kind is Kind.ITEM and sentence.stem and clause.segment.start == 0)


def _carve(entry: Clause, below: Sequence[Clause]) -> None:
    """Items under a condition that take something out of it; a "but" among them puts part of that back."""
    carved: list[Formula] = []
    for item in below:
        part = all_of(item.terms)
        if carved and cue("override").match(item.segment.text):
            carved[-1] = AllOf((carved[-1], Fails(Shown(part, item.segment.sentence))))
        else:
            carved.append(part)
        entry.sentences += item.sentences
    terms = entry.conditions or entry.requirements or entry.exceptions
    terms[-1] = AllOf((terms[-1], Fails(Shown(any_of(carved), below[0].segment.sentence))))


def clauses(segments: Sequence[Segment]) -> list[Clause]:
    found = [_clause(segment) for segment in segments]
    under: dict[Sentence | None, list[Clause]] = {}
    for clause in found:
        under.setdefault(clause.segment.sentence.stem, []).append(clause)
    last = {clause.segment.sentence: clause for clause in found}
    folded: set[Clause] = set()
    for sentence, stem in reversed(last.items()):
        items = [item for item in under.get(sentence, ()) if item.segment.sentence.kind is Kind.ITEM]
        carves = items and (items[0].segment.having(Role.SWITCH_OFF, Role.WAIVER, Role.EXCEPTION))
        if _is_entry(stem) and carves and not sentence.text.endswith(":"):
            entries = [item for item in items if item.terms]
            if entries:
                _carve(stem, entries)
        elif entries := [item for item in items if _is_entry(item)]:
            _fold(stem, entries)
        folded.update(entries)
    return [clause for clause in found if clause not in folded]
