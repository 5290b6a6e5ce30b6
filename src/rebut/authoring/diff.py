"""`rebut policy diff`: the cases whose verdict differs between two versions of a policy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from rebut.authoring.cases import Facts, SavedCase, as_claim, as_facts, result_of, write_facts
from rebut.authoring.fitting import fact_problem, fitted
from rebut.authoring.generation import examples, outcomes
from rebut.authoring.probe import ERROR, Probe
from rebut.authoring.search import Space, spaces
from rebut.authoring.testing import applied
from rebut.checking.verdicts import decide
from rebut.errors import ProgramError
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Modality

#: For each outcome and version: the cases tried beyond those made for its rules and pairs of rivals.
MORE_CASES = 200
#: The ways in which each of those is filled out with the facts that only the other version reads.
COMPLETIONS = 8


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


def diff(old: Policy, new: Policy, saved: Iterable[SavedCase] = ()) -> Diff:
    """Every saved case that differs, then one made-up case for each way in which the versions differ."""
    probes = (Probe(old), Probe(new))
    policies = [probe.policy for probe in probes]
    found: dict[object, Difference] = {}
    tried = 0
    for case in saved:
        tried += 1
        found |= {(tried, n): each for n, each in enumerate(_differences(case.program, policies, case.name))}
    for target in dict.fromkeys(space.target for probe in probes for space in outcomes(probe)):
        versions = [Space(probe, target) for probe in probes if probe.policy.rules_for(target)]
        if _is_changed(versions) and not any(space.has_arguments for space in versions):
            for count, differences in _search(versions, policies):
                tried += count
                for each in differences:
                    found.setdefault((target, each.before, each.after), each)
    closed = {space.target for probe in probes for space in spaces(probe) if space.has_arguments}
    unsearched = [name for name in closed if _is_changed([Space(probe, name) for probe in probes])]
    return Diff(tuple(found.values()), tried, tuple(sorted(unsearched)))


def _search(versions: Sequence[Space], policies: Sequence[Policy]) -> Iterator[tuple[int, list[Difference]]]:
    """A case that agrees is tried again without each fact, since versions can differ in what they presume."""
    modalities = _modalities(versions)
    seen: set[object] = set()
    for facts, vary in _cases(versions):
        claims = dict.fromkeys(claim for space in versions for claim in space.claims(_fitting(facts, space)))
        asked = [as_claim(claim) for claim in claims]
        asked += [as_claim(each, how) for each in claims if isinstance(each, Literal) for how in modalities]
        whole = as_facts(facts)
        fewer = [tuple(fact for fact in whole if fact is not dropped) for dropped in whole] if vary else []
        for stated in (whole, *fewer):
            if (key := (frozenset(stated), tuple(asked))) not in seen:
                seen.add(key)
                differences = list(_differences(CaseProgram(Policy(), stated, tuple(asked)), policies))
                yield 1, differences
                if differences and stated is whole:
                    break


def _cases(versions: Sequence[Space]) -> Iterator[tuple[Facts, bool]]:
    for space, other in zip(versions, reversed(versions), strict=True):
        aimed = ((facts, True) for _, facts in examples(space))
        pairs = (space.search([*one.body, *rival.body]).first() for one, rival in space.rival_pairs())
        more = (
            (facts, False) for facts in chain(pairs, islice(space.search(), MORE_CASES)) if facts is not None
        )
        for facts, vary in chain(aimed, more):
            completions = list(islice(other.search(start=_fitting(facts, other)), COMPLETIONS))
            yield from (({**facts, **completed}, vary) for completed in completions or [{}])


def _differences(
    program: CaseProgram, policies: Sequence[Policy], name: str | None = None
) -> Iterator[Difference]:
    before, after = (_sides(fitted(program, policy)) for policy in policies)
    for claim, was, now in zip(program.claims, before, after, strict=True):
        if was.result != now.result:
            about = f"{claim.literal or claim.text}" + (f" ({claim.modality})" if claim.modality else "")
            yield Difference(about, write_facts(program.facts), was, now, name)


def _sides(program: CaseProgram) -> list[Side]:
    try:
        return list(map(Side, map(result_of, decide(program).claims), applied(program)))
    except ProgramError as error:
        return [Side(f"{ERROR}{error}")] * len(program.claims)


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
    """Whether anything that a verdict can turn on differs. Wording, quotes and weights cannot."""
    return len(versions) == 1 or _substance(versions[0]) != _substance(versions[1])


def _substance(space: Space) -> object:
    policy = space.probe.policy
    words = (policy.vocabulary[name] for name in space.reach if name in policy.vocabulary)
    return (
        {(each.name, each.kind, each.unit, each.modality, each.ask, each.closing) for each in words},
        {replace(rule, quotes=(), weight=1.0) for rule in space.rules},
        {replace(priority, quotes=()) for priority in space.priorities},
        {name for each in policy.unread for name in each.outcomes if name in space.reach},
    )
