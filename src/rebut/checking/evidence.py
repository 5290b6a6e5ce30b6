"""Records and typed facts outrank what a person says, and each disagreement is reported."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rebut.checking.known import as_written
from rebut.checking.report import Disagreement
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.ground import ground
from rebut.deciding.instances import Instances
from rebut.deciding.rulings import rulings
from rebut.deciding.verdict import Reason
from rebut.errors import ProgramError
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.choices import possible
from rebut.policy.computing import compare
from rebut.policy.formulas import Literal, Symbol, indexed, names, split
from rebut.policy.identifiers import WHICH
from rebut.policy.policy import Policy
from rebut.policy.quantity import UnitError
from rebut.policy.records import Kind, Predicate
from rebut.policy.terms import is_bound, ranges, summary, terms, value_terms
from rebut.readers.records import Miss


def outranked(
    policy: Policy, exact: Sequence[Fact], said: Sequence[Fact]
) -> tuple[list[Fact], list[Disagreement]]:
    """The words that still count, and where they differ from what is exact or follows from it."""
    if not exact or not said:
        return list(said), []
    instances = Instances(policy, (*said, *exact))
    known, heard = instances.attributed(exact), instances.attributed(said)
    derived = _derived(policy, exact, [name for name in heard if name not in known])
    found = []
    for name, fact in (known | derived).items():
        other, term = heard.get(name), terms(policy).get(split(name)[0])
        if other and other.value is not None and not _agree(term, fact.value, other.value):
            about = str(Literal(fact.predicate, False, fact.arguments)) if fact.arguments else name
            found.append(Disagreement(about, as_written(fact.value), as_written(other.value), other.quote))
    kept = [each for each in said if not derived or derived.keys().isdisjoint(instances.attributed([each]))]
    return kept, found


def unrecorded(policy: Policy, said: Sequence[Fact]) -> list[Fact]:
    """The words on matters that no record holds. A tool call may rest on no others."""
    values, bases = value_terms(policy), (split(each.predicate)[0] for each in said)
    return [
        fact
        for fact, base in zip(said, bases, strict=True)
        if not _is_recorded(values[base][0] if base in values else base, policy)
    ]


def turns_on_words(program: CaseProgram) -> bool:
    """Whether a verdict waits on, or presumes, something that only a person's words could settle."""
    for _, ruling in rulings(program):
        asked = [gap.about.predicate for gap in ruling.standing.gaps if gap.reason is Reason.MISSING_FACT]
        for base, index in map(split, (*asked, *names(ruling.standing.presumed))):
            if index != WHICH and not is_bound(base, program.policy):
                return True
    return False


def awaited(program: CaseProgram, unmatched: Mapping[str, Miss]) -> tuple[str, ...]:
    """The paths that matched nothing, of the facts that a verdict waits on."""
    policy, wanted = program.policy, list[str]()
    lists = {summary(each, policy).name: each.entity for each in ranges(policy)}
    for _, ruling in rulings(program):
        for base, index in (split(gap.about.predicate) for gap in ruling.standing.gaps):
            wanted.append(indexed(lists.get(base, base), index))
            if index.endswith("/") and base in policy.vocabulary:  # the list that would name it is missing
                wanted.append(indexed(policy.vocabulary[base].of, index[:-1]))
    return tuple(str(unmatched[name]) for name in dict.fromkeys(wanted) if name in unmatched)


def _is_recorded(name: str, policy: Policy) -> bool:
    """Whether it is bound, or worked out from bound facts and today's date alone."""
    behind = [each for each in policy.reach(name) if each != "today" and not policy.rules_for(each)]
    return is_bound(name, policy) or (bool(behind) and all(is_bound(each, policy) for each in behind))


def _derived(policy: Policy, exact: Sequence[Fact], wanted: Sequence[str]) -> dict[str, Fact]:
    """Those of `wanted` that rules work out from exact facts alone, such as an age from a record's date."""
    decided = (Kind.OUTCOME, Kind.AMOUNT, Kind.SWITCH)
    bases = ((name, split(name)[0]) for name in wanted)
    wanted = [
        n for n, base in bases if policy.rules_for(base) and policy.vocabulary[base].kind not in decided
    ]
    if not wanted:
        return {}
    claims = tuple(Claim("", (0, 0), Literal(name)) for name in wanted)
    program = ground(CaseProgram(policy, tuple(exact), claims, assume="none"))
    given, found = {each.predicate for each in program.facts} - {"today"}, {}
    for name in wanted:
        try:
            finding = Evaluation(program).finding(name)
        except ProgramError:
            continue  # if a verdict needs this value, deciding reports the fault
        if finding.standing.truth is not None and not given.isdisjoint(finding.standing.reads):
            found[name] = Fact(name, finding.standing.truth if finding.value is None else finding.value)
    return found


def _agree(term: Predicate | None, one: object, other: object) -> bool:
    if isinstance(one, bool) or isinstance(other, bool) or one is None:
        return one is other
    if term and term.options and isinstance(one, Symbol) and isinstance(other, Symbol):
        return not possible(term, one).isdisjoint(possible(term, other))
    first, second = (each if isinstance(each, tuple) else (each,) for each in (one, other))
    if term and term.kind is Kind.ENTITY:
        return set(second) <= set(first)
    try:
        return len(first) == len(second) and not any(map(compare, first, second))
    except UnitError:
        return False
