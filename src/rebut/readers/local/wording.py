"""Rewrite units as whole sentences that an NLI model can judge and a person can be asked about."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.blocks import Kind
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import Figure, figures

BLANK = "___"
CONDITIONS = (Role.CONDITION, Role.SCOPE, Role.EXCEPTION, Role.REQUIREMENT)
_PRONOUN = r"(?:I|you|we|he|she|it|they|there)"
_SUBORDINATOR = re.compile(
    r"\b(?:if|unless|when(?:ever)?|where|once|provid(?:ed|ing)(?: that)?"
    r"|long as|condition that|assuming|until)\b",
    re.I,
)
_RELATIVES = {"who": "they", "whose": "their", "which": "it", "that": "it", "where": "", "whom": ""}
_DUTY = re.compile(
    r"\b(?:must|shall|should|(?:will |'ll )?(?:need|have|has)s? to)\b(?: also)? ?| also\b", re.I
)
_AS_SPEAKER = {
    "you are": "I am",
    "you're": "I'm",
    "you were": "I was",
    "you": "I",
    "your": "my",
    "yours": "mine",
}
_AS_OTHER = {"you're": "they're", "you": "they", "your": "their", "yours": "theirs"}
_AS_AUTHOR = {"we": "the provider", "us": "the provider", "our": "the provider's"}


def as_sentence(text: str) -> str:
    text = re.sub(r" (?=[,.;:])", "", " ".join(text.split())).strip(" ,;:.—–-")
    return text[:1].upper() + text[1:] + ("" if text.endswith(("?", "!")) else ".")


def _lower(text: str) -> str:
    return text if text[1:2].isupper() or text.startswith(("I ", "I'")) else text[:1].lower() + text[1:]


def _is_clause(text: str, lead: str) -> bool:
    main = re.split(r"\b(?:who|whose|which|that|where|when)\b", text)[0]
    if re.match(rf"{_PRONOUN}\b", text, re.I):
        return True
    if cue("preposition").match(text) or cue("auxiliary").match(text) or re.match(r"\w+(?:ed|ing)\b", text):
        return False
    return bool(cue("auxiliary").search(main) or (_SUBORDINATOR.search(lead) and len(text.split()) > 2))


def _stem_subject(unit: Unit) -> str:
    """The start of a clause that a list's stem leaves for its items to finish: "if you:", "you must be:"."""
    stem = unit.sentence.stem
    if unit.sentence.kind is not Kind.ITEM or not stem or stem.text.endswith("."):
        return ""
    text = re.sub(r"\b(?:either|both|all|any|one)(?: of(?: the following| these)?)?\W*$", "", stem.text)
    if found := re.search(
        rf"\b{_PRONOUN}(?:'\w+)?(?: (?:{cue('auxiliary').pattern}|also|be|been|not|need|to))*\W*$", text, re.I
    ):
        return found.group().strip(" :—–-,")
    if re.search(r"\b(?:who|that|which|must|should|shall)(?: \w+)?\W*$", text):
        return "they " + " ".join(re.findall(r"\b(?:is|are|be|have|has)(?=\W*$)", text))
    *before, tail = _SUBORDINATOR.split(text)
    return tail.strip(" :—–-,") if before and len(tail.split()) <= 4 and "following" not in tail else ""


def _borrowed_subject(segment: Segment, unit: Unit) -> str:
    """The subject that "and book ahead" shares with the clause before it."""
    earlier = [other for other in segment.having(*CONDITIONS) if other.end <= unit.start]
    if not earlier or not re.fullmatch(r"\W*(?:and|or|but)?\W*", segment.before(unit)):
        return ""
    if found := re.match(r"(I|you|we|he|she|it|they|who|which|that)\b", earlier[-1].text, re.I):
        return _RELATIVES.get(found[1].lower(), found[1])
    return _borrowed_subject(segment, earlier[-1])


def _as_fact(text: str) -> str:
    """Make "you must also be insured" into "you are insured"."""
    text = _DUTY.sub(lambda found: " " if found.group()[0] in " '" else "", text)
    if needed := re.fullmatch(r"(.+?) +(?:is|are) +(?:required|needed|necessary|essential)(.*)", text):
        return f"there is {_lower(needed[1])}{needed[2]}"
    text = re.sub(r"\b(you|they|we|\w+s) +(not )?be\b", r"\1 are \2", text, count=1, flags=re.I)
    return re.sub(r"(?<!to )\b(not )?be\b", r"is \1", re.sub(r"\bneeds?\b(?= an?\b)", "have", text), count=1)


