"""What lint reports."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rebut.authoring.cases import Facts, as_facts, write_facts


class Fault(StrEnum):
    CONFLICT = "conflict"
    OVERLAP = "overlap"
    GAP = "gap"
    NEVER_WINS = "never_wins"
    ERROR = "error"
    UNUSED = "unused"
    UNREAD = "unread"
    SOURCE_CHANGED = "source_changed"
    SOURCE_MISSING = "source_missing"
    MISQUOTED = "misquoted"
    UNMATCHED = "unmatched"
    NOTE = "note"  #: no fault: something that lint could not check


@dataclass(frozen=True)
class Finding:
    kind: Fault
    message: str
    line: int | None = None
    rules: tuple[str, ...] = ()
    given: str | None = None  #: a case that shows it, as the `@given` of a saved case
    advice: str | None = None


def given(facts: Facts) -> str:
    return write_facts(as_facts(facts))
