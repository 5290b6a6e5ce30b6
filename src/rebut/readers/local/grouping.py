"""Gather the norms that decide the same matter, each for it or against it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from rebut.discourse.units import Role
from rebut.readers.local import judges
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.network import Array
from rebut.readers.local.norms import Norm
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.outcomes import nearness, worth_comparing
from rebut.readers.local.surroundings import surroundings

_RELATED = 0.5
_SAME_SUBJECT = 0.45
_AS_CLOSE = 0.15
_PRICE_REACH = 30


@dataclass(eq=False)
class Matter:
    """Norms on one question. Those with the same sign give it the same answer."""

    signs: dict[Norm, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class _Link:
    first: Norm
    second: Norm
    related: float
    same: float  # from -1, surely opposite, to 1


def leaves_open(norm: Norm) -> bool:
    return bool(norm.mention and norm.mention.units and norm.mention.units[0].role is Role.LEFT_OPEN)


def _kinds(norm: Norm) -> set[str]:
    return {each.kind for each in figures(norm.mention.words) if each.kind} if norm.mention else set()


def _link(first: Norm, second: Norm, chances: Array) -> _Link:
    same, unrelated, opposite = map(float, chances)
    priced = bool(_kinds(first) & _kinds(second))
    if second.contrasts is first and (priced or not _kinds(second)):
        # What holds "otherwise" is seldom another matter: it is the opposite, or another amount.
        return _Link(first, second, 1 - unrelated**3 * (not priced), 3.0 if priced else -3.0)
    return _Link(first, second, 1 - unrelated, same - opposite)


def _price_changed(norm: Norm, earlier: Sequence[Norm]) -> Norm | None:
    """The norm whose price this one halves or adds to."""
    words = norm.mention.words if norm.mention and norm.conditions else ""
    priced = [
        each for each in earlier if "money" in _kinds(each) and each.sentence.section == norm.sentence.section
    ]
    return priced[-1] if priced and cue("price_change").search(words) else None


def _links(norms: Sequence[Norm], judge: Judges) -> list[_Link]:
    worded = [norm for norm in norms if norm.mention and not leaves_open(norm) and not norm.echoes]
    found = [norm.mention for norm in worded if norm.mention]
    vectors = judge.embed([mention.text for mention in found])
    pairs = list(worth_comparing(found, vectors))
    pairs = [(a, b) for a, b in pairs if not (worded[a].is_cell and found[a].segment is found[b].segment)]
    questions = [
        judges.outcome_question(found[a].text, found[b].text, nearness(found, a, b)) for a, b in pairs
    ]
    return [
        _link(worded[a], worded[b], judges.weighed("links", chances, surroundings(found, a, b, judge)))
        for (a, b), chances in zip(pairs, judge.outcomes(questions), strict=True)
    ]


def left_open(found: Sequence[Matter], judge: Judges) -> set[Matter]:
    """For each sentence that leaves something open, the matters most like it: one subject may make two."""
    norms = [(norm, matter) for matter in found for norm in matter.signs]
    asked = [norm.sentence.text for norm, _ in norms if leaves_open(norm)]
    ruling = [(norm, matter) for norm, matter in norms if asked and norm.conditions and not leaves_open(norm)]
    if not ruling:
        return set()
    likeness = judge.embed(asked) @ judge.embed([norm.sentence.text for norm, _ in ruling]).T
    close = (likeness > _SAME_SUBJECT) & (likeness > likeness.max(1, keepdims=True) - _AS_CLOSE)
    return {matter for (_, matter), is_close in zip(ruling, close.any(0), strict=True) if is_close}


def matters(norms: Sequence[Norm], judge: Judges) -> list[Matter]:
    """Average-link clustering, surest link first, so that one stray link does not join two matters."""
    home = {norm: Matter({norm: True}) for norm in norms}

    def join(first: Matter, second: Matter, same: bool) -> None:
        for norm, sign in second.signs.items() if first is not second else ():
            first.signs[norm], home[norm] = sign == same, first

    def agree(first: Norm, second: Norm) -> bool:
        return home[first].signs[first] == home[second].signs[second]

    worded: dict[str, Norm] = {}
    for at, norm in enumerate(norms):
        twin = worded.setdefault(norm.mention.text, norm) if norm.mention else norm
        model, same = norm.echoes or (
            _price_changed(norm, norms[max(0, at - _PRICE_REACH) : at]) or twin,
            True,
        )
        join(home[model], home[norm], same == agree(model, norm))
    links = _links(norms, judge)
    touching: dict[Norm, list[_Link]] = {norm: [] for norm in norms}
    for link in links:
        touching[link.first].append(link)
        touching[link.second].append(link)
    for link in sorted(links, key=lambda link: -link.related):
        large, small = sorted((home[link.first], home[link.second]), key=lambda matter: -len(matter.signs))
        if link.related < _RELATED or large is small:
            continue
        between = [
            each
            for norm in small.signs
            for each in touching[norm]
            if large in (home[each.first], home[each.second])
        ]
        if sum(each.related for each in between) >= _RELATED * len(between):
            join(
                large,
                small,
                sum(each.same * (1 if agree(each.first, each.second) else -1) for each in between) >= 0,
            )
    ordered: dict[Matter, Matter] = {}
    for norm in norms:
        ordered.setdefault(home[norm], Matter()).signs[norm] = home[norm].signs[norm]
    return list(ordered.values())
