"""Words of an answer that claim nothing: it asks for something, or says that it does not know."""

from __future__ import annotations

import re

from rebut.policy.case import Claim
from rebut.policy.formulas import names
from rebut.policy.policy import Policy
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.wording import stems

_ADVERB = r"(?: (?:\w+ly|just|first|still|also))?"
_UNABLE = (
    rf"(?:(?: am|'m| are|'re| was){_ADVERB} (?:not able|unable|not in a position|not qualified) to"
    rf"| wasn't able to|{_ADVERB} (?:cannot|can't|can not|couldn't|could not)){_ADVERB}"
)
_KNOWLEDGE = (
    r"(?:information|info|details?|data|answer|knowledge|advice|guidance|recommendations?"
    r"|way (?:of|to) \w+|access to|visibility)"
)
_DOES_NOT_KNOW = re.compile(
    rf"\b(?:I|we){_ADVERB} (?:have no|lack|(?:do not|don't) (?:\w+ )?(?:have|see))"
    rf"(?: \w+){{0,3}} {_KNOWLEDGE}\b"
    r"|\b(?:I|we) (?:do not|don't) have(?: [\w']+){1,4} (?:to hand|at hand|in front of me)\b"
    rf"|\b(?:I|we){_UNABLE} (?:answer|say|tell|determine|advise|comment|be sure|be certain"
    r"|(?:confirm|verify|check|help with) (?:that|this|it|if|wh\w+)"
    rf"|(?:find|see|locate|give you|provide)(?: \w+){{0,2}} (?:anything|that|{_KNOWLEDGE}))\b"
    r"|\b(?:not|isn't) something (?:that )?(?:I|we) (?:know|can (?:answer|say|tell|confirm|help|advise))"
    r"|\b(?:beyond|outside)(?: of)? (?:my (?:knowledge|expertise)|what I (?:know|can))"
    r"|^(?:the|our|this) (?:policy|guid\w+|terms|rules) do(?:es)?(?: not|n't) (?:say|mention|specify)\b"
    rf"|\bI(?: am|'m){_ADVERB} (?:not (?:\w+ly |too |quite )?(?:aware|sure|certain)|unsure)\b"
    r"|\bI (?:wouldn't|\w+ly (?:do not|don't)) know\b|^not sure\b",
    re.I,
)
_ASKS = re.compile(
    r"(?:(?:to|before|so that|in order to|if) [^,]*, |(?:but|and|first|now|then),? )?(?:"
    r"(?:please |kindly |just )?(?:(?:tell|give|send|show) me|let (?:me|us) know"
    r"|(?:confirm|provide|share|specify|clarify) (?:wh\w+|how|if|your|more|some|a few))"
    rf"|(?:I|we)(?:'d|'ll| would| will)?{_ADVERB} (?:need|have|like)"
    r"(?: to (?:know|ask|check|confirm)|(?: \w+){0,3} (?:information|details?|questions?))"
    rf"|I(?:'d|'ll| would| will)?{_ADVERB} need (?:your|the|an?|some)|let me (?:check|look|see|find out)"
    r"|(?:it|that|this|the answer)(?: \w+)? depends?(?=\W*$| on \D*$))\b",
    re.I,
)
_PREFACES = re.compile(
    r"(?:(?:sure|of course|certainly|yes)[,!] )?"
    r"(?:I|we)(?: can|'ll| will|(?:'d| would) be (?:happy|glad) to|(?:'m| am) (?:happy|glad|here) to)"
    r"(?: \w+ly)? (?:help|assist|look into|check)(?: you)?(?: with)?(?: (?:that|this|it))?(?: for you)?\W*"
    r"|(?:please )?(?:(?:just )?(?:one|a) (?:moment|minute|second)|bear with me|hold on)(?:,? please)?\W*"
    r"|here(?:'s| is| are) (?:what|how|the|your|an?|some)\b[^\d,;]*:|that(?:'s| is) (?:it|all)\W*"
    r"|(?:\w+, )?the (?:answer|steps)\b[^\d,;]* (?:is|are)(?: as follows)?:",
    re.I,
)
_PASSAGE = r"(?:the \w+ |the )?(?:passages?|documents?)(?: \d+(?:(?:,| and|, and) \d+)*)?"
#: It says what a passage is about, and not what it says of that.
_POINTS_AT = re.compile(
    rf"(?:\w+,? )?{_PASSAGE} (?:also |only )?(?:discuss(?:es)?|(?:is|are) about"
    r"|(?:provide|give|offer|contain)s?"
    r"(?: \w+){0,2} (?:information|details|instructions|advice|guidance|overview) (?:on|about|for|of))"
    rf" (?:(?!\b(?:that|which|including|such as)\b)[^\d,;:])*|{_PASSAGE}:",
    re.I,
)
_LACKS = re.compile(
    r"(?:but |and |however, )?(?:it |they )?do(?:es)?(?: not|n't) (?:\w+ly )?(?:mention|specify|say|address"
    r"|(?:provide|give|offer|contain)(?: \w+){0,3} (?:information|details?|instructions|answer|overview))\b",
    re.I,
)
_SOURCE = r"(?:policy|guid\w+|terms|rules|information|documents?)"
_SILENT = re.compile(
    rf"(?:\b{_SOURCE}(?: I have)? (?:does|do)(?: not|n't) \w+ |(?:\bnot|n't) \w+ (?:in|by) \w+ {_SOURCE}"
    r"|\bevidence\b[^,;]* (?:insufficient|inconclusive|unclear))[^,;]*,? so I\b",
    re.I,
)
_OTHERS_CAN = re.compile(
    r",? but (?:our|the|your|an?)(?: \w+){1,3} (?:can|will|may)(?: (?:help|advise))?\W*$"
)
_REFERS = re.compile(
    r"\b(?:contact|consult|ask|call|email|reach out|(?:check|speak|talk) (?:to|with)"
    r"|(?:can|able to) (?:tell|help|advise))\b",
    re.I,
)
#: A further clause, unless all that it promises is to look.
_GOES_ON = re.compile(
    r"\b(?:but|however)\b|(?:[,;] |\b(?:and|so|then) )"
    r"(?:you(?:'ll|'re| will| can| may| are| get)|(?:I|we)(?:'ll| will| can)) (?!(?:\w+ )?"
    r"(?:check|look|see|find|confirm|tell|help|advise|let you|get back|work out|ask|connect|pass))",
    re.I,
)


