"""Duties that the source warrants for a case, and that the answer leaves out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rebut.checking.report import Omission
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.modality import modality_of
from rebut.deciding.standing import once
from rebut.policy import wording
from rebut.policy.case import Claim
from rebut.policy.formulas import Literal, names, split
from rebut.policy.records import Kind, Modality

_DUTIES = (Modality.REQUIRED, Modality.RECOMMENDED)


def omissions(evaluation: Evaluation, claims: Sequence[Claim]) -> Iterator[Omission]:
    """A duty is left out unless a claim speaks of it, or of something that follows from it."""
    policy = evaluation.policy
    if not policy.duties:
        return
    claimed = set(names(claim.literal for claim in claims if claim.literal))
    spoken = {quote for name in claimed for rule in policy.rules_for(name) for quote in rule.quotes}
    for name in policy.duties:
        predicate = policy.vocabulary[name]
        if name in claimed or predicate.kind not in (Kind.OUTCOME, Kind.AMOUNT):
            continue
        if split(name)[0] in evaluation.program.aside:
            continue
        found = evaluation.finding(name)
        rules = [each for each in found.winners if modality_of(each, predicate) in _DUTIES]
        if not found.standing.truth or not rules or _is_a_step(name, claims, evaluation):
            continue
        quotes = once(each.rule.quotes for each in rules)
        if any(claim.unclear and set(claim.quotes[:1]) & set(quotes) for claim in claims):
            continue  # the answer seems to speak of it, and is undecided for that
        if predicate.draft and not spoken.isdisjoint(quotes):
            continue  # a claim rests on this very sentence
        text = wording.sentence(Literal(name), policy.vocabulary)
        if found.value is not None:
            text = wording.filled(name, wording.value(found.value), policy.vocabulary)
        yield Omission(text, name, quotes)


def _is_a_step(duty: str, claims: Sequence[Claim], evaluation: Evaluation) -> bool:
    """Whether a claim rests on the duty: "give penicillin" or "give 500 mg" also says "give antibiotics"."""
    asserted = (each.literal for each in claims if each.literal)
    affirmed = names(each for each in asserted if not (isinstance(each, Literal) and each.negated))
    return any(
        Literal(duty) in each.rule.body for name in affirmed for each in evaluation.finding(name).winners
    )
