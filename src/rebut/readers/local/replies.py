"""A user's reply, made into a sentence that stands without the question before it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.readers.local import wording
from rebut.readers.local.figures import figures
from rebut.readers.local.lexicon import cue

_END = r"(?: *[,.!:;—–-]+ *|$)"
_SHORT = r"(?:I|we|he|she|it|they|there)(?:'(?:m|s|re|ve))?"
_VERB = cue("auxiliary").pattern
_DENIAL = rf"{_SHORT}(?: {_VERB})? (?:not|never)|{_SHORT} (?:\w+n'?t|cannot)"
_NO = re.compile(
    r"(?:no|nope|nah|never|none|neither|not (?:at all|really|yet|ever)|(?:I'm )?afraid not|\w+ly not"
    rf"|no to (?:both|all)|{_DENIAL}){_END}|(?:no|nope|nah) (?={_SHORT}\b)",
    re.I,
)
_YES = re.compile(
    r"(?:yes|yeah|yep|yup)\b\W*|(?:(?:that's |that is )?(?:right|correct|true)|indeed|sure|of course|exactly"
    rf"|absolutely|definitely|certainly|(?:I'm )?afraid so|{_SHORT} {_VERB}){_END}",
    re.I,
)
_UNSURE = re.compile(rf"(?:not sure|unsure|no idea|no clue|dunno|don't know|can't remember){_END}", re.I)
_EVERY = re.compile(r"neither|(?:yes|no),? to (?:both|all)", re.I)
_SHORT_WORDS = 6


def answering(questions: Sequence[str], reply: str) -> str:
    """The first sentence of a reply, with what it takes from the questions. Empty if it says nothing."""
    asked = questions[-1]
    if unsure := _UNSURE.match(reply):
        return reply[unsure.end() :]
    if not cue("open_question").match(asked) and (found := _NO.match(reply) or _YES.match(reply)):
        closed = [each for each in questions if not cue("open_question").match(each)]
        meant = [
            wording.in_voice_of("I", wording.statement(each, affirmed=found.re is _YES))
            for each in (closed if _EVERY.match(reply) else [asked])
        ]
        rest = reply[found.end() :]
        again = found.re.match(rest)  # "No, I haven't."
        return " ".join([*meant, rest[again.end() :] if again else rest]).strip()
    # A figure in the question would be read as the user's own.
    if len(reply.split()) > _SHORT_WORDS or figures(asked):
        return reply
    return f"{asked} {_with_unit(reply, asked)}"


def _with_unit(reply: str, question: str) -> str:
    """ "How many days …?" gives its unit to a bare number."""
    unit = re.search(r"\b(?:how many|in) (\w+)", question, re.I)
    found = figures(reply)
    if unit and len(found) == 1 and not found[0].kind and figures(f"2 {unit[1]}")[0].kind:
        return f"{reply[: found[0].end]} {unit[1]}{reply[found[0].end :]}"
    return reply
