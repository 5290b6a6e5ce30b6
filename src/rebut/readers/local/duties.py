"""The facts that say whether a duty arises. They are read whatever the answer claims."""

from __future__ import annotations

from rebut.policy.records import Kind
from rebut.readers.local.catalogue import Catalogue
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts

_FEW, _LIKENESS = 4, 0.35
_ALL = 24


def read_for_duties(catalogue: Catalogue, evidence: Evidence, facts: Facts) -> None:
    """All of a written policy's duties are looked into, up to a limit; of a draft's, those most in point."""
    likeness = evidence.likeness(catalogue.trigger_vectors)
    ranked = [(*catalogue.triggers[at], likeness[at]) for at in (-likeness).argsort(kind="stable")]
    if catalogue.is_local:
        touched = [each for each in ranked[:_FEW] if each[2] > _LIKENESS]
    else:
        # A number costs nothing unless the case has a figure of its kind.
        touched = [each for at, each in enumerate(ranked) if at < _ALL or each[1].kind is not Kind.CONDITION]
    facts.read(trigger for _, trigger, _ in touched)
    for duty, trigger, _ in touched:
        if (fact := facts.found[trigger.name]) and fact.value is not None and fact.value is not False:
            facts.read(catalogue.policy.inputs_for(duty.name))
