"""Must, should or may."""

from __future__ import annotations

import re

from rebut.policy.records import Modality
from rebut.readers.local import wording
from rebut.readers.local.lexicon import cue

_FORBIDS = re.compile(r"\b(?:must|should|shall|ought)(?: not|n't| never)\b|\bnot (?:be )?recommended\b", re.I)
_RELEASES = re.compile(
    r"(?:\bnot|n't|\bno|\bnever)(?: \w+){0,3} (?:need|required?|have to|necessary)|\bneed(?:n't| not)", re.I
)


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