def condition(segment: Segment, unit: Unit) -> str:
    text, lead = unit.text if unit.start else _lower(unit.text), segment.before(unit)
    if opener := _SUBORDINATOR.match(text):
        text, lead = text[opener.end() :].strip() or text, opener.group()
    text = re.sub(r"^between (?:the )?ages (?:of )?(\S+) and ", r"the person is aged \1 to ", text)
    first, _, rest = text.partition(" ")
    if unit is segment.units[0] and unit.sentence.kind is Kind.ITEM and unit.sentence.stem:
        lead = unit.sentence.stem.text[-60:] + lead
    subject = _borrowed_subject(segment, unit) or (unit is segment.units[0] and _stem_subject(unit)) or ""
    if first in _RELATIVES and rest and not (first == "that" and _SUBORDINATOR.search(lead)):
        text = rest if re.match(rf"{_PRONOUN}\b", rest) else f"{_RELATIVES[first]} {rest}"
    elif (
        subject and unit.role is not Role.SCOPE and not _is_clause(text, "") and not _is_phrase(text, subject)
    ):
        text = f"{subject} {text}"
    elif unit.role is Role.SCOPE or not (_is_clause(text, lead) or _DUTY.search(text)):
        text = phrase(text)
    owed = _DUTY.search(subject) or re.match(rf"{_PRONOUN} must be\b", text, re.I)
    return as_sentence(_as_fact(text) if unit.role is Role.REQUIREMENT or owed else text)


def _is_phrase(text: str, subject: str) -> bool:
    """Whether the text cannot be the rest of a clause that starts with this subject."""
    bare = re.fullmatch(_PRONOUN, subject, re.I)
    return bool(bare and (cue("subject").match(text) or cue("preposition").match(text)))


def phrase(text: str) -> str:
    """A sentence that says that the case is as a phrase describes."""
    text = text if re.search(r" [A-Z]", text) and not cue("subject").match(text) else _lower(text)
    if re.match(r"(?:be|have|are|were|do)\b", text):
        return f"they {re.sub(r'^be', 'are', text)}"
    if cue("auxiliary").match(text):
        return f"it {text}"
    describes = cue("preposition").match(text) or re.match(
        r"of |(?:no |not )?\w+ than |\w+ed (?:by|in|on|to|at|for) ", text
    )
    return f"it is {text}" if describes else f"this is a case of {text}"


def outcome(segment: Segment, units: Sequence[Unit]) -> str:
    """The sentence that the pieces of one outcome make, without their conditions."""
    kept = segment.having(Role.OUTCOME, Role.SCOPE, Role.OTHERWISE, Role.SAME_CONDITIONS, Role.LEFT_OPEN)
    pieces: list[str] = []
    named = False
    for each in kept:
        if each.role in (Role.OUTCOME, Role.LEFT_OPEN):
            pieces += [each.text] if each in units else []
        elif not named and not _is_adverbial(segment, each):
            joint = segment.before(each).strip(" ,")
            pieces.append(
                f"{joint} {each.text}" if cue("preposition").fullmatch(joint) and pieces else each.text
            )
            named = True
    text = " ".join(pieces) or segment.text
    text = re.sub(r" only\b", "", text, count=1) if segment.having(Role.CONDITION) else text
    text, heading = re.sub(r"^A(?:nswer)? ?: ", "", text), segment.sentence.heading
    if heading and heading.text.endswith("?") and (answer := re.match(r"(yes|no)\b(?! \w)\W*", text, re.I)):
        rest, meant = text[answer.end() :], statement(heading.text, affirmed=answer[1].lower() == "yes")
        is_phrase = cue("preposition").match(rest) and not cue("auxiliary").search(rest) and "," not in rest
        return as_sentence(f"{meant.rstrip('.')} {rest}") if is_phrase or not rest else rest
    return as_sentence(text)


def resolved(text: str, before: str, topic: str, *, continues: bool = False) -> str:
    """Give an outcome that leans on its context ("It is free.", "Allowed.") a subject or a topic.

    `before` is the paragraph's last outcome, and this one `continues` its sentence or not.
    """
    verb = rf"(?:{cue('auxiliary').pattern}|cannot|costs?)(?:n't)?\b"
    subject = re.match(rf"((?:\S+ ){{1,5}}?){verb}", before.rpartition("? ")[2])
    if continues and subject and re.match(verb, _lower(text)):
        text = subject[1] + _lower(text)
    pronoun = re.match(
        r"(?:It|They|These|This|One)(?=(?:'s| (?:is|are|can\w*|may|must|will|should|do\w*|costs?))\b)", text
    )
    if pronoun and subject and not re.match(rf"(?:{_PRONOUN}|This|These)\b", subject[1], re.I):
        return subject[1].strip() + text[pronoun.end() :].replace("'s ", " is ", 1)
    topic = re.sub(r"^Q\w*[:.] ", "", topic)
    terse = len(text.split()) <= 4 and not _stands_alone(text)
    if topic and (terse or (len(stems(text)) < 3 and not stems(text) & stems(topic))):
        return f"{topic.rstrip(':.')}{'' if topic.endswith('?') else ':'} {text}"
    return text


