"""Where a text changes its subject, as its headings, paragraphs and pointing words show."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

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
from rebut.readers.local.outcomes import Mention

_INSISTS = re.compile(
    r"(?:both|all)(?: (?:of )?(?:these|them|the above))?(?: two| three| four)?(?: conditions| criteria)? "
    r"(?:are (?:mandatory|required|essential|needed|necessary)|must (?:be (?:met|satisfied)|apply|hold))\W*",
    re.I,
)
_WHO = re.compile(r"(?:\w{1,8}[:.] )?Who ((?!do\b|does\b|(?:can|should|will) (?:I|we|you)\b).+)\?")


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
    if sentence.kind is not Kind.HEADING and segment.having(Role.REQUIREMENT, Role.EXCEPTION):
        return False
    run_in = len(sentence.text.split()) <= 3 and not segment.having(*HEADS) and sentence.text[:1].isupper()
    return run_in or (
        sentence.kind is Kind.HEADING and not segment.having(Role.CONDITION) and not figures(sentence.text)
    )


def run_in_titles(segments: Sequence[Segment]) -> set[Sentence]:
    """Where paragraphs open with titles, a few words that open one more are its title, not a rule."""
    openers = []
    for _, group in groupby(segments, lambda each: each.sentence.paragraph):
        first, *rest = group
        text = first.sentence.text
        brief = len(text.split()) <= 6 and text.endswith(".") and not figures(text)
        bare = not any(cue(name).search(text) for name in ("auxiliary", "negation", "conditional"))
        bare &= all(unit.text.isalpha() for unit in first.having(*HEADS))  # a noun, taken for a verb
        bare &= is_title(first) or bool(first.having(Role.OUTCOME) and not first.having(Role.SCOPE))
        if brief and bare and rest and rest[0].sentence is not first.sentence:
            openers.append(first)
    return {each.sentence for each in openers} if sum(map(is_title, openers)) > 1 else set()


def insists(segment: Segment) -> bool:
    """ "Both are mandatory" says again that the conditions before it are conditions."""
    return bool(_INSISTS.fullmatch(segment.sentence.text))


def asked_for(segment: Segment) -> list[Mention]:
    """The outcome of a reply that only names people is in its question: "Who gets a discount?"."""
    heading = segment.sentence.heading
    asked = _WHO.fullmatch(heading.text) if heading else None
    names = segment.units and all(
        unit.role in (Role.SCOPE, Role.CONDITION, Role.EXCEPTION) for unit in segment.units
    )
    if not asked or not names or segment.start or segment.sentence.text.endswith(":"):
        return []
    return [Mention(segment, (), wording.as_sentence(f"This person {asked[1]}"))]
