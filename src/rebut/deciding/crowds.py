"""Where many rules apply at once, the reasoner needs to hear only a few of those that are alike.

Without this, n rules for an outcome and n against it would mean n² attacks.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rebut.deciding.findings import Application
from rebut.deciding.ranks import Ranks
from rebut.deciding.scope import Scope

#: How many alike rules are heard. They are the ones that presume least and weigh most.
SPEAKERS = 8


def redundant(name: str, applications: Sequence[Application], case: Scope, ranks: Ranks) -> list[Application]:
    """The rules that cannot change which side is warranted, given the others.

    Two rules are alike if they have the same head and rank, rest on facts alone, and no priority names them.
    Whatever defeats one then defeats the other, unless specificity tells them apart. That takes a rival of
    the same rank, and a condition that some other rule reads too.
    """
    live = [each for each in applications if each.lowered]
    if len(live) <= SPEAKERS or name in ranks.named or case.policy.is_premise(name):
        return []
    if case.program.criterion not in ("specificity", "priority"):
        return []
    tiers, policy = ranks.among(applications).tiers, case.policy
    heads = Counter(tier for tier, _ in {(tiers[each], each.head) for each in live})
    readers = Counter(read for each in live for read in each.rule.reads)
    alike: dict[object, dict[object, list[Application]]] = {}
    for each in sorted(live, key=lambda each: (len(each.standing.presumed), -each.rule.weight)):
        rule = each.rule
        if not each.standing.truth or rule.strict or rule.label in ranks.named or each.has_arguments:
            continue
        apart = bool(each.standing.shown) and all(readers[read] == 1 for read in rule.reads)
        if not any(map(policy.rules_for, rule.reads)) and (apart or heads[tiers[each]] == 1):
            alike.setdefault((tiers[each], rule.modality), {}).setdefault(each.head, []).append(each)
    sides = (enumerate(groups.values()) for groups in alike.values())
    return [
        each for side in sides for at, group in side for each in group[SPEAKERS if at < SPEAKERS else 0 :]
    ]
