"""The quotations of an updated policy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from rebut.authoring.sentences import Sentence, overlap
from rebut.policy.policy import Policy
from rebut.policy.records import Quotation


def requoted(policy: Policy, fresh: Sequence[Quotation], new: Sequence[Sentence]) -> Policy:
    """With a quotation for each `new` sentence, all in the source's order. One that was deleted stays out."""
    kept = {each.quote: each for each in policy.quotations}
    used = {p.statement.label for p in policy.layout if isinstance(p.statement, Quotation)}
    used |= {each.label for each in policy.quotations}
    free = (label for number in count(1) if (label := f"s{number}") not in used)
    added = [e for e in fresh if e.quote not in kept and any(overlap(e.quote, s.quote) for s in new)]
    labels = {each.label: kept[each.quote].label for each in fresh if each.quote in kept}
    labels |= {each.label: next(free) for each in added}
    live, newcomers = {*labels.values(), *(e.label for e in kept.values())}, {each.label for each in added}
    for each in (e for e in fresh if e.label in labels):
        old = kept.get(each.quote)
        if old is None or each.head in newcomers or {old.head, old.under} - live - {""}:
            links = replace(old or each, under=labels.get(each.under, ""), head=labels.get(each.head, ""))
            kept[each.quote] = replace(links, label=labels[each.label], relation=each.relation)
    order = {each.name: at for at, each in enumerate(policy.sources)}
    listed = sorted(kept.values(), key=lambda each: (order.get(each.quote.source, 0), each.quote.span))
    return _in_order(policy, tuple(_without_dead_links(each, live) for each in listed))


def _without_dead_links(quotation: Quotation, live: set[str]) -> Quotation:
    under = quotation.under if quotation.under in live else ""
    if quotation.head in live:
        return replace(quotation, under=under)
    return replace(quotation, under=under, head="", relation=None)


def _in_order(policy: Policy, quotations: tuple[Quotation, ...]) -> Policy:
    """Saving leaves a statement where it stood, so those of sentences that have moved are moved here."""
    rank = {each.label: at for at, each in enumerate(quotations)}
    slots = {
        at: rank[passage.statement.label]
        for at, passage in enumerate(policy.layout)
        if isinstance(passage.statement, Quotation) and passage.statement.label in rank
    }
    moved = dict(zip(slots, sorted(slots, key=slots.__getitem__), strict=True))
    layout = tuple(policy.layout[moved.get(at, at)] for at in range(len(policy.layout)))
    return replace(policy, quotations=quotations, layout=layout)
