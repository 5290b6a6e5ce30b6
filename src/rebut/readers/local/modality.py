"""Must, should or may."""

from __future__ import annotations

import re

from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Modality, Predicate
from rebut.readers.local import wording
from rebut.readers.local.lexicon import cue

_FORBIDS = re.compile(r"\b(?:must|should|shall|ought)(?: not|n't| never)\b|\bnot (?:be )?recommended\b", re.I)
_RELEASES = re.compile(
    r"(?:\bnot|n't|\bno|\bnever)(?: \w+){0,3} "
    r"(?:need|required?|have to|necessary|essential|mandatory|compulsory|oblig\w+)|\bneed(?:n't| not)",
    re.I,
)
_LEFT_TO_ONE = re.compile(
    r"\b(?:up to (?:you|her|him|them)|(?:your|an individual|a personal) (?:choice|decision))\b", re.I
)
_A_CHOICE = re.compile(r"\b(?:optional|voluntary|if you (?:like|wish|want|prefer))\b", re.I)
_MODAL = re.compile(
    r"\b(?:(?:do|does)(?: not|n't) (?:have|need) to|need(?: not|n't)|cannot|can't|(?:must|should)n't"
    r"|(?:may|can|must|should)(?: not)?|(?:ought|needs?|have|has) to)\b"
)
#: Wordings that grade an answer's advice. In a source they are too weak a sign of a duty.
_OF_ADVICE = {
    Modality.REQUIRED: re.compile(r"\b(?:essential|necessary|obligatory|vital|imperative|got to)\b", re.I),
    Modality.RECOMMENDED: re.compile(
        r"\b(?:suggest(?:s|ed)?|encouraged?|urged?|best to|good idea|wise|had better)\b", re.I
    ),
}


def modality(text: str) -> Modality | None:
    """The force of a wording. For a denial, `REQUIRED` stands for "need not"."""
    if wording.is_negative(text):
        return (
            Modality.FORBIDDEN
            if _FORBIDS.search(text)
            else Modality.REQUIRED
            if _RELEASES.search(text)
            else None
        )
    if re.search(r"\b(?:should|must) be (?:able|eligible|entitled|fine)\b", text):
        return None
    found = [(match.start(), each) for each in list(Modality)[:3] if (match := cue(each.value).search(text))]
    return min(found)[1] if found else None


def plainly(text: str) -> str:
    """The text with "optional" for its idioms, which the model does not know for a strength of advice."""
    return _LEFT_TO_ONE.sub("optional", text)


def levelled(text: str, predicate: Predicate) -> str:
    """The text with the outcome's own modal verb: the model would take "may" and "must" for two matters."""
    own = _MODAL.search(predicate.meaning)
    if not (own and predicate.modality) or wording.is_negative(predicate.meaning):
        return text
    return _MODAL.sub(lambda found: own.group() + " not" * wording.is_negative(found.group()), text, count=1)


def _is_a_choice(text: str) -> bool:
    """Whether a text says both "you may" and "you need not"."""
    return bool(_A_CHOICE.search(text)) and not wording.is_negative(text)


def _grades(predicate: Predicate, policy: Policy) -> set[Modality]:
    own = (rule.modality for rule in policy.rules_for(predicate.name) if not rule.denies)
    return set() if wording.is_negative(predicate.meaning) else {*filter(None, (predicate.modality, *own))}


def side(text: str, predicate: Predicate, policy: Policy, affirms: bool | None) -> bool | None:
    """To call something optional denies that it is required, and otherwise allows it."""
    grades = _grades(predicate, policy)
    return Modality.REQUIRED not in grades if grades and _is_a_choice(text) else affirms


def force(text: str, literal: Literal, policy: Policy) -> Modality | None:
    """An assertion's must, should or may, where the outcome has one to set it against."""
    if not _grades(policy.vocabulary[literal.predicate], policy):
        return None
    if _is_a_choice(text):
        return Modality.REQUIRED if literal.negated else Modality.PERMITTED
    if literal.negated != wording.is_negative(text):
        return None
    graded = (each for each, words in _OF_ADVICE.items() if words.search(text) and not literal.negated)
    return modality(text) or next(graded, None)
