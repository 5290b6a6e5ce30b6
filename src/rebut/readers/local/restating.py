"""An answer that tells the user a fact of their own case: "Your line has been down for 5 days"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from rebut.policy.case import Claim
from rebut.policy.formulas import Comparison, Literal
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local.catalogue import Catalogue
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.numbers.figures import NO_YEAR, figures
from rebut.readers.local.numbers.quantities import alike, in_unit_of, one_of
from rebut.readers.local.wording import as_sentence

_TRIED, _NEAR, _SAME = 2, 0.5, 0.8


def restated(claim: Claim, text: str, catalogue: Catalogue, evidence: Evidence, judge: Judges) -> Claim:
    """Set a claim that no rule speaks of against a known fact, if each of the two entails the other."""
    if claim.literal or not text:
        return claim
    vocabulary = catalogue.policy.vocabulary
    known = [vocabulary[name] for name, value in evidence.known.items() if not isinstance(value, tuple)]
    forms = [form for each in known for form in _forms(each, text)]
    likeness = judge.embed([words for words, _ in forms]) @ judge.embed([text])[0]
    for at in (at for at in (-likeness).argsort(kind="stable")[:_TRIED] if likeness[at] > _NEAR):
        words, literal = forms[at]
        pair = _neutral(words), _neutral(text)
        if (chance := float(judge.nli.judge([pair, pair[::-1]])[:, 0].min())) > _SAME:
            return replace(claim, literal=literal, confidence=round(chance, 3), unclear=False, quotes=())
    return claim


def _neutral(text: str) -> str:
    """A policy's "the line" is an answer's "your line"."""
    return as_sentence(re.sub(r"\b[Yy]our\b", "the", text))


def _forms(predicate: Predicate, text: str) -> Iterator[tuple[str, Literal | Comparison]]:
    """What the text could be saying of a predicate, in the policy's words."""
    name, meaning = predicate.name, predicate.meaning
    if predicate.kind is Kind.CONDITION:
        yield meaning, Literal(name)
        yield predicate.opposite or f"It is not true that {meaning[0].lower()}{meaning[1:]}", ~Literal(name)
    for each in figures(text) if predicate.kind in (Kind.NUMBER, Kind.DATE) else ():
        words, sign = meaning.replace(BLANK, text[each.start : each.end]), each.bound or "="
        if isinstance(each.value, date):
            if predicate.kind is Kind.DATE and each.value.year != NO_YEAR:
                yield words, Comparison(name, sign, each.value)
        elif predicate.kind is Kind.NUMBER and (not each.kind or alike(each, one_of(predicate.unit))):
            yield (
                words,
                Comparison(name, sign, Quantity(in_unit_of(each, one_of(predicate.unit)), predicate.unit)),
            )
