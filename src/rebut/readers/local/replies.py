"""A user's reply, made into a sentence that stands without the question before it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.readers.local import wording
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import figures

_END = r"(?: *[,.!:;—–-]+ *|$)"
_SHORT = r"(?:I|we|he|she|it|they|there)(?:'(?:m|s|re|ve))?"
_VERB = cue("auxiliary").pattern
_DENIAL = rf"{_SHORT}(?: {_VERB})? (?:not|never)|{_SHORT} (?:\w+n'?t|cannot)"
_NO = re.compile(
    r"(?:no|nope|nah|never|none|neither|not (?:at all|really|yet|ever)|(?:I'm )?afraid not|\w+ly not"
    r"|(?:(?:I|we|he|she|it|they) (?:used to(?: be)?|was|were|did),? (?:but )?)?"
    r"(?:not any ?more|no longer|not now)"
    rf"|no to (?:both|all)|{_DENIAL}){_END}|(?:no|nope|nah) (?={_SHORT}\b)",
    re.I,
)
_YES = re.compile(
    r"(?:yes|yeah|yep|yup)\b\W*|(?:(?:that's |that is )?(?:right|correct|true)|indeed|sure|of course|exactly"
    rf"|absolutely|definitely|certainly|(?:I'm )?afraid so|{_SHORT} {_VERB}){_END}",
    re.I,
)
_UNSURE = re.compile(rf"(?:not sure|unsure|no idea|no clue|dunno|don't know|can't remember){_END}", re.I)
_OPENER = re.compile(r"(?:oh|ah|um+|hm+|well|sorry|actually|unfortunately|sadly)\W+", re.I)
_EVERY = re.compile(r"neither|(?:yes|no),? to (?:both|all)", re.I)
_PREFACE = re.compile(rf"(?:[,;:]| [—–-]) (?:so |and |but )?(?={_VERB}|{cue('open_question').pattern})", re.I)
_TAG = re.compile(
    rf", (?:right|correct|is that (?:right|correct)|(?:{_VERB}|\w+n't) (?:you|{_SHORT}))\?$", re.I
)
_OFFER = re.compile(
    r"(?:shall|should|can|may|could) (?:I|we)\b(?! (?:ask|check|confirm|have))|\w+ you \w+ (?:me|us) to\b",
    re.I,
)
_STALLS = re.compile(
    r"(?:(?:ok(?:ay)?|hm+|um+|oh|thanks?(?: you)?|(?:hold|hang) on|wait|good question|maybe|perhaps|pardon"
    r"|sorry|(?:just a|one) (?:sec|second|mo|moment|minute)"
    r"|(?:let me|I'll|I will) (?:check|see|look|think|ask|find out))\b\W*)+",
    re.I,
)
_SHORT_WORDS = 6


def answering(questions: Sequence[str], reply: str) -> str:
    """The first sentence of a reply, with what it takes from the questions. Empty if it says nothing."""
    opener = _OPENER.match(reply)
    if opener and any(each.match(reply, opener.end()) for each in (_NO, _YES, _UNSURE)):
        reply = reply[opener.end() :]
    if unsure := _UNSURE.match(reply):
        return reply[unsure.end() :]
    *earlier, asked = map(_without_preface, questions)
    if _OFFER.match(asked):
        return reply
    if not cue("open_question").match(asked) and (found := _NO.match(reply) or _YES.match(reply)):
        closed = [each for each in earlier if _EVERY.match(reply) and not cue("open_question").match(each)]
        meant = [_meant(each, found) for each in (*closed, asked)]
        rest = reply[found.end() :]
        again = found.re.match(rest)  # "No, I haven't."
        return " ".join([*meant, rest[again.end() :] if again else rest]).strip()
    # A figure in the question would be read as the user's own.
    if len(reply.split()) > _SHORT_WORDS or figures(asked):
        return reply
    # Beside the question, the model would take "Hold on." or "Why?" for an answer to it.
    if _STALLS.fullmatch(reply) or (reply.endswith("?") and not figures(reply)):
        return reply
    return f"{asked} {_with_unit(reply, asked)}"


def _without_preface(question: str) -> str:
    """In "As you are a member, do you want one?", the first part is only the bot's word."""
    tag = _TAG.search(question)
    cuts = [each.end() for each in _PREFACE.finditer(question, 0, tag.start() if tag else len(question))]
    asked = question[cuts[-1] :] if cuts else re.sub(r"^(?:so|and|then)\W+", "", question, flags=re.I)
    return asked[:1].upper() + asked[1:]


def _meant(question: str, reply: re.Match[str]) -> str:
    affirmed = reply.re is _YES
    question = re.sub(r"^(is|are|was|were|do|does|did|have|has)n't\b", r"\1", question, flags=re.I)
    if cue("auxiliary").match(question):
        return wording.in_voice_of("I", wording.statement(question, affirmed=affirmed))
    said = wording.in_voice_of("I", _TAG.sub("", question).rstrip("? "))
    if wording.is_negative(said):  # "You haven't paid, have you?": "No" agrees, and "Yes" could be either
        return "" if reply.group().lower().startswith("y") else said
    return said if affirmed else f"It is not true that {said[0].lower()}{said[1:]}".replace(" i ", " I ")


def only_denies(text: str) -> bool:
    """Whether a text is no more than "No, it wasn't."."""
    found = _NO.match(text)
    return bool(found and (found.end() == len(text) or only_denies(text[found.end() :])))


def _with_unit(reply: str, question: str) -> str:
    """A bare number takes the unit of a question such as "How many days?"."""
    unit = re.search(r"\b(?:how many|in) (\w+)", question, re.I)
    found = figures(reply)
    if unit and len(found) == 1 and not found[0].kind and figures(f"2 {unit[1]}")[0].kind:
        return f"{reply[: found[0].end]} {unit[1]}{reply[found[0].end :]}"
    return reply
