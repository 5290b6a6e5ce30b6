"""A finding: one fault in a text's reasoning, named, placed and explained."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rebut.documents.document import Quote


class Kind(StrEnum):
    """The thirteen kinds of Jin et al. (2022), under the names that Li et al. (2024) give them."""

    FAULTY_GENERALIZATION = "faulty_generalization"
    FALSE_CAUSALITY = "false_causality"
    CIRCULAR_REASONING = "circular_reasoning"
    AD_POPULUM = "ad_populum"
    AD_HOMINEM = "ad_hominem"
    DEDUCTIVE_FALLACY = "deductive_fallacy"
    APPEAL_TO_EMOTION = "appeal_to_emotion"
    FALSE_DILEMMA = "false_dilemma"
    FALLACY_OF_EXTENSION = "fallacy_of_extension"
    FALLACY_OF_RELEVANCE = "fallacy_of_relevance"
    FALLACY_OF_CREDIBILITY = "fallacy_of_credibility"
    INTENTIONAL_FALLACY = "intentional_fallacy"
    EQUIVOCATION = "equivocation"


@dataclass(frozen=True)
class Fallacy:
    """A fault in the answer's reasoning. It never changes a verdict."""

    kind: str  #: the value of a `Kind`
    span: tuple[int, int]
    confidence: float
    form: str | None = None  #: only for a formal fault, which is proved from the program
    text: str | None = None  #: the words at `span`
    premise: str | None = None  #: the words that are offered as a reason
    conclusion: str | None = None  #: the words that they are meant to support; None if it is left unsaid
    why: str | None = None  #: why the one does not carry the other
    rewrite: str | None = None  #: from an LLM: words to put in place of `text`, which passed a second check
    rule: str | None = None  #: for a formal fault: the label, in the program, of the rule that it misuses
    quotes: tuple[Quote, ...] = ()  #: for a formal fault: that rule's sentences in the source
    counterexample: str | None = None  #: for a formal fault: a case where the premise holds, and not the rest
