"""Where two outcomes of a text stand and how each is framed: what their bare wordings do not show."""

from __future__ import annotations

from collections.abc import Sequence

from rebut.discourse.units import Role
from rebut.documents.blocks import Kind
from rebut.readers.local import wording
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.outcomes import Mention

_NEAR = 6  # mentions further apart than this are simply far


def _kinds(mention: Mention) -> set[str]:
    return {each.kind for each in figures(mention.words) if each.kind}


def _framing(mention: Mention) -> tuple[float, ...]:
    segment = mention.segment
    return (
        bool(segment.having(Role.CONDITION, Role.REQUIREMENT)),
        bool(segment.having(Role.SCOPE)),
        bool(segment.having(Role.OTHERWISE)),
        bool(segment.having(Role.SAME_CONDITIONS)),
        bool(segment.having(Role.CONCESSION, Role.SWITCH_OFF, Role.EXCEPTION)),
        bool(cue("override").search(segment.text)),
        bool(cue("further").search(segment.text)),
        wording.is_negative(mention.text),
        wording.leans(mention.words),
        1 / (1 + len(wording.stems(mention.words))),
        bool(_kinds(mention)),
        bool(cue("free").search(mention.words)),
        bool(mention.cell),
        segment.sentence.kind is Kind.ITEM,
    )


def _overlap(first: str, second: str) -> float:
    one, other = wording.stems(first), wording.stems(second)
    return len(one & other) / (1 + min(len(one), len(other)))


def surroundings(found: Sequence[Mention], earlier: int, later: int, judge: Judges) -> tuple[float, ...]:
    first, second = found[earlier], found[later]
    one, other = first.segment.sentence, second.segment.sentence
    vectors = judge.embed([first.text, second.text, one.text, other.text])
    together = one.paragraph == other.paragraph
    hints = (
        first.segment is second.segment,
        one is other,
        together,
        one.section == other.section,
        one.section == other.section and bool(one.heading and one.heading.passage.span[0] > 3),
        one.section == other.section and bool(one.heading and one.heading.text.endswith("?")),
        one.kind is other.kind is Kind.ITEM and one.stem is other.stem and not together,
        bool(other.stem and other.stem.paragraph == one.paragraph),
        bool(one.clause) and one.clause[0] in other.clause[:1],
        bool(one.clause and other.clause) and one.clause[0].split(".")[0] != other.clause[0].split(".")[0],
        later - earlier == 1,
        min(later - earlier, _NEAR) / _NEAR,
        vectors[0] @ vectors[1],
        vectors[2] @ vectors[3],
        max(vectors[0] @ vectors[3], vectors[1] @ vectors[2]) * (one is not other),
        _overlap(first.text, second.text),
        _overlap(one.text, other.text) * (one is not other),
        bool(_kinds(first) & _kinds(second)),
        wording.is_negative(first.text) != wording.is_negative(second.text),
    )
    return tuple(map(float, (*hints, *_framing(first), *_framing(second))))
