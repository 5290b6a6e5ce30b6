"""Lint for numeric ranges that should meet, but leave a gap or overlap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rebut.authoring.cases import Facts, Given
from rebut.authoring.findings import Fault, Finding, given
from rebut.authoring.search import Space
from rebut.policy.formulas import Literal, Symbol, parts
from rebut.policy.records import Rule, rivals


def gaps(space: Space) -> Iterator[Finding]:
    """Values for which no rule applies, between two rules that disagree.

    Between rules that agree ("free under 5, and from 65") a gap is the point of the policy.
    """
    probe, reported = space.probe, set()
    for rule in space.own if len({each.head for each in space.own}) > 1 else ():
        facts = space.search(rule.body).first() or {}
        for name in _measured(facts):
            sweep = _sweep(space, space.own, name, facts)
            runs = [list(run) for _, run in groupby(sweep, key=lambda point: not point[1])]
            for before, gap, after in zip(runs, runs[1:], runs[2:], strict=False):
                (low, below), (high, above) = before[-1], after[0]
                if gap[0][1] or not _disagree(below, above):
                    continue
                labels = (below[0].label, above[0].label)
                if frozenset(labels) in reported:
                    continue
                reported.add(frozenset(labels))
                where = f"{gap[0][0]}, " if len(gap) == 1 else ""
                message = (
                    f"no rule decides `{space.target}` when `{name}` is {where}"
                    f"between {low} ({labels[0]}) and {high} ({labels[1]})"
                )
                yield Finding(
                    Fault.GAP, message, probe.lines[labels[1]], labels, given({**facts, name: gap[0][0]})
                )


def overlap(space: Space, rules: Sequence[Rule], facts: Facts) -> str | None:
    """The values that two rules share, if they differ only in range and neither holds the other."""
    flags = {
        frozenset(x for x in parts(rule.body) if isinstance(x, Literal) and space.probe.is_input(x.predicate))
        for rule in rules
    }
    for name in _measured(facts) if len(rules) == 2 and len(flags) == 1 else ():
        sweep = _sweep(space, rules, name, facts)
        shared = [value for value, found in sweep if len(found) == 2]
        if shared and len({found for _, found in sweep if len(found) == 1}) == 2:
            return f"`{name}` is " + (f"from {shared[0]} to {shared[-1]}" if shared[1:] else str(shared[0]))
    return None


def _disagree(below: tuple[Rule, ...], above: tuple[Rule, ...]) -> bool:
    return all(rivals(one.head, other.head) for one in below for other in above)


def _measured(facts: Facts) -> list[str]:
    return [name for name, value in facts.items() if not isinstance(value, bool | tuple | Symbol)]


def _sweep(
    space: Space, rules: Sequence[Rule], name: str, facts: Facts
) -> list[tuple[Given, tuple[Rule, ...]]]:
    """The rules that could apply at each value of `name`, the other facts being as they are."""
    return [
        (
            value,
            tuple(rule for rule in rules if space.probe.applies(rule, {**facts, name: value}) is not False),
        )
        for value in space.boundaries.values(name, facts)
    ]
