"""A case for every rule, exception, alternative and boundary of a policy."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator

from rebut.authoring.cases import Facts, SavedCase, as_claim, as_facts
from rebut.authoring.probe import ERROR, Probe, all_of
from rebut.authoring.search import Space, spaces
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import AtLeast, Comparison, Condition, Literal, names, parts, write_values
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Rule, rivals


def generate(policy: Policy, *, existing: Iterable[SavedCase] = ()) -> list[SavedCase]:
    """The cases that `existing` lacks. Each expects what the policy says now, so a person must read them."""
    probe = Probe(policy)
    seen = {(frozenset(each.program.facts), c.literal) for each in existing for c in each.program.claims}
    cases = []
    for space in outcomes(probe):
        for name, facts in examples(space):
            results = {claim: probe.result(claim, facts) for claim in space.claims(facts)}
            keys = {(frozenset(as_facts(facts)), claim) for claim in results}
            if keys <= seen or any(result.startswith(ERROR) for result in results.values()):
                continue
            seen |= keys
            program = CaseProgram(Policy(), as_facts(facts), tuple(map(as_claim, results)))
            cases.append(SavedCase(f"{space.target}: {name}", program, tuple(results.values())))
    return cases


def outcomes(probe: Probe) -> list[Space]:
    """The spaces of what an answer would claim. Every other rule is a step towards one of these."""
    searchable = [space for space in spaces(probe) if not space.has_arguments]
    chosen = [s for s in searchable if probe.policy.vocabulary[s.target].kind in (Kind.OUTCOME, Kind.AMOUNT)]
    reached = {name for space in chosen for name in space.reach}
    for space in sorted(searchable, key=lambda space: -len(space.reach)):
        if space.target not in reached:
            chosen.append(space)
            reached.update(space.reach)
    return chosen


def examples(space: Space, only: Container[Rule] | None = None) -> Iterator[tuple[str, Facts]]:
    """Named cases, in each of which one rule is as near as can be to deciding the target."""
    for rule, context in _contexts(space).items():
        if only is not None and rule not in only:
            continue
        if (facts := space.search(rule.body, hoped=context).first()) is None:
            continue
        yield f"{rule.label} applies" + " (an exception)" * rule.is_exception, facts
        for part in dict.fromkeys(parts(rule.body)):
            if isinstance(part, Comparison):
                yield from _boundary(space, rule, part, context)
            elif isinstance(part, AtLeast):
                for option in part.conditions:
                    if (found := space.search([option, *rule.body], hoped=context).first()) is not None:
                        yield f"{rule.label} applies through {option}", found
        for limit in space.boundaries.all:
            if rule.head.predicate in names([limit]):
                yield from _boundary(space, rule, limit, context)
        yield from _near_misses(space, rule, context)
    if (facts := space.search().first()) is not None and not space.applying(facts):
        yield "no rule applies", facts


def _boundary(
    space: Space, rule: Rule, limit: Comparison, context: list[Condition]
) -> Iterator[tuple[str, Facts]]:
    facts = space.search([limit, *rule.body], hoped=context).first() or {}
    inputs = [each for each in facts if each in space.boundaries.inputs(limit)]
    behind = space.probe.policy.reach(*names([limit]))
    for name in inputs[-1:]:
        others = {each: value for each, value in facts.items() if each in behind}
        for value in space.boundaries.values(name, others, only=limit):
            hoped = [*(each for each in rule.body if limit not in parts([each])), *context]
            found = space.search(hoped=hoped, start={**others, name: value}).first()
            if found is not None and not isinstance(value, bool):
                yield f"{rule.label} with {name} = {write_values(value)}", found


def _near_misses(space: Space, rule: Rule, context: list[Condition]) -> Iterator[tuple[str, Facts]]:
    """All of a rule's conditions hold but one, which shows that the rule needs it."""
    for missed in rule.body:
        if isinstance(missed, Literal) and space.probe.is_input(missed.predicate):
            rest = [each for each in rule.body if each != missed]
            found = space.search(rest, hoped=context, start={missed.predicate: missed.negated}).first()
            if found is not None:
                yield f"{rule.label} fails on {missed}", found


def _contexts(space: Space) -> dict[Rule, list[Condition]]:
    """For each rule, what else must hold for it to matter: the rules that it feeds, and one that it beats."""
    contexts = {rule: _beaten(space, rule) for rule in space.own}
    for rule in (pending := list(contexts)):
        for name in rule.reads:
            rest = [each for each in rule.body if name not in names([each])]
            for feeder in space.probe.policy.rules_for(name):
                if feeder not in contexts:
                    contexts[feeder] = [*_beaten(space, feeder), *rest, *contexts[rule]]
                    pending.append(feeder)
    return contexts


def _beaten(space: Space, rule: Rule) -> list[Condition]:
    below = {
        each.weaker: each.body
        for each in space.priorities
        if each.stronger in (rule.label, rule.head.predicate)
    }
    for other in space.rules:
        for name in (other.label, other.head.predicate):
            if name in below:
                return [all_of((*other.body, *below[name]))]
    ordinary = [other for other in space.rules if rivals(rule.head, other.head) and not other.is_exception]
    return [all_of(other.body) for other in ordinary[:1] if rule.is_exception]
