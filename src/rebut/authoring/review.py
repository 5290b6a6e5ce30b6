"""Which rules a person has looked at, and marking more of them so."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from rebut.authoring.ledger import Ledger, checksum, checksums, drafted_rules
from rebut.policy.drafts import is_draft
from rebut.policy.policy import Policy
from rebut.policy.records import Rule


def reviewed_rules(policy: Policy) -> set[Rule]:
    """Those that a person wrote, edited or accepted.

    In a compiled file with no ledger and no drafts an edit leaves no trace, so only accepted rules count.
    """
    ledger, drafted = Ledger.of(policy), drafted_rules(policy)
    is_drafted = policy.origin is not None and policy.origin.reader != "llm" and bool(policy.quotations)
    edits_show = bool(ledger.sentences) or is_drafted or policy.origin is None
    found = {rule: checksum(rule, policy) for rule in policy.rules if rule not in drafted}
    return {
        rule
        for rule, own in found.items()
        if own in ledger.reviewed or (edits_show and own not in ledger.compiled and own not in ledger.unknown)
    }


def accepted(policy: Policy, rules: Iterable[Rule]) -> Policy:
    """The policy with these rules marked as reviewed. A draft outcome is taken over with all its rules."""
    rules, ledger, drafted = list(rules), Ledger.of(policy), drafted_rules(policy)
    outcomes = {drafted[rule] for rule in rules if rule in drafted}
    predicates = tuple(
        each if is_draft(policy, each) and each.name not in outcomes else replace(each, draft="")
        for each in policy.predicates
    )
    own = checksums(rules, policy)
    marks = (ledger.reviewed | own) & checksums(policy.rules, policy)
    return Ledger(ledger.sentences, ledger.compiled - own, marks, ledger.unknown - own).written_into(
        replace(policy, predicates=predicates)
    )


def edited(before: Policy, after: Policy) -> Policy:
    """A policy that a person has just changed. The rules that they changed count as reviewed."""
    known = checksums(before.rules, before)
    after.validate()
    return accepted(after, (rule for rule in after.rules if checksum(rule, after) not in known))
