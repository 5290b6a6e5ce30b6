"""The three verdicts, and the reasons for the third."""

from __future__ import annotations

from enum import StrEnum


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    DEFEATED = "defeated"
    UNDECIDED = "undecided"


class Reason(StrEnum):
    """Why a verdict is undecided. The last three are only ever an answer's, not a claim's."""

    CONFLICT = "conflict"
    UNCLEAR = "unclear"
    MISSING_FACT = "missing_fact"
    NOT_COVERED = "not_covered"
    NO_CLAIMS = "no_claims"
    ABSTAINED = "abstained"
    INCOMPLETE = "incomplete"
