"""What would change a verdict: the smallest changes of fact that do.

A ruling names the facts that it rests on, so any change that flips it must touch one of those. The
search changes one, rules again, and goes on from what the new ruling rests on. It is breadth first, so
the first flips found are the smallest.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from fractions import Fraction

from rebut.checking import wording
from rebut.checking.bounds import MIRRORED, Bound, limit_rule
from rebut.checking.known import as_written
from rebut.checking.lowering import Lowering
from rebut.checking.report import Flip, Reason, Verdict
from rebut.checking.rulings import Ruling, rule_on
from rebut.errors import InputError
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.computing import compute
from rebut.policy.formulas import Arithmetic, Assignment, Comparison, Expression, Literal, Value, names, parts
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind

MAX_FLIPS = 5
MAX_RULINGS = 150  #: a search that would take more finds nothing, so that no check is slow
_INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}


@dataclass(frozen=True)
class _Change:
    name: str
    value: bool | Value


def smallest_flips(claim: Claim, ruling: Ruling, program: CaseProgram) -> tuple[Flip, ...]:
    """Changes that defeat a confirmed claim, or confirm any other."""
    if claim.literal is None or claim.unclear or ruling.unread or ruling.reason is Reason.NOT_COVERED:
        return ()
    wanted = Verdict.DEFEATED if ruling.verdict is Verdict.CONFIRMED else Verdict.CONFIRMED
    level: list[tuple[tuple[_Change, ...], Ruling]] = [((), ruling)]
    seen: set[frozenset[_Change]] = set()
    found: dict[frozenset[str], tuple[_Change, ...]] = {}
    while level and not found:
        following = []
        for changes, before in level:
            for change in _options(claim, before, {each.name for each in changes}):
                trial = (*changes, change)
                touched = frozenset(each.name for each in trial)
                if frozenset(trial) in seen or touched in found:
                    continue
                if len(found) == MAX_FLIPS or len(seen) == MAX_RULINGS:
                    break
                seen.add(frozenset(trial))
                if (after := _try(claim, program, trial)) and after.verdict is wanted:
                    found[touched] = trial
                elif after:
                    following.append((trial, after))
        level = following if len(seen) < MAX_RULINGS else []
    return tuple(_flip(changes, wanted, ruling.lowering) for changes in found.values())


def _try(claim: Claim, program: CaseProgram, changes: tuple[_Change, ...]) -> Ruling | None:
    facts = (*program.facts, *(Fact(each.name, each.value) for each in changes))
    try:
        return rule_on(claim, Lowering(replace(program, facts=facts)))
    except InputError:
        return None  # such a value makes the policy's arithmetic meaningless


def _options(claim: Claim, ruling: Ruling, fixed: set[str]) -> Iterator[_Change]:
    lowering, policy = ruling.lowering, ruling.lowering.policy
    assert claim.literal
    reach = policy.reach(*names([claim.literal]))
    for name in reach:
        found, kind = lowering.finding(name), lowering.predicate(name).kind
        if (
            name in fixed
            or name not in ruling.standing.reads
            or name == "today"
            or not _is_input(name, lowering)
        ):
            continue
        if kind is Kind.CONDITION:
            stated = found.fact.value if found.fact else None
            yield from (_Change(name, value) for value in (True, False) if value is not stated)
        elif not isinstance(found.value, tuple):
            yield from (_Change(name, value) for value in _values(name, claim, reach, lowering))


def _is_input(name: str, lowering: Lowering) -> bool:
    """What the case says or could say. A derived condition is changed through its own conditions."""
    if lowering.predicate(name).kind not in (Kind.CONDITION, Kind.NUMBER, Kind.DATE):
        return False
    found = lowering.finding(name)
    asked = any(gap.about.predicate == name for gap in found.standing.gaps)
    return bool(found.fact or asked or not found.applications) and not (
        limit_rule(lowering.policy, name) and not found.fact
    )


def _values(name: str, claim: Claim, reach: tuple[str, ...], lowering: Lowering) -> list[Value]:
    """One value from each stretch that the policy's thresholds tell apart, the nearest stretch first."""
    bodies = [rule.body for each in reach for rule in lowering.policy.rules_for(each)]
    bodies += [priority.body for priority in lowering.policy.priorities]
    conditions = [
        *(each for body in bodies for each in body),
        claim.literal,
    ]
    comparisons = [each for each in parts(filter(None, conditions)) if isinstance(each, Comparison)]
    bounds = [bound for each in comparisons for bound in _solved(each, name, lowering)]
    current = lowering.finding(name).value
    assert not isinstance(current, tuple)
    step = min((_step(bound.value) for bound in bounds), default=Fraction(1))
    marks = [bound.value for bound in bounds] + ([current] if current else [])
    values = [*marks, *(_moved(mark, sign * step) for mark in marks for sign in (1, -1))]
    signed = any(isinstance(mark, Quantity) and mark.magnitude < 0 for mark in marks)
    values = [each for each in values if signed or not isinstance(each, Quantity) or each.magnitude >= 0]
    if current:
        values = [each for each in values if _distance(each, current) is not None]
        values.sort(key=lambda each: _distance(each, current) or 0)
    stretches: dict[tuple[bool, ...], Value] = {}
    for each in values:
        stretches.setdefault(tuple(bound.admits(each) for bound in bounds), each)
    return [each for each in stretches.values() if not current or _distance(each, current)]


