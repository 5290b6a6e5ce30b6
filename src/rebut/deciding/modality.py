"""Required, recommended, permitted and forbidden: when one bears out or contradicts another."""

from __future__ import annotations

from collections.abc import Sequence

from rebut.deciding.findings import Application
from rebut.policy.records import Closing, Modality, Predicate

_FORCE = {Modality.PERMITTED: 1, Modality.RECOMMENDED: 2, Modality.REQUIRED: 3}


def modality_of(application: Application, predicate: Predicate) -> Modality | None:
    if application.closes and not application.rule.denies and predicate.modality in _FORCE:
        return Modality.PERMITTED  # lifting a ban imposes no duty
    return application.rule.modality or predicate.modality


def bears_out(
    winners: Sequence[Application], predicate: Predicate, *, denied: bool, claimed: Modality | None
) -> bool | None:
    """Whether the rules that won confirm the claim, contradict it, or, with None, stop short of both."""
    claimed = claimed or predicate.modality
    answers = {_bears_out(each, predicate, denied, claimed) for each in winners}
    return next((answer for answer in answers if answer is not None), None)


def _bears_out(
    winner: Application, predicate: Predicate, denied: bool, claimed: Modality | None
) -> bool | None:
    force = _FORCE.get(claimed, 0) if claimed else 0
    if not winner.rule.denies:
        modality = modality_of(winner, predicate)
        given = _FORCE.get(modality, 3) if modality else 3
        if denied:
            # "Need not" is contradicted only by a duty; "must not" by anything.
            return None if claimed is Modality.REQUIRED and given < 3 else False
        return True if force <= given else None
    lifted = _duty_lifted(winner, predicate)
    if denied:
        return True if not lifted or claimed is Modality.REQUIRED else None
    return False if not lifted or force >= lifted or not claimed else None


def _duty_lifted(denial: Application, predicate: Predicate) -> int:
    """The force of the duty that a denial only lifts, or 0 if it rules the outcome out."""
    if not denial.closes:
        return 3 if modality_of(denial, predicate) is Modality.REQUIRED else 0
    modalities = [modality_of(route, predicate) for route in denial.closes]
    weakest = min(_FORCE.get(each, 0) if each else 0 for each in modalities)
    return weakest if weakest > 1 and predicate.closing is not Closing.COMPLETE else 0