def abstains(text: str) -> bool:
    """Whether a text only says that the writer, or the source, does not know."""
    found = cue("abstention").search(text) or cue("about_sources").search(text) or _DOES_NOT_KNOW.search(text)
    return bool(found and not _GOES_ON.search(text, found.end()))


def only_refers(claim: Claim, policy: Policy) -> bool:
    """Whether a claim sends its reader to someone else, and not in the words of an outcome."""
    terms = (policy.vocabulary.get(name) for name in names([claim.literal] if claim.literal else []))
    worded = any(stems(claim.text) & stems(" ".join([each.meaning, *each.also])) for each in terms if each)
    return bool(_REFERS.search(claim.text)) and not worded


def explains_silence(sentence: str) -> bool:
    """Whether the rest of a sentence only says why the writer cannot answer, or who can."""
    own = _OTHERS_CAN.sub("", sentence)
    return bool(_SILENT.search(sentence) or own != sentence) and abstains(own)


def finds_a_gap(text: str, sentence: str) -> bool:
    """Whether part of a sentence about the passages only says what they leave out."""
    found = _LACKS.match(text) if re.search(rf"\b{_PASSAGE}\b", sentence, re.I) else None
    return bool(found and not _GOES_ON.search(text, found.end()))


def claims_nothing(text: str) -> bool:
    """Whether a text only asks for a fact, offers help, or says what follows or where to look."""
    if any(each.kind == "money" for each in figures(text)):  # "I'll need a $50 deposit"
        return False
    return only_asks(text) or bool(_PREFACES.fullmatch(text) or _POINTS_AT.fullmatch(text))


def only_asks(text: str) -> bool:
    """Whether a text that is no question only asks for a fact."""
    found = _ASKS.match(text)
    return bool(found and not _GOES_ON.search(text, found.end()))
