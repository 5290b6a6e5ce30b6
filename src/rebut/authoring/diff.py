"""`rebut policy diff`: the cases whose verdict differs between two versions of a policy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from rebut.authoring.cases import Facts, SavedCase, as_claim, as_facts, write_facts
from rebut.authoring.excerpts import Excerpts
from rebut.authoring.fitting import fact_problem, fitted
from rebut.authoring.generation import examples, outcomes
from rebut.authoring.pieces import Pieces
from rebut.authoring.probe import ERROR, Probe, results
from rebut.authoring.search import Space, spaces
from rebut.authoring.testing import applied
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Modality, Predicate, Rule

#: For each outcome and version: the cases tried beyond those made for its rules and pairs of rivals.
MORE_CASES = 200
#: The ways in which each of those is filled out with the facts that only the other version reads.
COMPLETIONS = 8
#: The cases judged in which no changed rule can apply. They differ only through closing rules.
ASIDE_CASES = 40
#: The changed rules of a large table, counting both versions, around which cases are made.
MOST_PIECES = 24


@dataclass(frozen=True)
class Side:
    result: str
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Difference:
    claim: str
    given: str
    before: Side
    after: Side
    case: str | None = None  #: the name of a saved case


@dataclass(frozen=True)
class Diff:
    differences: tuple[Difference, ...]
    tried: int
    unsearched: tuple[str, ...]  #: changed predicates for which no cases could be made
    sampled: tuple[str, ...] = ()  #: outcomes with so many changed rules that only some were tried
    rebound: tuple[str, ...] = ()  #: predicates and tools whose bindings differ, which no typed case shows


def diff(old: Policy, new: Policy, saved: Iterable[SavedCase] = ()) -> Diff:
    """Every saved case that differs, then one made-up case for each way in which the versions differ."""
    probes = (Probe(old), Probe(new))
    pieces, judges = [Pieces(each) for each in probes], [Excerpts(each.written) for each in probes]
    found: dict[object, Difference] = {}
    tried, sampled = 0, []
    for case in saved:
        tried += 1
        found |= {(tried, n): each for n, each in enumerate(_differences(case.program, judges, case.name))}
    for target in dict.fromkeys(space.target for probe in probes for space in outcomes(probe)):
        versions = [Space(probe, target) for probe in probes if probe.policy.rules_for(target)]
        if _is_changed(versions) and not any(space.has_arguments for space in versions):
            groups, whole = _in_pieces(versions, [pieces[probes.index(each.probe)] for each in versions])
            sampled += [] if whole else [target]
            for differences in (each for group in groups for each in _search(group, judges)):
                tried += 1
                for each in differences:
                    found.setdefault((target, each.before, each.after), each)
    closed = {space.target for probe in probes for space in spaces(probe) if space.has_arguments}
    unsearched = [name for name in closed if _is_changed([Space(probe, name) for probe in probes])]
    return Diff(tuple(found.values()), tried, tuple(sorted(unsearched)), tuple(sampled), _rebound(old, new))


def _rebound(old: Policy, new: Policy) -> tuple[str, ...]:
    def bindings(policy: Policy) -> set[tuple[str, object]]:
        bound = (each for each in policy.predicates if each.path or each.id or each.about)
        found = (
            (e.name, (e.of, e.path, e.id, e.id_argument, e.about, e.returned_by, e.in_call)) for e in bound
        )
        spelt = ((each.name, option) for each in policy.predicates for option in each.options if option.like)
        return {*found, *spelt, *((each.name, each) for each in policy.tools)}

    return tuple(sorted({name for name, _ in bindings(old) ^ bindings(new)}))


def _in_pieces(versions: Sequence[Space], pieces: Sequence[Pieces]) -> tuple[list[Sequence[Space]], bool]:
    """What to search, and whether that covers every change. A large table is taken in pieces."""
    target = versions[0].target
    if not any(each.needed(target) for each in pieces):
        return [versions], True
    touched = (
        rule
        for space, rules in zip(versions, _touched(versions), strict=True)
        for rule in space.rules
        if rule in rules
    )
    changed = [rule for rule in touched if any(each.is_crowded(rule.head.predicate) for each in pieces)]
    groups: list[Sequence[Space]] = []
    for rule in changed[:: max(1, -(-len(changed) // MOST_PIECES))]:
        group = []
        for space, each in zip(versions, pieces, strict=True):
            index, own = each.index(rule.head.predicate), space.probe.policy.rules_for(rule.head.predicate)
            near = [
                *(r for r in own if r == rule),
                *index.meeting(rule)[:2],
                *index.meeting(rule, ranked=True)[:1],
            ]
            group.append(each.space(target, (*near, *index.following(rule))))
        groups.append(group)
    return groups or [[each.space(target) for each in pieces]], len(changed) <= MOST_PIECES


def _search(versions: Sequence[Space], judges: Sequence[Excerpts]) -> Iterator[list[Difference]]:
    """The differences in each case tried."""
    modalities, touched = _modalities(versions), _touched(versions)
    seen: set[object] = set()
    spare = ASIDE_CASES

    def attempt(facts: Facts, claims: tuple[Claim, ...]) -> Iterator[list[Difference]]:
        nonlocal spare
        if (key := (frozenset(facts.items()), claims)) in seen:
            return
        seen.add(key)
        stated = [
            (space.probe, _fitting(facts, space), rules)
            for space, rules in zip(versions, touched, strict=True)
        ]
        aside = all(probe.applies(rule, case) is False for probe, case, rules in stated for rule in rules)
        spare -= aside
        if not aside or spare >= 0:
            yield list(_differences(CaseProgram(Policy(), as_facts(facts), claims), judges))

    for facts, vary in _cases(versions, touched):
        asked = dict.fromkeys(claim for space in versions for claim in space.claims(_fitting(facts, space)))
        claims = (
            *map(as_claim, asked),
            *(as_claim(each, how) for each in asked if isinstance(each, Literal) for how in modalities),
        )
        whole = list(attempt(facts, claims))
        yield from whole
        # Versions that agree on a whole case can still differ in what they presume.
        for dropped in facts if vary and whole == [[]] else ():
            yield from attempt({name: value for name, value in facts.items() if name != dropped}, claims)


def _cases(versions: Sequence[Space], touched: Sequence[set[Rule]]) -> Iterator[tuple[Facts, bool]]:
    """Each case, and whether it was aimed at one rule."""
    for space, other, rules in zip(versions, reversed(versions), touched, strict=True):
        aimed = ((facts, True) for _, facts in examples(space, only=rules))
        pairs = (pair for pair in space.rival_pairs() if rules.intersection(pair))
        meetings = (space.search([*one.body, *rival.body]).first() for one, rival in pairs)
        more = chain(meetings, islice(space.search(), MORE_CASES))
        for facts, vary in chain(aimed, ((each, False) for each in more if each is not None)):
            completions = list(islice(other.search(start=_fitting(facts, other)), COMPLETIONS))
            yield from (({**facts, **completed}, vary) for completed in completions or [{}])


def _differences(
    program: CaseProgram, judges: Sequence[Excerpts], name: str | None = None
) -> Iterator[Difference]:
    versions = [each.narrowed(fitted(program, each.policy)) for each in judges]
    was, now = map(results, versions)
    for place, claim in enumerate(program.claims):
        if was[place] != now[place]:
            before, after = _side(versions[0], was[place], place), _side(versions[1], now[place], place)
            about = f"{claim.literal or claim.text}" + (f" ({claim.modality})" if claim.modality else "")
            yield Difference(about, write_facts(program.facts), before, after, name)


def _side(program: CaseProgram, result: str, place: int) -> Side:
    return Side(result, () if result.startswith(ERROR) else applied(program)[place])


def _fitting(facts: Facts, space: Space) -> Facts:
    return {
        name: value
        for name, value in facts.items()
        if not fact_problem(Fact(name, value), space.probe.policy)
    }


def _modalities(versions: Sequence[Space]) -> list[Modality]:
    """Those to claim the target with, if the strength of its rules has changed."""
    strengths = [
        [rule.modality or space.probe.policy.vocabulary[space.target].modality for rule in space.own]
        for space in versions
    ]
    closings = {space.probe.policy.vocabulary[space.target].closing for space in versions}
    same = strengths[0] == strengths[-1] and len(closings) == 1
    return [] if same else [each for each in Modality if any(each in found for found in strengths)]


def _is_changed(versions: Sequence[Space]) -> bool:
    return any(_touched(versions))


def _touched(versions: Sequence[Space]) -> list[set[Rule]]:
    """The rules of each version that have changed, or rest on one that has.

    Wording, quotes and weights decide no verdict. Any other change outside the rules touches them all.
    """
    if len(versions) == 1 or _setting(versions[0]) != _setting(versions[1]):
        return [set(space.rules) for space in versions]
    ranked = {name for each in versions[0].priorities for name in (each.stronger, each.weaker)}

    def bare(rule: Rule) -> Rule:
        return replace(rule, label=rule.label if rule.label in ranked else "", quotes=(), weight=1.0)

    changed = set(map(bare, versions[0].rules)) ^ set(map(bare, versions[1].rules))
    heads = {rule.head.predicate for rule in changed}
    return [
        {
            rule
            for rule in space.rules
            if bare(rule) in changed or heads.intersection(space.probe.policy.reach(*rule.reads))
        }
        for space in versions
    ]


def _setting(space: Space) -> object:
    policy = space.probe.policy
    words = (policy.vocabulary[name] for name in space.reach if name in policy.vocabulary)
    return (
        {
            (each.name, each.kind, each.unit, each.modality, each.ask, each.closing, _kinds(each))
            for each in words
        },
        {replace(priority, quotes=()) for priority in space.priorities},
        {name for each in policy.unread for name in each.outcomes if name in space.reach},
    )


def _kinds(choice: Predicate) -> frozenset[tuple[str, str]]:
    return frozenset((each.name, each.parent) for each in choice.options if each.parent)
