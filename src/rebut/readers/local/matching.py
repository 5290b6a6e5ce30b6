"""Find the outcomes of a policy that an assertion is about."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np

from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local import judges
from rebut.readers.local.catalogue import Catalogue, Wording
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.modality import levelled
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.quantities import one_of
from rebut.readers.local.totals import is_bare_sum

_FIRST, _MOST, _PER_PREDICATE = 4, 7, 2  # wordings judged at first, in all, and of one predicate
_CASE_SHARE = 0.5
_SAME_TOPIC = 0.35
_RELATED, SURE = 0.4, 0.5


@dataclass(frozen=True)
class Match:
    """`affirms` is None where the assertion is about the predicate, but it is unsure which way round."""

    predicate: Predicate
    affirms: bool | None
    chance: float
    score: float


def _filled(wording: Wording, text: str) -> str:
    kind = one_of(wording.predicate.unit).kind
    given = [text[each.start : each.end] for each in figures(text) if each.kind == kind]
    return wording.text.replace(BLANK, given[0] if given else f"10 {wording.predicate.unit}".strip())


def matches(text: str, sentence: str, catalogue: Catalogue, evidence: Evidence, judge: Judges) -> list[Match]:
    """The likeliest first. The sentence and the case say what a bare "You may take that" is about."""
    vectors = catalogue.wording_vectors
    context = evidence.likeness(vectors)
    scores = vectors @ (np.array([0.7, 0.3]) @ judge.embed([text, sentence])) + _CASE_SHARE * context
    chosen: list[int] = []
    taken = Counter[str]()
    for at in np.argsort(-scores, kind="stable")[: 8 * _MOST]:
        taken[name := catalogue.wordings[at].predicate.name] += 1
        chosen += [int(at)] if taken[name] <= _PER_PREDICATE else []
    judged: dict[Predicate, list[tuple[float, float, float]]] = {}
    for batch in (chosen[:_FIRST], chosen[_FIRST:_MOST]):
        questions = [
            judges.outcome_question(
                _filled(each, text), text if catalogue.is_local else levelled(text, each.predicate)
            )
            for each in (catalogue.wordings[at] for at in batch)
        ]
        for at, (same, _, opposite) in zip(batch, judge.outcomes(questions).tolist(), strict=True):
            wording = catalogue.wordings[at]
            lean = (same - opposite) * (1 if wording.affirms else -1)
            judged.setdefault(wording.predicate, []).append((same + opposite, lean, float(scores[at])))
        # To escape a ban is weak support, so the search goes on for a rule that speaks for the assertion.
        if any(
            chance > 0.8 and catalogue.is_worded(each.name, lean > 0)
            for each, found in judged.items()
            for chance, lean, _ in found
        ):
            break
    results = []
    for predicate, found in judged.items():
        chance, lean = (
            max(each[0] for each in found),
            sum(each[1] for each in found) / sum(each[0] + 1e-6 for each in found),
        )
        if chance >= _RELATED:
            score = chance + 0.8 * max(each[2] for each in found)
            results.append(Match(predicate, lean > 0 if abs(lean) > 0.3 else None, chance, score))
    if all(match.chance < SURE for match in results) and any(
        each.kind in ("money", "share") for each in figures(text)
    ):
        # A sum can only be confirmed by an equal one, so its topic is enough to go on.
        likeness = vectors[chosen] @ judge.embed([text])[0]
        priced = [
            catalogue.wordings[at].predicate
            for at, each in zip(chosen, likeness, strict=True)
            if each > _SAME_TOPIC or (not catalogue.is_local and is_bare_sum(text))
        ]
        results += [
            Match(each, None, SURE, SURE)
            for each in priced
            if each.kind is Kind.AMOUNT or each.name in catalogue.amounts
        ][:1]
    return sorted(results, key=lambda match: -match.score)
