"""`rebut policy lint`: the faults of a policy that is well-formed, but probably not what was meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rebut.authoring import bindings, contests, crowded, ranges, sources
from rebut.authoring.findings import Fault, Finding
from rebut.authoring.pieces import Pieces
from rebut.authoring.probe import Probe
from rebut.authoring.search import spaces
from rebut.documents.document import Document
from rebut.policy.formulas import names
from rebut.policy.policy import Policy
from rebut.policy.records import Closing, Kind


def lint(
    policy: Policy,
    *,
    folder: Path = Path(),
    documents: Sequence[Document] = (),
    records: Sequence[object] | None = None,
) -> list[Finding]:
    """The findings, in the order of the file. `folder` and `documents` are where its sources may be.

    `records` are samples of what its paths will read.
    """
    found = [*sources.changes(policy, folder, documents), *sources.unread(policy), *_unused(policy)]
    # Unread sentences make claims unclear, which would hide what the rules themselves come to.
    probe = Probe(replace(policy, unread=()))
    found += bindings.findings(policy, records) if records is not None else ()
    pieces = Pieces(probe)
    for space in spaces(probe):
        if space.has_arguments:
            message = f"the rules for `{space.target}` take arguments, so no cases were tried"
            found.append(Finding(Fault.NOTE, message, probe.lines[space.own[0].label]))
            continue
        if pieces.needed(space.target):
            found += crowded.findings(space, pieces)
            continue
        met = list(contests.conflicts(space))
        explained = {label for finding in met for label in finding.rules}
        found += [
            *met,
            *(f for f in contests.losers(space) if f.rules[0] not in explained),
            *ranges.gaps(space),
        ]
    # Rules that are decided together meet in the space of each of their predicates.
    once: dict[object, Finding] = {}
    for each in found:
        once.setdefault((each.kind, each.rules) if each.given is not None else each, each)
    return sorted(once.values(), key=lambda finding: finding.line or 0)


def _unused(policy: Policy) -> Iterator[Finding]:
    read = {name for rule in policy.rules for name in rule.reads}
    read |= {name for each in policy.priorities for name in (each.stronger, each.weaker, *names(each.body))}
    read |= {name for each in policy.unread for name in each.outcomes}
    read |= {each.of for each in policy.predicates} | {
        e.name for each in policy.predicates for e in each.about
    }
    read |= set(names(tool.claim for tool in policy.tools if tool.claim))
    for predicate in policy.predicates:
        name, has_rules = predicate.name, bool(policy.rules_for(predicate.name))
        if predicate.kind is Kind.OUTCOME and predicate.closing is Closing.OPEN:
            continue  # the source may name it only to leave it open
        if not has_rules and name not in read:
            problem = "no rule uses it"
        elif not has_rules and predicate.kind in (Kind.SWITCH, Kind.AMOUNT):
            problem = "no rule sets it, and a case cannot"
        elif predicate.kind is Kind.SWITCH and name not in read:
            problem = f"it switches nothing off; add `not {name}` to the rule that it lifts"
        else:
            continue
        yield Finding(Fault.UNUSED, f"`{name}`: {problem}", policy.lines.get(predicate))
