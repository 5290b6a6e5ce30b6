"""Choose which of a drafted policy's sums a claimed figure is about."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.readers.local import wording
from rebut.readers.local.catalogue import Catalogue
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.matching import SURE, Match
from rebut.readers.local.numbers.counts import counts
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, one_of
from rebut.readers.local.numbers.rates import Rate
from rebut.readers.local.pricing.prices import Priced, topic

_CASE_SHARE, _ON_TOPIC = 0.5, 0.35
_NAMED, _LISTED, _COUNTED, _MATCHED = 0.5, 0.15, 0.15, 0.1
_EMPTY = re.compile(
    r"\b(?:pay\w*|paid|gets?|owe[ds]?|receives?|entitled|amount|much|due|would|should)\b", re.I
)


def _names(text: str) -> set[str]:
    """The words that tell one sum from another: "deposit" and "late", but not "fee" or "pay"."""
    text = re.sub(r"\b(?:sav(?:e|es|ing)|off)\b", "discount", topic(text))
    for each in reversed(figures(text)):
        text = text[: each.start] + text[each.end :]
    return wording.stems(_EMPTY.sub("", cue("price").sub("", cue("total").sub("", text))))


def _could_be(figure: Figure, price: Priced, case: str) -> bool:
    units = [one_of(each.unit) for each in (price.amount, *price.parts)]
    if figure.kind == "money" and price.amount.unit == "percent":
        return any(alike(each, figure) for each in figures(case))
    return any(alike(figure, each) for each in units)


def _is_counted(price: Priced, case: str) -> bool:
    """Whether the case gives something that a bill counts. Months and years go by in any case."""
    asked = filter(None, (Rate.asked_by(each.meaning) for each in price.numbers))
    return any(counts(case, rate) for rate in asked if not rate.recurs)


def likeliest(
    text: str, figure: Figure, found: Sequence[Match], catalogue: Catalogue, evidence: Evidence, judge: Judges
) -> Priced | None:
    """A sum can only be confirmed by an equal one, so its topic and the case's are enough to go on."""
    said, names, scores = judge.embed([topic(text)])[0], _names(text), dict[Priced, float]()
    best = [each for each in found[:1] if each.affirms is not None and each.chance >= SURE]
    matched = {quote for each in best for quote in catalogue.quotes(each.predicate.name)}
    for price, vectors in zip(catalogue.prices, catalogue.price_vectors, strict=True):
        if not _could_be(figure, price, evidence.text):
            continue
        likeness = float((vectors @ said).max() + _CASE_SHARE * evidence.likeness(vectors).max())
        if likeness >= _ON_TOPIC:
            named = len(names & _names(" ".join(price.wordings)))
            quotes = catalogue.quotes((price.outcome or price.amount).name)
            scores[price] = (
                likeness
                + _NAMED * named / (named + 1)
                + max(_LISTED * price.lists(figure), _COUNTED * _is_counted(price, evidence.text))
                + _MATCHED * bool(matched.intersection(quotes))
            )
    return max(scores, key=scores.__getitem__, default=None)
