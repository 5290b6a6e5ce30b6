"""Hold spans to what grammar allows: whole figures, no stray joining words, one rule a segment."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.blocks import Kind
from rebut.readers.local.figures import figures
from rebut.readers.local.lexicon import cue
from rebut.readers.local.limits import limits
from rebut.readers.local.wording import CONDITIONS

_EDGES = re.compile(
    r"(?:\W*(?:and|or|but|if|unless)\b)*[\s,;:]*(.*?)(?:[\s,;:]+(?:and|or|but|if))*[\s,;:]*", re.I
)
_LABEL = re.compile(r"(\w[^:.;]{1,50}): ")
_POINTS_BACK = re.compile(r"(?:which|who|(?:to |for |in )?whom|those|these|they|such)\b")
_HEADS = (Role.OUTCOME, Role.SAME_OUTCOME, Role.OPPOSITE_OUTCOME)


def _trimmed(unit: Unit) -> Unit:
    start, end = unit.start, unit.end
    if unit.role in CONDITIONS:
        for figure in figures(unit.sentence.text):
            if figure.start < end and figure.end > start:
                opens = re.match(r"until\b", unit.sentence.text[figure.start :], re.I)
                start, end = start if opens else min(start, figure.start), max(end, figure.end)
        kept = _EDGES.fullmatch(unit.sentence.text, start, end)
        start, end = kept.span(1) if kept and kept[1] else (start, end)
    return replace(unit, start=start, end=end)


def _continues(first: Unit, second: Unit) -> bool:
    """Whether two spans are one: the ends of a range, or the words of "any shorter delay"."""
    text = first.sentence.text
    if first.role is Role.OTHERWISE and second.role in (Role.SCOPE, Role.CONDITION):
        return text[first.end : second.start].strip() in ("", "and", "or") and second.role is Role.SCOPE
    if first.role not in CONDITIONS or second.role not in CONDITIONS:
        return False
    ranged = len(limits(text[first.start : second.end])) == 2 > len(limits(first.text))
    return second.start < first.end or (
        ranged and limits(second.text)[:1] != [] and limits(second.text)[0].start < 4
    )


def _units(segment: Segment) -> list[Unit]:
    text, units = segment.sentence.text, list[Unit]()
    label = _LABEL.match(text) if segment.sentence.kind is Kind.ITEM and not segment.start else None
    labels = label and segment.having(*_HEADS) and not cue("remark").match(text)
    if (
        label
        and labels
        and all(unit.end <= label.end(1) or unit.start >= label.end() for unit in segment.units)
    ):
        inside = [unit for unit in segment.units if unit.end <= label.end(1)]
        if all(unit.role in (Role.SCOPE, Role.OUTCOME) for unit in inside) and len(inside) < 2:
            rest = segment.units[len(inside) :]
            segment = replace(segment, units=(Unit(segment.sentence, Role.SCOPE, *label.span(1)), *rest))
    for unit in map(_trimmed, segment.units):
        opened = text.rfind("(", 0, unit.start)
        glosses = units and opened >= units[-1].start and ")" not in text[opened : unit.start]
        if unit.role in CONDITIONS and re.fullmatch(r"(?:you|they|it|we)(?:'re| are| is)?", unit.text, re.I):
            continue
        if units and _continues(units[-1], unit):
            units[-1] = replace(units[-1], end=max(units[-1].end, unit.end))
        elif (
            glosses
            and unit.role in (Role.CONDITION, Role.SCOPE)
            and not cue("conditional").search(text[opened : unit.start])
        ):
            units.append(replace(unit, role=Role.EXAMPLE))
        else:
            units.append(unit)
    return units


def _parted(segment: Segment) -> Iterator[Segment]:
    """Start a new rule where a second outcome follows a semicolon, or takes up the first one's exception."""
    text, units = segment.sentence.text, list(segment.units)
    cuts = [0]
    for at, (before, unit) in enumerate(pairwise(segment.units), 1):
        joint = text[before.end : unit.start]
        if not any(each.role in _HEADS for each in units[cuts[-1] : at]) or not any(
            each.role in _HEADS for each in units[at:]
        ):
            continue
        takes_up = (
            before.role is Role.EXCEPTION
            and "," in joint
            and _POINTS_BACK.match(text[before.end :].lstrip(", "))
        )
        if takes_up and unit.role not in _HEADS and len(unit.text.split()) < 3:
            units[at] = replace(unit, role=Role.SAME_CONDITIONS)
        if (
            takes_up
            or unit.role is Role.SAME_CONDITIONS
            or re.search(r";|\b(?:whereas|although|save that)\b", joint)
        ):
            cuts.append(at)
    starts = [segment.start, *(units[at - 1].end for at in cuts[1:]), segment.end]
    for (first, last), (start, end) in zip(pairwise([*cuts, len(units)]), pairwise(starts), strict=True):
        start += len(text[start:end]) - len(text[start:end].lstrip(",; "))
        yield replace(segment, start=start, end=end, units=tuple(units[first:last]))


def repaired(segment: Segment) -> list[Segment]:
    return list(_parted(replace(segment, units=tuple(_units(segment)))))
