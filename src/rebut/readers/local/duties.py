"""Which duties an answer states, and the facts that say whether a duty arises, whatever it claims."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from rebut.policy.case import Claim
from rebut.policy.formulas import Literal, names
from rebut.policy.records import Kind
from rebut.readers.local.catalogue import Catalogue
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges, fact_question
from rebut.readers.local.modality import force
from rebut.readers.local.numbers.limits import limits

_FEW, _LIKENESS = 4, 0.35
_ALL = 24
_PLAIN, _ENTAILED = 0.97, 0.2
_SAID = 0.9
_JOINS = re.compile(r";|\b(?:and|but|plus|along with|as well as|before|after|while|with)\b", re.I)


def also_said(claims: Collection[Claim], catalogue: Catalogue, judge: Judges) -> Iterator[Claim]:
    """Duties that a claim states beside the one it was matched with: "Get a scan and a blood test"."""
    duties = dict.fromkeys(duty for duty, _ in catalogue.triggers if duty.kind is Kind.OUTCOME)
    claimed = set(names(each.literal for each in claims if each.literal))
    for claim in claims:
        left = [each for each in duties if each.name not in claimed]
        if not (left and claim.literal and _JOINS.search(claim.text)) or catalogue.is_local:
            continue
        likeness = judge.embed([each.meaning for each in left]) @ judge.embed([claim.text])[0]
        near = [left[at] for at in (-likeness).argsort(kind="stable")[:_FEW] if likeness[at] > _LIKENESS]
        for duty, chance in zip(
            near, judge.nli.judge([(claim.text, each.meaning) for each in near])[:, 0], strict=True
        ):
            if chance > _SAID:
                claimed.add(duty.name)
                literal = Literal(duty.name)
                grade = force(claim.text, literal, catalogue.policy)
                yield replace(claim, literal=literal, modality=grade, confidence=round(float(chance), 3))


def read_for_duties(catalogue: Catalogue, evidence: Evidence, facts: Facts, judge: Judges) -> None:
    """All of a written policy's duties are looked into, up to a limit; of a draft's, those most in point."""
    needed = set(facts.found)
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
    rules = catalogue.policy.rules
    needed.update(name for rule in rules if rule.denies or rule.is_exception for name in rule.reads)
    for name, fact in facts.found.items():
        meaning = catalogue.policy.vocabulary[name].meaning
        doubted = fact and fact.value is True and fact.confidence < _PLAIN and not limits(meaning)
        if doubted and name not in needed and not _is_entailed(meaning, evidence, judge):
            facts.found[name] = None


def _is_entailed(meaning: str, evidence: Evidence, judge: Judges) -> bool:
    """Among so many questions, one will seem borne out by chance. So the NLI model must agree by itself."""
    asked = [fact_question(piece.text, meaning) for piece in evidence.about(meaning)]
    return bool(judge.nli.judge([(each.premise, each.hypothesis) for each in asked])[:, 0].max() > _ENTAILED)