def _stands_alone(text: str) -> bool:
    """Whether a short text has a subject and a verb of its own, and no pronoun that needs the topic."""
    verb = cue("auxiliary").search(text) or re.search(r"(?<=^You )\w+|(?<=^We )\w+", text)
    return bool(
        verb
        and verb.start()
        and len(text.split()) > 2
        and not re.search(r"\b(?:it|they|them|one|so|this)\b", text, re.I)
    )


def _is_adverbial(segment: Segment, unit: Unit) -> bool:
    """Whether a unit stands outside the outcome's grammar, as "For members," and "Otherwise," do."""
    following = segment.sentence.text[unit.end : unit.end + 1]
    fronted = all(other.start > unit.start for other in segment.having(Role.OUTCOME))
    prefaced = cue("preposition").match(segment.before(unit).strip() or unit.text)
    marker = unit.role is not Role.SCOPE and re.match(r"otherwise|if\b|then\b", unit.text, re.I)
    return bool(marker or (fronted and (prefaced or (following == "," and unit.role is not Role.SCOPE))))


def statement(question: str, *, affirmed: bool = True) -> str:
    """What "yes" or "no" says in reply to a question: "Can I go?" becomes "I can go."."""
    text = re.split(
        r"(?<=[.!?]) |[,;:] (?:so |and |but )?(?=(?i:can|do|does|is|are|will|am) )", question.strip()
    )[-1]
    text = re.sub(r"^(?:(?:so|and|but|then)\W+|Q\w*[:.] )", "", text.rstrip("? "), flags=re.I)
    determiner = r"(?:the|my|our|your|his|her|their|an?|any|(?:this|that|these|those)(?! (?:an?|the)\b))"
    found = re.match(rf"({cue('auxiliary').pattern}) ((?:{determiner} (?=\S+ ))?\S+) (.+)", text, re.I)
    if not found:
        return as_sentence(text if affirmed else f"it is not so that {_lower(text)}")
    verb, subject, rest = found[1].lower(), found[2], found[3]
    verb = f"{verb} not".replace("can not", "cannot") if not affirmed else "" if verb == "do" else verb
    return as_sentence(f"{subject} {verb} {rest}")


def blanked(text: str, limits: list[Figure]) -> str:
    """The sentence with a blank in place of its limits, for the case's own value to fill."""
    return text[: limits[0].start] + BLANK + text[limits[-1].end :]


def _swap(text: str, words: dict[str, str]) -> str:
    return re.sub(rf"\b(?:{'|'.join(words)})\b", lambda found: words[found.group().lower()], text, flags=re.I)


def in_voice_of(case: str, text: str) -> str:
    """A policy's "you" is the case's "I", or whoever the case is about. Its "we" is never the case's "we"."""
    text = re.sub(r"\b(?:[Ww]e|us|[Oo]ur)\b(?!')", lambda found: _AS_AUTHOR[found.group().lower()], text)
    if re.search(r"\b(?:I|[Mm]y|me)\b", case):
        text = _swap(text, _AS_SPEAKER)
    elif re.search(r"\b(?:[Ww]e|[Oo]ur)\b", case):
        text = _swap(text, {"you": "we", "your": "our", "yours": "ours"})
    elif not re.search(r"\b[Yy]our?\b", case):
        text = _swap(text, _AS_OTHER)
    return as_sentence(text)


def as_addressed(text: str) -> str:
    """A case's "I" is the answer's "you"."""
    words = {"i am": "you are", "i'm": "you're", "i was": "you were", "i": "you", "me": "you", "my": "your"}
    return as_sentence(_swap(text, words | {"we": "you", "our": "your"}))


def stems(text: str) -> set[str]:
    """The starts of a text's content words."""
    words = re.findall(r"[a-z]{3,}", text.lower())
    return {word.removesuffix("s")[:5] for word in words if not cue("common").fullmatch(word)}


def leans(text: str) -> bool:
    """Whether a text needs another to say what it is about."""
    return bool(re.search(r"\b(?:ones?|it|them|so|this|that|these|those|such)\b", text, re.I))


def is_negative(text: str) -> bool:
    return bool(cue("negation").search(re.sub(r"\b(?:no|not) (?:\w+ than|only)\b", "", text, flags=re.I)))


def is_free(text: str) -> bool:
    """Whether an outcome that is about an amount says that there is none."""
    return bool(cue("free").search(text) or is_negative(text)) and not any(
        f.kind == "money" for f in figures(text)
    )