def _solved(comparison: Comparison, name: str, lowering: Lowering, depth: int = 8) -> Iterator[Bound]:
    """The comparison as bounds on `name`, with every other value as it stands in this case."""
    left, operator, right = comparison.left, comparison.operator, comparison.right
    for side, sign, other in ((left, operator, right), (right, MIRRORED[operator], left)):
        if not depth or name not in lowering.policy.reach(*names([side])):
            continue
        if (known := _known(other, lowering)) is None:
            continue
        if side == name:
            yield Bound(name, sign, known)
        for inner, value in _unwrapped(side, known, lowering) if side != name else ():
            yield from _solved(Comparison(inner, sign, value), name, lowering, depth - 1)
            yield from _solved(Comparison(inner, MIRRORED[sign], value), name, lowering, depth - 1)


def _unwrapped(side: Expression, target: Value, lowering: Lowering) -> Iterator[tuple[Expression, Value]]:
    """The parts of an expression, each with the value at which the whole equals `target`."""
    if isinstance(side, str):
        heads = (rule.head for rule in lowering.policy.rules_for(side))
        yield from ((head.value, target) for head in heads if isinstance(head, Assignment))
    elif isinstance(side, Arithmetic):
        sign = side.operator
        undone = (
            Arithmetic(target, _INVERSE[sign], side.left)
            if sign in "+*"
            else Arithmetic(side.left, sign, target)
        )
        for inner, solution in (
            (side.left, Arithmetic(target, _INVERSE[sign], side.right)),
            (side.right, undone),
        ):
            if (value := _known(solution, lowering)) is not None:
                yield inner, value


def _known(expression: Expression, lowering: Lowering) -> Value | None:
    try:
        return lowering.measures.measure(expression).value
    except InputError:
        return None


def _step(mark: Value) -> Fraction:
    """One in the last decimal place that the threshold is written to."""
    denominator = mark.magnitude.denominator if isinstance(mark, Quantity) else 1
    return Fraction(1, next((10**n for n in range(4) if 10**n % denominator == 0), 100))


def _moved(mark: Value, by: Fraction) -> Value:
    if isinstance(mark, Quantity):
        return Quantity(mark.magnitude + by, mark.unit)
    unit = "minutes" if isinstance(mark, datetime) else "days"
    return (
        mark if mark in (date.min, date.max) else compute(Arithmetic(mark, "+", Quantity(by, unit))) or mark
    )


def _distance(one: Value, other: Value) -> Fraction | None:
    try:
        gap = compute(Arithmetic(other, "-", one))
    except InputError:
        return None
    return abs(gap.magnitude) if isinstance(gap, Quantity) else None


def _flip(changes: tuple[_Change, ...], verdict: Verdict, lowering: Lowering) -> Flip:
    vocabulary = lowering.policy.vocabulary
    sentences = [
        wording.sentence(Literal(each.name, not each.value), vocabulary)
        if isinstance(each.value, bool)
        else wording.filled(each.name, wording.value(each.value), vocabulary)
        for each in changes
    ]
    return Flip(" ".join(sentences), {each.name: as_written(each.value) for each in changes}, verdict)
