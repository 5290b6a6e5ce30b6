"""The set that is left when a review is over."""

from __future__ import annotations

from collections.abc import Sequence

from rebut.errors import InputError
from rebut.lfud.questions import with_questions
from rebut.lfud.review.standing import Review
from rebut.lfud.sets import Entry


def approved(entries: Sequence[Entry], review: Review) -> list[Entry]:
    """The accepted sentences. Their questions are made again, so that no rejected one stays as an option."""
    statuses = {each.id: review.status(each) for each in review.sentences}
    if unsettled := sum(status in ("waiting", "disputed") for status in statuses.values()):
        raise InputError(f"the review is not over: {unsettled} sentences still need a reviewer")
    if not (kept := [entry for entry in entries if statuses[entry.id] == "accepted"]):
        raise InputError("no sentence was accepted, so there is no set to write")
    return with_questions(kept)
