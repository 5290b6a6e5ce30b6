"""Lint for a predicate that has, or rests on, too many rules to search together."""

from __future__ import annotations

from collections.abc import Iterator

from rebut.authoring import contests, ranges
from rebut.authoring.cases import Facts, parse_given
from rebut.authoring.findings import Fault, Finding
from rebut.authoring.pieces import Pieces
from rebut.authoring.probe import ERROR
from rebut.authoring.search import Space
from rebut.deciding.verdict import Reason
from rebut.policy.formulas import Comparison

#: Each is checked on the whole policy, so past this many for one predicate, lint stops and says so.
MOST_SUSPECTS = 25


def findings(whole: Space, pieces: Pieces) -> Iterator[Finding]:
    seen: set[object] = set()
    for each in _suspects(whole, pieces):
        if (key := (each.kind, frozenset(each.rules))) in seen:
            continue
        if len(seen) == MOST_SUSPECTS:
            message = (
                f"stopped after {MOST_SUSPECTS} doubts about `{whole.target}`; mend these and lint again"
            )
            yield Finding(Fault.NOTE, message, each.line)
            return
        seen.add(key)
        if each.given is None or _is_real(each, parse_given(each.given), whole):
            yield each


def _suspects(whole: Space, pieces: Pieces) -> Iterator[Finding]:
    target = whole.target
    # Where a piece lacks rules that a condition rests on, a rule may seem never to win for that reason alone.
    exact = not any(pieces.is_crowded(name) for name in whole.reach if name != target)
    if not pieces.is_crowded(target):
        space = pieces.space(target)
        yield from (*contests.conflicts(space), *ranges.gaps(space))
        return
    index, met = pieces.index(target), set[frozenset[str]]()
    for rule in whole.own:
        troubled = False
        for rival in index.meeting(rule, ranked=False):
            if (pair := frozenset((rule.label, rival.label))) not in met:
                met.add(pair)
                yield from contests.conflicts(pieces.space(target, (rule, rival)))
            troubled = troubled or not pieces.ranked_with(rule)
        alone = pieces.space(target, (rule, *index.meeting(rule, ranked=True)[:2], *pieces.ranked_with(rule)))
        if exact and not troubled:
            yield from contests.losers(alone, only=rule)
        if contests.computes([rule]):
            yield from contests.conflicts(pieces.space(target, (rule,)))
        for following in index.following(rule):
            yield from ranges.gaps(pieces.space(target, (rule, following)))


def _is_real(finding: Finding, facts: Facts, whole: Space) -> bool:
    probe = whole.probe
    if finding.kind is Fault.GAP:
        return all(probe.applies(rule, facts) is False for rule in whole.own)
    if finding.kind is Fault.NEVER_WINS:
        return not any(probe.wins(rule, facts) for rule in whole.own if rule.label in finding.rules)
    claims = whole.claims(facts)[:1] or [Comparison(whole.target, "=", whole.target)]
    return (result := probe.result(claims[0], facts)) == Reason.CONFLICT or result.startswith(ERROR)
