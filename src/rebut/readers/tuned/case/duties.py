"""Reading the facts that say whether a duty arises, so that the report can list what an answer leaves out."""

from __future__ import annotations

from rebut.readers.tuned.case.evidence import Evidence
from rebut.readers.tuned.case.facts import Facts
from rebut.readers.tuned.source.catalogue import Catalogue

_MOST_REVIEWED, _MOST_DRAFTS = 12, 2
_ON_TOPIC = 0.4  # the cosine between a draft's sentence and some line of the case


def read_for_duties(catalogue: Catalogue, evidence: Evidence, facts: Facts) -> None:
    """Each duty costs a question for every condition, so only those nearest to the case are looked into."""
    if not (catalogue.duties and evidence.lines):
        return
    policy = catalogue.policy
    topics = [
        catalogue.wording(duty).context
        or " ".join(each.meaning for each in (duty, *policy.inputs_for(duty.name)))
        for duty in catalogue.duties
    ]
    likeness = dict(
        zip(catalogue.duties, evidence.likeness(evidence.lines, topics).max(0).tolist(), strict=True)
    )
    ranked = sorted(likeness, key=lambda duty: -likeness[duty])
    reviewed = [each for each in ranked if each.name not in catalogue.drafts][:_MOST_REVIEWED]
    drafts = [each for each in ranked if each.name in catalogue.drafts and likeness[each] >= _ON_TOPIC]
    facts.read(each for duty in reviewed for each in policy.inputs_for(duty.name))
    facts.read_surely(each for duty in drafts[:_MOST_DRAFTS] for each in policy.inputs_for(duty.name))
