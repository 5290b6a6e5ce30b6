"""Lint for rules that meet: conflicts that nothing settles, and rules that can never win."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from rebut.authoring.cases import Facts
from rebut.authoring.findings import Fault, Finding, given
from rebut.authoring.probe import ERROR
from rebut.authoring.ranges import overlap
from rebut.authoring.search import Space
from rebut.checking.report import Reason
from rebut.policy.formulas import Arithmetic, Comparison, Literal, parts
from rebut.policy.records import Rule, rivals
from rebut.policy.wording import listed

#: The cases tried for each rule and each pair of rivals, the simplest first. Past 20 of those, fewer.
CASES_EACH = 16
#: The cases in which a rule must lose before lint gives up on showing that it always does.
MAX_LOSSES = 500


def conflicts(space: Space) -> Iterator[Finding]:
    """One finding for each smallest set of rules that leaves the target in conflict, or in error."""
    probe = space.probe
    found: dict[tuple[Rule, ...], tuple[Facts, str]] = {}
    can_fail = computes(space.rules)
    groups = [*((rule,) for rule in space.own if can_fail), *space.rival_pairs()]
    for group in groups:
        search = space.search([each for rule in group for each in rule.body])
        for facts in islice(search, min(CASES_EACH, 1 + 20 * CASES_EACH // len(groups))):
            applying, claims = space.applying(facts), space.claims(facts)
            if len(applying) < 2 and not can_fail:
                continue
            # With no claim, an amount could not be worked out; any claim about it then shows why.
            for claim in claims or [Comparison(space.target, "=", space.target)]:
                result = probe.result(claim, facts)
                if result.startswith(ERROR) or (result == Reason.CONFLICT and _starts_here(space, facts)):
                    found.setdefault(applying, (facts, result))
    for rules, (facts, result) in found.items():
        if any(set(other) < set(rules) for other in found):
            continue
        labels = tuple(sorted({rule.label for rule in rules}, key=list(probe.lines).index))
        line = probe.lines[labels[-1]]
        if result.startswith(ERROR):
            yield Finding(Fault.ERROR, result.removeprefix(ERROR), line, labels, given(facts))
        elif shared := overlap(space, rules, facts):
            message = f"{listed(list(labels))} both decide `{space.target}` when {shared}"
            yield Finding(Fault.OVERLAP, message, line, labels, given(facts))
        else:
            cited = listed([f"{rule.label} (`{rule.head}`)" for rule in rules])
            advice = _remedy(space, rules)
            yield Finding(Fault.CONFLICT, f"nothing settles {cited}", line, labels, given(facts), advice)


def computes(rules: Iterable[Rule]) -> bool:
    return any(isinstance(each, Arithmetic) for rule in rules for each in parts((rule.head, *rule.body)))


def losers(space: Space, only: Rule | None = None) -> Iterator[Finding]:
    """A rule is reported only if every case in which it applies was tried."""
    probe = space.probe
    for rule in [only] if only else space.own:
        search, lost = space.search(rule.body), []
        for facts in islice(search, MAX_LOSSES):
            if probe.wins(rule, facts):
                break
            lost.append(facts)
        else:
            place = (probe.lines[rule.label], (rule.label,))
            if not search.covered_all:
                message = f"found no case that {rule.label} wins, but could not try them all"
                yield Finding(Fault.NOTE, message, *place)
            elif not lost:
                message = f"{rule.label} never applies: its conditions cannot all hold"
                yield Finding(Fault.NEVER_WINS, message, *place)
            else:
                others = [
                    other.label
                    for other in space.applying(lost[0])
                    if rivals(rule.head, other.head) or other.head.predicate != space.target
                ]
                message = f"{rule.label} never wins" + (f": it meets {listed(others)}" if others else "")
                yield Finding(Fault.NEVER_WINS, message, *place, given(lost[0]))


def _starts_here(space: Space, facts: Facts) -> bool:
    """Whether the conflict is more than the echo of one among the target's conditions."""
    together = {rule.head.predicate for rule in space.contenders}
    read = (
        each for each in parts(c for rule in space.contenders for c in rule.body) if isinstance(each, Literal)
    )
    derived = {each.predicate for each in read if not space.probe.is_input(each.predicate)} - together
    echoes = any(space.probe.is_in_conflict(name, facts) for name in derived)
    return len(space.applying(facts)) > 1 and not echoes


def _remedy(space: Space, rules: tuple[Rule, ...]) -> str:
    one, other = (
        [each for each in rule.body if isinstance(each, Literal) and each not in rival.body]
        for rule, rival in ((rules[0], rules[-1]), (rules[-1], rules[0]))
    )
    remedy = "mark one `@relation exception`, or rank them with `prefer`"
    if len(one) == len(other) == 1 and space.probe.is_input(one[0].predicate):
        return f"{remedy}; if no case has both, write `{~one[0]} <- {other[0]}.`"
    return remedy
