"""Find the outcomes of a policy that an assertion is about."""

from __future__ import annotations

from dataclasses import dataclass

from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local import judges
from rebut.readers.local.catalogue import Catalogue, Wording
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.modality import levelled
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.quantities import one_of
from rebut.readers.local.totals import is_bare_sum

_FIRST = 4  # wordings judged before the rest of the shortlist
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
    chosen = catalogue.topics.shortlist(text, sentence, evidence)
    judged: dict[Predicate, list[tuple[float, float, float]]] = {}
    for batch in (chosen[:_FIRST], chosen[_FIRST:]):
        wordings = [catalogue.wordings[each.place] for each in batch]
        questions = [
            judges.outcome_question(
                _filled(each, text), text if catalogue.is_local else levelled(text, each.predicate)
            )
            for each in wordings
        ]
        for candidate, wording, chances in zip(batch, wordings, judge.outcomes(questions), strict=True):
            same, _, opposite = judges.weighed("claims", chances, candidate.hints).tolist()
            lean = (same - opposite) * (1 if wording.affirms else -1)
            judged.setdefault(wording.predicate, []).append((same + opposite, lean, candidate.score))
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
        places = [each.place for each in chosen]
        likeness = catalogue.topics.vectors[places] @ judge.embed([text])[0]
        priced = [
            catalogue.wordings[at].predicate
            for at, each in zip(places, likeness, strict=True)
            if each > _SAME_TOPIC or (not catalogue.is_local and is_bare_sum(text))
        ]
        results += [
            Match(each, None, SURE, SURE)
            for each in priced
            if each.kind is Kind.AMOUNT or each.name in catalogue.amounts
        ][:1]
    return sorted(results, key=lambda match: -match.score)
