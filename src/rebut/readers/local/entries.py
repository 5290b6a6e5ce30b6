"""Hold a list's entries to their neighbours: none is left out, and none is taken for a rule of its own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.readers.local.lexicon import cue
from rebut.readers.local.wording import CONDITIONS

_ASIDE = re.compile(r" [-–—] (?:this (?:is (?:called|known)|has replaced|used to)|find out|read more|see )")


def without_aside(segment: Segment) -> Segment:
    """What follows the dash in "you hold a pass - see the leaflet" sets no rule."""
    text = segment.sentence.text
    found = _ASIDE.search(text, segment.start, segment.end)
    if not found or any(cue(name).search(text, found.end()) for name in ("negation", "conditional")):
        return segment
    units = (
        replace(each, role=Role.EXAMPLE) if each.start > found.start() else each for each in segment.units
    )
    return replace(segment, units=tuple(units))


def with_all_entries(segments: Sequence[Segment]) -> list[Segment]:
    """An item that the tagger left unmarked, in a list of bare conditions, is one more of them."""
    entries: dict[Sentence | None, Unit] = {}
    for each in segments:
        if _is_whole_item(each) and each.units and all(unit.role in CONDITIONS for unit in each.units):
            entries[each.sentence.stem] = each.units[0]
    found = list(segments)
    for at, each in enumerate(segments):
        model, text = entries.get(each.sentence.stem), each.sentence.text
        if model and _is_whole_item(each) and not each.units and not cue("auxiliary").search(text):
            unit = replace(model, sentence=each.sentence, start=0, end=len(text.rstrip(".,; ")))
            found[at] = replace(each, units=(unit,))
    return found


def _is_whole_item(segment: Segment) -> bool:
    sentence = segment.sentence
    return sentence.kind is Kind.ITEM and bool(sentence.stem) and segment.text == sentence.text
