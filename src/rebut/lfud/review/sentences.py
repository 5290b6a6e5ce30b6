"""The sentences of a set that are to be reviewed, each with what the automatic checks found."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rebut.errors import InputError
from rebut.lfud.checks import faults
from rebut.lfud.items import words_of
from rebut.lfud.kinds import Kind, definition_of, name_of
from rebut.lfud.loading import entries_of, load
from rebut.lfud.sets import Parts


@dataclass(frozen=True)
class Sentence:
    id: str
    proposition: str
    text: str
    kind: Kind | None  #: None for a valid argument
    parts: Parts | None = None
    faults: tuple[str, ...] = ()

    @property
    def digest(self) -> str:
        """Of all that a reviewer judges, so that no mark outlives an edit."""
        judged = [self.text, self.kind, self.parts and self.parts.model_dump()]
        return hashlib.sha256(json.dumps(judged).encode()).hexdigest()[:16]

    @property
    def intent(self) -> str:
        return f"{name_of(self.kind)}: {definition_of(self.kind)}" if self.kind else "a valid argument"


def sentences_in(path: Path) -> list[Sentence]:
    if entries := entries_of(path):
        return _checked([Sentence(e.id, e.proposition.text, e.sentence, e.kind, e.parts) for _, e in entries])
    found = load(path)
    if found.style != "published":
        raise InputError(f"{path}: only a built set or the published LFUD file can be reviewed")
    rows = {item.id.partition(".")[0]: item for item in found.items}
    return _checked([Sentence(row, it.proposition or "", it.sentence, it.kind) for row, it in rows.items()])


def _checked(sentences: Sequence[Sentence]) -> list[Sentence]:
    checked, firsts = [], dict[tuple[str, ...], str]()
    for each in sentences:
        found = faults(each.text, each.proposition, each.parts)
        if (first := firsts.setdefault(words_of(each.text), each.id)) != each.id:
            found.append(f"it repeats {first}")
        checked.append(replace(each, faults=tuple(found)))
    return checked
