"""What would change a verdict: the smallest changes of fact that do.

A ruling names the facts that it rests on, so any change that flips it must touch one of those. The
search changes one, rules again, and goes on from what the new ruling rests on. It is breadth first, so
the first flips found are the smallest.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rebut.checking.known import as_written
from rebut.checking.report import Flip, Verdict
from rebut.checking.thresholds import Thresholds
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.rulings import Ruling, rule_on
from rebut.errors import InputError
from rebut.policy import wording
from rebut.policy.bounds import limit_rule
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import AtLeast, Comparison, Condition, Literal, Not, Symbol, Value, names, split
from rebut.policy.identifiers import is_one_instance
from rebut.policy.policy import Policy
from rebut.policy.records import Kind

MAX_FLIPS = 5
#: So that no check is slow, the search stops after this many trials, or sooner if they are large ones.
MAX_TRIALS = 150
MAX_RULES_TRIED = 2000


@dataclass(frozen=True)
class _Change:
    name: str
    value: bool | Value


def smallest_flips(claim: Claim, program: CaseProgram) -> tuple[Flip, ...]:
    """Changes that defeat a confirmed claim, or confirm any other. The program is ground."""
    ruling = rule_on(claim, Evaluation(program))
    if claim.literal is None or claim.unclear or ruling.unread:
        return ()
    wanted = Verdict.DEFEATED if ruling.verdict is Verdict.CONFIRMED else Verdict.CONFIRMED
    helpful = _helpful(claim.literal, wanted is Verdict.CONFIRMED, program.policy)
    trials = min(MAX_TRIALS, MAX_RULES_TRIED // _size(claim.literal, ruling))
    level: list[tuple[tuple[_Change, ...], Ruling]] = [((), ruling)]
    seen: set[frozenset[_Change]] = set()
    found: dict[frozenset[str], Flip] = {}
    while level and not found:
        following = []
        for changes, before in level:
            for change in _options(claim, before, {each.name for each in changes}):
                trial = (*changes, change)
                touched = frozenset(each.name for each in trial)
                if frozenset(trial) in seen or touched in found:
                    continue
                if isinstance(change.value, bool) and (change.name, change.value) not in helpful:
                    continue
                if len(found) == MAX_FLIPS or len(seen) == trials:
                    break
                seen.add(frozenset(trial))
                if (after := _try(claim, program, trial)) and after.verdict is wanted:
                    found[touched] = _flip(trial, claim, after)
                elif after:
                    following.append((trial, after))
        level = following if len(seen) < trials else []
    return tuple(found.values())


def _size(claimed: Literal | Comparison, ruling: Ruling) -> int:
    """The work of one trial: the rules to lower, and the arguments that they gave."""
    policy = ruling.evaluation.policy
    size = 1 + sum(len(policy.rules_for(name)) for name in policy.reach(*names([claimed])))
    if ruling.inquiry and ruling.goal:
        size += len(ruling.inquiry.result(ruling.goal).grounded().extension)
    return size


def _helpful(claimed: Literal | Comparison, wanted: bool, policy: Policy) -> set[tuple[str, bool]]:
    """The truth values that could help the claim to `wanted`. No smallest change has any other."""
    found = list(_needs(claimed, wanted))
    seen = set(found)
    ranking = {name for each in policy.priorities for name in (each.stronger, each.weaker, *names(each.body))}
    for name, truth in found:
        rules = policy.rules_for(name)
        # An amount can go either way, and so can a ban that must apply before it can be lifted.
        plain = all(isinstance(rule.head, Literal) for rule in rules) and not all(
            rule.denies for rule in rules
        )
        needs = [need for rule in rules for each in rule.body for need in _needs(each, truth != rule.denies)]
        others = set(policy.dependencies.get(name, ()))
        if plain:
            others -= {each for each, _ in needs} - ranking
        fresh = {*needs, *((each, value) for each in others for value in (True, False))} - seen
        seen |= fresh
        found += fresh
    return seen


def _needs(condition: Condition, wanted: bool) -> Iterator[tuple[str, bool]]:
    match condition:
        case Literal(name, negated):
            yield name, wanted != negated
        case Not(literal):
            yield from _needs(literal, not wanted)
        case AtLeast(_, inside):
            yield from (need for each in inside for need in _needs(each, wanted))
        case Comparison():
            yield from ((name, value) for name in names([condition]) for value in (True, False))


def _try(claim: Claim, program: CaseProgram, changes: tuple[_Change, ...]) -> Ruling | None:
    facts = (*program.facts, *(Fact(each.name, each.value) for each in changes))
    try:
        return rule_on(claim, Evaluation(replace(program, facts=facts)))
    except InputError:
        return None  # such a value makes the policy's arithmetic meaningless


def _options(claim: Claim, ruling: Ruling, fixed: set[str]) -> Iterator[_Change]:
    evaluation, policy = ruling.evaluation, ruling.evaluation.policy
    assert claim.literal
    reach = policy.reach(*names([claim.literal]))
    for name in reach:
        found, kind = evaluation.finding(name), evaluation.predicate(name).kind
        if (
            name in fixed
            or name not in ruling.standing.reads
            or name == "today"
            or not _is_input(name, evaluation)
        ):
            continue
        if kind is Kind.CONDITION:
            stated = found.fact.value if found.fact else None
            yield from (_Change(name, value) for value in (True, False) if value is not stated)
        elif kind is Kind.CHOICE:
            options = map(Symbol, evaluation.predicate(name).option)
            yield from (_Change(name, value) for value in options if value != found.value)
        elif not isinstance(found.value, tuple):
            values = Thresholds(name, claim.literal, evaluation).values(found.value)
            yield from (_Change(name, value) for value in values)


def _is_input(name: str, evaluation: Evaluation) -> bool:
    """What the case says or could say. A derived condition is changed through its own conditions."""
    if evaluation.predicate(name).kind not in (Kind.CONDITION, Kind.NUMBER, Kind.DATE, Kind.CHOICE):
        return False
    if not is_one_instance(split(name)[1]):
        return False
    found = evaluation.finding(name)
    asked = any(gap.about.predicate == name for gap in found.standing.gaps)
    return bool(found.fact or asked or not found.applications) and not (
        limit_rule(evaluation.policy, name) and not found.fact
    )


def _flip(changes: tuple[_Change, ...], claim: Claim, after: Ruling) -> Flip:
    assert claim.literal
    vocabulary, sentences = after.evaluation.policy.vocabulary, []
    for each in changes:
        if isinstance(each.value, bool | Symbol):
            sentences.append(wording.stated(each.name, each.value, vocabulary))
        else:
            stretch = Thresholds(each.name, claim.literal, after.evaluation).stretch(each.value)
            sentences.append(wording.filled(each.name, stretch, vocabulary))
    return Flip(" ".join(sentences), {each.name: as_written(each.value) for each in changes}, after.verdict)
