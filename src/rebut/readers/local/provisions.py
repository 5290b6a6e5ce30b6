"""One matter as an outcome and the provisions that decide it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from rebut.discourse.relations import Relation
from rebut.policy.drafting import Provision
from rebut.policy.formulas import Literal
from rebut.policy.records import Closing, Kind, Modality, Predicate
from rebut.readers.local import wording
from rebut.readers.local.grouping import Matter
from rebut.readers.local.implied import add_implied_conditions, is_denial
from rebut.readers.local.modality import modality
from rebut.readers.local.norms import Norm
from rebut.readers.local.pricing.amounts import amounts
from rebut.readers.local.routes import Level, Route, is_open, outranks, routes
from rebut.readers.local.vocabulary import Vocabulary, slug

_COMPLETE = re.compile(r"\bonly (?:if|when|where)\b", re.I)
_SUBJECT = re.compile(r"^(?:\S+ ){0,7}?\S+(?= (?:may|can|must|should) (?!be\b))")


def _vagueness(norm: Norm) -> tuple[bool, ...]:
    """The wording that names an outcome best has conditions, and leans on no other sentence."""
    leans = norm.mention and wording.leans(norm.mention.words)
    return bool(leans or norm.is_fallback), not norm.conditions, norm.is_cell


def _outcome(matter: Matter, found: list[Route]) -> Predicate:
    main = matter.signs[found[0].norm] == found[0].affirms
    worded = sorted((norm for norm in matter.signs if norm.mention), key=_vagueness)
    meanings, opposites = (
        list(
            dict.fromkeys(norm.mention.text for norm in worded if norm.mention and matter.signs[norm] == sign)
        )
        for sign in (main, not main)
    )
    subjects = {each.group() for text in meanings if (each := _SUBJECT.match(text))}
    if len(subjects) > 1 and _SUBJECT.match(meanings[0]):  # "Members may …" would misname the rule for staff
        meanings.insert(0, _SUBJECT.sub("You", meanings[0]))
    affirming = [route.norm for route in found if route.affirms]
    complete = any(norm.necessary or _COMPLETE.search(norm.sentence.text) for norm in affirming)
    forces = {modality(norm.mention.text) for norm in affirming if norm.mention and not is_denial(norm)}
    return Predicate(
        slug(meanings[0]),
        meanings[0],
        Kind.OUTCOME,
        also=tuple(meanings[1:]),
        modality=forces.pop() if len(forces) == 1 else None,
        closing=Closing.OPEN if is_open(found) else Closing.COMPLETE if complete else Closing.CLOSED,
        opposite=opposites[0] if opposites else "",
        also_opposite=tuple(opposites[1:]),
    )


def _force(route: Route, outcome: Predicate) -> Modality | None:
    """ "Must not" or "need not", for a denial of a duty."""
    if route.affirms or route.is_implied or outcome.modality is None or not route.norm.mention:
        return None
    return modality(route.norm.mention.text) if is_denial(route.norm) else None


def provisions(matter: Matter, vocabulary: Vocabulary, *, left_open: bool) -> tuple[str, list[Provision]]:
    """Declare the matter's outcome. Gives its name, and the provisions for it and for its amounts."""
    add_implied_conditions(matter)
    found = routes(matter)
    outcome = _outcome(matter, found)
    name = vocabulary.declare(replace(outcome, closing=Closing.OPEN) if left_open else outcome)

    def decide() -> Iterator[Provision]:
        for at, route in enumerate(found):
            norm = route.norm
            relations: list[Relation] = [
                each for each in norm.segment.relations if each is not Relation.EXCEPTION
            ]
            relations += [Relation.CONDITION] * bool(route.conditions) + [Relation.LIST] * (
                len(norm.sentences) > 1
            )
            rivals = [other for other, rival in enumerate(found) if rival.affirms != route.affirms]
            yield Provision(
                Literal(name, not route.affirms),
                vocabulary.body(route.conditions, () if route.is_implied else norm.exemptions),
                vocabulary.quotes(norm.sentences),
                tuple(dict.fromkeys(relations + [Relation.EXCEPTION] * (route.level is Level.EXCEPTION))),
                overrides=tuple(f"{name}_r{other + 1}" for other in rivals if outranks(route, found[other])),
                label=f"{name}_r{at + 1}",
                nucleus=norm.segment.relation is None,
                modality=_force(route, outcome),
            )

    return name, [*decide(), *amounts(name, found, vocabulary)]
