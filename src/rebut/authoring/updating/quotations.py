"""The quotations of an updated policy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from rebut.authoring.sentences import overlap
from rebut.authoring.updating.changes import Changes
from rebut.documents.document import Quote
from rebut.policy.policy import Policy
from rebut.policy.records import Quotation


def requoted(policy: Policy, fresh: Sequence[Quotation], changes: Changes) -> Policy:
    """With a quotation for each new sentence, all in the source's order. One that was deleted stays out."""
    kept, read = _by_citation(policy.quotations), _by_citation(fresh)
    used = {p.statement.label for p in policy.layout if isinstance(p.statement, Quotation)}
    used |= {each.label for each in policy.quotations}
    free = (label for number in count(1) if (label := f"s{number}") not in used)
    labels = {each.label: kept[key].label for key, each in read.items() if key in kept}
    added = {
        each.label: next(free)
        for key, each in read.items()
        if key not in kept and any(overlap(each.quote, new.quote) for new in changes.new)
    }
    labels |= added
    live = {*labels.values(), *(each.label for each in kept.values())}
    for key, each in read.items():
        old = kept.get(key)
        if each.label in labels and (not old or each.head in added or {old.head, old.under} - live - {""}):
            links = replace(old or each, under=labels.get(each.under, ""), head=labels.get(each.head, ""))
            kept[key] = replace(links, label=labels[each.label], relation=each.relation)

    def place(key: tuple[Quote, int]) -> tuple[int, int]:
        """The quotations of a source that was not given come last."""
        quote, citation = key
        own = [at for at, each in enumerate(changes.sentences) if overlap(each.quote, quote)]
        return (own[: citation + 1][-1], quote.span[0]) if own else (len(changes.sentences), 0)

    return _in_order(policy, tuple(_without_dead_links(kept[key], live) for key in sorted(kept, key=place)))


def _by_citation(quotations: Sequence[Quotation]) -> dict[tuple[Quote, int], Quotation]:
    """A footnote is read wherever it is cited, so one quote can have several quotations."""
    numbers: defaultdict[Quote, Iterator[int]] = defaultdict(count)
    return {(each.quote, next(numbers[each.quote])): each for each in quotations}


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
