"""Where a text changes its subject, as its headings, paragraphs and pointing words show."""

from __future__ import annotations

import re

from rebut.discourse.units import Role, Segment
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.readers.local import wording
from rebut.readers.local.clauses import HEADS, Clause
from rebut.readers.local.evidence import YES_OR_NO
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import (
    Norm,
)
from rebut.readers.local.numbers.figures import figures


def is_headed(sentence: Sentence) -> bool:
    """Whether it lies under a heading other than the document's title."""
    return bool(
        sentence.heading and (sentence.heading.passage.span[0] > 3 or sentence.heading.text[-1] == "?")
    )


def is_apart(earlier: Sentence, later: Sentence) -> bool:
    """Whether a new section starts between them or, in a text without sections, a new paragraph."""
    if earlier.section != later.section or is_headed(later):
        return earlier.section != later.section
    return earlier.paragraph != later.paragraph and later.kind is not Kind.ITEM


def points_back(sentence: Sentence) -> bool:
    return wording.leans(sentence.text) or any(
        cue(each).search(sentence.text) for each in ("further", "override")
    )


def starts_afresh(clause: Clause, foregoing: Norm) -> bool:
    """Whether requirements open a subject of their own, rather than add to the rule before them."""
    sentence = clause.segment.sentence
    if not clause.requirements or not is_apart(foregoing.sentence, sentence) or points_back(sentence):
        return False
    heading = sentence if sentence.kind is Kind.HEADING else sentence.heading
    about = f"{heading.text if heading and foregoing.sentence.heading is not heading else ''} {sentence.text}"
    addressed = re.match(
        rf"(?:you|they|(?:the |an? |all )?{cue('everybody').pattern})\b", sentence.text, re.I
    )
    shared = wording.stems(about) & wording.stems(foregoing.sentence.text)
    return not (shared or cue("criteria").search(about) or (addressed and not is_headed(sentence)))


def is_title(segment: Segment) -> bool:
    """A heading, or a word or two that opens a numbered clause: "3. Deposits. A deposit is due …"."""
    sentence = segment.sentence
    if cue("auxiliary").search(sentence.text) or YES_OR_NO.match(sentence.text):
        return False
    run_in = len(sentence.text.split()) <= 3 and not segment.having(*HEADS) and sentence.text[:1].isupper()
    return run_in or (
        sentence.kind is Kind.HEADING and not segment.having(Role.CONDITION) and not figures(sentence.text)
    )
