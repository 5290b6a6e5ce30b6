"""The conditions that "otherwise", "in that case" and "heavier ones" carry over from an earlier rule."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.discourse.units import Role, Segment
from rebut.readers.local import wording
from rebut.readers.local.allowances import directed, excess, stated_limit
from rebut.readers.local.clauses import HEADS, Clause
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import (
    Fails,
    Formula,
    Norm,
    Shown,
    Test,
    all_of,
    is_numeric,
    tests,
)

_IT = re.compile(r"It(?:'s)? (?!(?:is |was )?(?:\w+ ){1,3}(?:to|that)\b)")
_RELATIVE = re.compile(r"(?:which|who|those|where|when)\b")


def carried_over(clause: Clause, norms: Sequence[Norm]) -> tuple[list[Formula], Norm | None]:
    """The conditions that a clause takes from the norms before it, and the norm that it contrasts with."""
    segment, sentence = clause.segment, clause.segment.sentence
    recent = [norm for norm in norms[:-4:-1] if norm.sentence.section == sentence.section]
    recent = [norm for norm in recent if norm.sentence.paragraph == sentence.paragraph] or recent
    if recent:
        _take_limit(recent[0], segment)
    before = next((norm for norm in recent if norm.conditions or norm.exemptions), None)
    if before is None:
        named = [each for each in segment.having(Role.OTHERWISE) if not cue("otherwise").search(each.text)]
        return [Test(wording.as_sentence(wording.phrase(each.text)), sentence, True) for each in named], None
    adjoins = before.sentence is sentence and before is norms[-1]
    bare = not clause.conditions
    compares = adjoins and is_numeric(before.conditions) and cue("by_comparison").search(segment.text)
    if segment.having(Role.OTHERWISE) or (bare and (segment.having(Role.OPPOSITE_OUTCOME) or compares)):
        return _otherwise(segment, before), before
    if segment.having(Role.SAME_CONDITIONS) or (bare and adjoins and not _contrasts(segment)):
        points_back = segment.having(Role.SAME_CONDITIONS) or _RELATIVE.match(segment.text)
        exempted = before.exemptions[-1:] if points_back or not before.conditions else []
        return [*before.conditions, *(each.condition for each in exempted)], None
    if adjoins and not segment.having(Role.SCOPE) and _lacks_subject(segment) and len(before.conditions) > 1:
        return [each for each in before.conditions[:1] if _is_scope(each)], None
    if bare and before is norms[-1] and _describes(segment, before):
        return list(before.conditions), None
    return [], None


def _describes(segment: Segment, before: Norm) -> bool:
    """ "It is paid monthly" says more of what the sentence before it granted, and grants nothing new."""
    sentence = segment.sentence
    follows = before.sentence.paragraph == sentence.paragraph and not before.is_fallback
    denies = wording.is_negative(segment.text) or wording.is_negative(before.segment.text)
    return follows and not denies and not segment.start and bool(_IT.match(sentence.text))


def _otherwise(segment: Segment, before: Norm) -> list[Formula]:
    """What fails: for "heavier ones" the limit, "otherwise" all but the scope, "anyone else" all."""
    if (beyond := excess(before)) and before.exemptions:
        before.exemptions = before.exemptions[:-1]
        before.conditions = [*before.conditions, Fails(beyond[0].condition)]
        return [*before.conditions[:-1], beyond[0].condition]
    if not before.conditions:
        return [Fails(Shown(before.exemptions[-1].condition, segment.sentence))]
    words = " ".join(unit.text for unit in segment.having(Role.OTHERWISE))
    failing = []
    if cue("comparative").search(re.sub(r"\b(?:other|either|neither)\b", "", words, flags=re.I)):
        failing = [each for each in before.conditions if is_numeric([each])]
    if not failing and not re.search(r"\b(?:else|other|others|rest)\b", words, re.I):
        failing = [each for each in before.conditions if not _is_scope(each)]
    failing = failing or before.conditions
    return [*(each for each in before.conditions if each not in failing), Fails(all_of(failing))]


def _is_scope(formula: Formula) -> bool:
    return all(test.is_scope for test in tests([formula]))


def _take_limit(norm: Norm, following: Segment) -> None:
    """Where "longer ones" or "in that time" has no limit to point at, it points at the outcome's figure."""
    words = " ".join(unit.text for unit in following.having(Role.OTHERWISE, Role.SAME_CONDITIONS))
    compares = cue("by_comparison").search(words) or cue("extent").search(words)
    if following.having(Role.OTHERWISE) and cue("direction").search(words):
        norm.conditions = [directed(each, words) for each in norm.conditions]
    if compares and not is_numeric(norm.conditions) and not excess(norm):
        norm.conditions = [*norm.conditions, *filter(None, [stated_limit(norm, words)])]


def _contrasts(segment: Segment) -> bool:
    return bool(re.match(r"\W*(?:but|while|whereas|although|though|yet)\b", segment.text, re.I))


def _lacks_subject(segment: Segment) -> bool:
    heads = segment.having(*HEADS)
    return bool(
        heads and (cue("auxiliary").match(heads[0].text) or re.match(r"(?:it|they|\w+ed)\b", heads[0].text))
    )
