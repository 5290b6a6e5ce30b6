"""Which rules a change of the source makes stale, and which of those must stay because a person made them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rebut.authoring.editing.statements import switch_in
from rebut.authoring.ledger import Ledger, checksum, drafted_rules
from rebut.authoring.sentences import overlap
from rebut.authoring.updating.changes import Changes
from rebut.policy.policy import Policy
from rebut.policy.records import Rule


@dataclass(frozen=True)
class Triage:
    dropped: frozenset[Rule]  #: a reader's own, to be read again
    held: tuple[Rule, ...]  #: stale, but a person's work rests on them
    owned: frozenset[Rule]  #: every rule that a person wrote, edited, ranked or accepted


def triage(policy: Policy, ledger: Ledger, changes: Changes) -> Triage:
    drafted = drafted_rules(policy)
    own_ranks = (each for each in policy.priorities if checksum(each, policy) not in ledger.compiled)
    ranked = {name for each in own_ranks for name in (each.stronger, each.weaker)}
    owned = frozenset(
        rule
        for rule in policy.rules
        if rule not in drafted and (checksum(rule, policy) not in ledger.compiled or rule.label in ranked)
    )
    stale = [rule for rule in policy.rules if not all(map(changes.now, rule.quotes))]
    dropped = {*draft_rules(policy, {drafted[rule] for rule in stale if rule in drafted})}
    held = []
    for rule in (each for each in stale if each not in drafted):
        if owned.isdisjoint(group := _read_together(rule, policy, drafted)):
            dropped |= group
        else:
            held.append(rule)
    return Triage(frozenset(dropped), tuple(held), owned)


def draft_rules(policy: Policy, outcomes: Collection[str]) -> Iterator[Rule]:
    """The rules behind these outcomes, except those that another outcome needs too."""
    behind = set(policy.reach(*outcomes))
    needed = set(policy.reach(*(r.head.predicate for r in policy.rules if r.head.predicate not in behind)))
    return (rule for rule in policy.rules if rule.head.predicate in behind - needed)


def _read_together(start: Rule, policy: Policy, drafted: Collection[Rule]) -> set[Rule]:
    """A rule, the others of its sentences, and those that lift or outrank any of them."""
    group = [start]
    for rule in group:
        switches = {switch_in(each, policy) for each in rule.body}
        above = {each.stronger for each in policy.priorities if each.weaker == rule.label}
        group += [
            other
            for other in policy.rules
            if other not in group and other not in drafted
            if other.head.predicate in switches
            or other.label in above
            or any(overlap(one, two) for one in rule.quotes for two in other.quotes)
        ]
    return set(group)
