"""Cut an English answer into its inferences and either-ors, by their connectives. It needs no model."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rebut.documents.document import Document
from rebut.documents.outline import outline
from rebut.documents.passage import Passage

Span = tuple[int, int]

_SUBJECT = r"(?:I|you|your|yours|we|our|he|his|she|her|it|its|they|their|there|the|this|that|these|no|all)\b"
_AUXILIARY = r"(?:am|is|are|was|were|do|does|did|can|could|may|must|shall|should|will|would|ha(?:ve|s|d))"
_FINITE = rf"(?:{_AUXILIARY}(?:n't)?|cannot|can't|won't)\b"
_OBJECT = r"(?:you|it|him|her|them)\b"
_SHOWING = r"(?:means?|shows?|proves?|implies|confirms?|indicates?|tells (?:me|us))(?: that)?"
_THEREFORE = r"therefore|thus|hence|consequently|accordingly"
#: What comes after one of these is concluded from what comes before.
_FORWARD = (
    rf"so(?: (?:this|that) {_SHOWING})?"
    r"(?! (?:that|long|far|much|many|sorry|glad|do|does|may|can|is|are|on)\b)"
    rf"|{_THEREFORE}|as (?:a result|a consequence|such)(?! of)|for (?:this|that|these|which) reasons?"
    rf"|(?:this|that|which) (?:\w+ly )?{_SHOWING}|(?:this|that|which)(?: is|'s) why|meaning(?: that)?"
    rf"|(?:this|that|which)(?= (?:makes|entitles|qualifies) {_OBJECT})|(?=making {_OBJECT})"
    r"|it follows that|because of (?:this|that)(?=,)|on th(?:is|at) basis|(?:\w+ly, )then(?=,)"
)
_ELAPSED = "day days week weeks month months year years hour hours minutes passed elapsed ever long"
#: Not the "since" of time: "since March", "40 days since you bought it".
_SINCE = (
    "".join(rf"(?<!\b{word} )" for word in _ELAPSED.split())
    + r"since(?! (?:\d|then\b|last\b|yesterday\b|(?-i:[A-Z]\w+(?: \d+)*)(?:[,.;]|$| and )))"
)
#: What comes after one of these is a reason.
_BACKWARD = (
    rf"because(?: of)?|{_SINCE}"
    r"|(?:seeing|considering) (?:as|that)|(?:given|now) that|(?:due|owing|thanks) to|on account of"
    r"|on the (?:grounds?|basis) (?:that|of)|the reason being(?: that)?"
)
_AS = r"as(?! (?:long|soon|well|far|of|for|per|if|though|usual|always|a result|such|\w+ed)\b)"
_OPENER = re.compile(
    r"(?:(?:yes|no|well|sorry|\w+ly|however|good news|I'm afraid) ?[,:!—–-]+ ?|(?:and|but|unfortunately) )+",
    re.I,
)
#: Words before a reason that are not its conclusion, since that is still to come: "In your case, as …, …".
_LEAD_IN = re.compile(
    r"(?:(?:hi|hello|dear|thanks|thank you|in|under|according to|per|based on|on)\b[^,]{0,60},"
    r"|[^,]{1,40} that) "
    r"(?=(?:since|because|as|given)\b[^,]+, (?!so\b|and\b|but\b|which\b))",
    re.I,
)
_BARE_REPLY = re.compile(r"(yes|no)\W+(?:because(?: of)?|since|as(?= (?:you|your|it|the)\b)) ", re.I)
#: A premise, then its conclusion, and the reverse.
_FACT_SHOWS = re.compile(rf"the fact that (.+?) (?:\w+ly )?{_SHOWING} (.+)", re.I)
_REASON_IS = re.compile(r"the reason (?:why |that )?(?!is\b)(.+?) is (?:simply )?(?:that|because) (.+)", re.I)
_CONCLUDING = re.compile(rf"(?:{_FORWARD})\b[, ]*", re.I)
_EXPLAINING = re.compile(
    r"(?:(?:this|that|it)(?: is|'s) (?:\w+ )?(?:because(?: of)?|due to)"
    r"|after all|the reason is(?: that)?)\b[,: ]*",
    re.I,
)
_FRONTED = re.compile(rf"(?:{_BACKWARD}|{_AS}|given|considering|based on(?= your)|(?=being\b))\b ?", re.I)
_SO = re.compile(
    rf"(?:[,;:—–] ?(?:and )?| - | and )(?:{_FORWARD})\b[, ]*| which {_SHOWING} "
    rf"|(?<!\bdo)(?<!\bif)(?<!doing) so (?!(?:that|long|far|much|many)\b)(?={_SUBJECT}|\w+ {_FINITE})",
    re.I,
)
_BECAUSE = re.compile(
    rf"[,;]? \(?(?:simply |just )?(?:{_BACKWARD}) "
    rf"|, (?:{_AS}|given|for(?= (?:you|it|he|she|they) {_FINITE})) "
    rf"|(?<!long)(?<!soon)(?<!well)(?<!such) as (?=(?:you|it|he|she|they)(?:'\w+| {_FINITE})|your )",
    re.I,
)
_ADVERB = re.compile(rf",? \b(?:{_THEREFORE})\b,?", re.I)
_JOINT = re.compile(r"[,;] (?:and|but) |; ", re.I)
_COMMA = re.compile(rf", (?:then )?(?!(?:and|or|but|which|who|not|with)\b|(?!do ){_FINITE})", re.I)
_NEW_SUBJECT = re.compile(
    rf"(?<!and)(?<!that) (?=(?:you|we|it|he|she|they)(?:'\w+| {_FINITE}| (?:get|qualif|need|pay|owe)))", re.I
)
_AND = re.compile(rf"(?:,? (?:and|but)|;) (?={_SUBJECT}|{_FINITE})|, (?:and|but) ", re.I)
_DISOWNED = re.compile(
    r"\b(?:just|or|(?:may|might|could) be|perhaps|maybe) because\b"
    r"|(?:n't|not|never) (?:\w+ly )?(?:mean|follow|imply|prove|because)\b",
    re.I,
)
_REMARK = re.compile(
    rf", which [^,]*,(?= {_FINITE})|, (?:which|although|though|even|despite|but)\b.*"
    r"|^(?:although|(?:even )?though|despite) [^,]+, ",
    re.I,
)

_CHOICES = r"(?:options?|choices?|ways?|possibilit(?:y|ies)|alternatives?|routes?)"
_EITHER = re.compile(r"\beither ", re.I)
_LISTED = re.compile(
    rf"\b(?:(?:only|two|just)(?: \w+)? {_CHOICES}\b[^:,]*?(?::| is| are)|one or the other:"
    r"|(?:must|ha(?:ve|s) to|need to|can only) (?:choose|pick) between"
    r"|your (?:options|choices) are:?|(?:your|the) choice is between) ",
    re.I,
)
_CAN_ONLY = re.compile(r"\bcan only (?=.* or )(?!.*\b(?:if|when|with|within|for|once)\b)", re.I)
_TWO_WAYS = re.compile(rf"\b(?:two|only)(?: \w+)? {_CHOICES}(?: \w+){{0,3}}[.:]$", re.I)
_OR_ELSE = re.compile(
    r",? or else,? |[,;] (?:or )?otherwise,? |,? or (?=you(?:'ll| will| won't| can't| cannot| lose))", re.I
)
_NO_OTHER = re.compile(rf"\b(?:no (?:other|third)|only(?: \w+)?) {_CHOICES}|\bnothing else\b", re.I)
_OR = re.compile(r",? or (?!(?:more|less|over|under|older|younger|above|below|fewer|later|not)\b)", re.I)
_FURTHER = re.compile(r"\b(?:also|alternatively|another|instead|as well|too)\b|^or\b", re.I)
_CUE = re.compile(
    rf"\b(?:{_FORWARD}|{_BACKWARD}|as|given|considering|being|after all|reason|either|otherwise|or else"
    rf"|or you|{_CHOICES}|one or the other|nothing else|between|can only|the fact that|based on your"
    r"|(?<=, )for (?:you|it|he|she|they))\b",
    re.I,
)
_SENTENCES_BACK = 2  # a syllogism's two premises
_MOST_CLAUSES = 12  # in a chain within one sentence


@dataclass(frozen=True)
class Clause:
    """`text` stands alone: it has the subject that the words at `span` may leave out."""

    text: str
    span: Span


@dataclass(frozen=True)
class Move:
    """Premises and a conclusion, or the options of an either-or."""

    span: Span
    premises: tuple[Clause, ...] = ()
    conclusion: Clause | None = None
    options: tuple[Clause, ...] = ()


def may_reason(answer: str) -> bool:
    """Whether an answer has any word that could mark a step. Most have none, and need no more work."""
    return bool(_CUE.search(answer.replace("’", "'")))


def moves(answer: str) -> list[Move]:
    """In the order of the answer."""
    if not may_reason(answer):
        return []
    sentences = [each.passage for each in outline(Document("answer", answer)) if each.text]
    found: list[Move] = []
    before: list[Passage] = []
    for at, sentence in enumerate(sentences):
        if sentence.text.endswith("?") or _DISOWNED.search(sentence.text):
            before = []
            continue
        announced = at > 0 and bool(_TWO_WAYS.search(sentences[at - 1].text))
        found += _choice(sentence, sentences[at + 1 : at + 3], announced=announced)
        count = len(found)
        said = _across_sentences(sentence, before, found)
        before = [said] if len(found) > count else [*before, said][-_SENTENCES_BACK:]
    return sorted(found, key=lambda each: each.span)


def alternatives(text: str) -> list[Span]:
    """The items of the last list in a text that is joined by "or". The first has all that leads up to it."""
    joints = list(_OR.finditer(text))
    if not joints:
        return []
    stop = re.compile(r"[;:.](?!\d)|, (?:if|unless|but|so|because|since|as|which|and nothing)\b|$").search(
        text, joints[-1].end()
    )
    commas = re.finditer(r", (?!or\b)", text[: joints[-1].start()])
    cuts = sorted(each.span() for each in (*joints, *commas))
    edges = [(0, 0), *cuts, (stop.start() if stop else len(text), 0)]
    return [(left[1], right[0]) for left, right in pairwise(edges) if left[1] < right[0]]


def _trimmed(passage: Passage) -> Passage:
    """Without the marks at its ends, or an opening "Yes," or "Sadly,"."""
    text = passage.text
    start, end = len(text) - len(text.lstrip(" ,;:—–-")), len(text.rstrip(" ,;:.!—–-"))
    for lead in () if _CONCLUDING.match(text, start) else (_OPENER, _LEAD_IN):
        if (found := lead.match(text, start)) and found.end() < end:
            start = found.end()
    unmatched = text[start:end].endswith(")") and "(" not in text[start:end]
    return passage.cut(start, max(start, end - unmatched))


def _across_sentences(sentence: Passage, before: Sequence[Passage], found: list[Move]) -> Passage:
    """Add a sentence's moves to `found`, and return what it comes to."""
    if (cue := _BARE_REPLY.match(sentence.text)) and not _main_clause(sentence.text, cue.end()):
        return _infer([_trimmed(sentence.cut(cue.end()))], sentence.cut(*cue.span(1)), found)
    sentence = _trimmed(sentence)
    if before and (cue := _EXPLAINING.match(sentence.text)):
        _infer([sentence.cut(cue.end())], before[-1], found)
        return before[-1]
    if cue := _CONCLUDING.match(sentence.text):
        sentence = _trimmed(sentence.cut(cue.end()))
    count = len(found)
    said = _within(sentence, found, _MOST_CLAUSES)
    if len(found) == count and (cue or _ADVERB.search(sentence.text)):
        _infer(before, said, found)
    return said


def _within(passage: Passage, found: list[Move], depth: int) -> Passage:
    """The same for one sentence, or a part of one."""
    passage = _trimmed(passage)
    text = passage.text

    def part(start: int, end: int | None = None) -> Passage:
        return _within(passage.cut(start, end), found, depth - 1)

    if not depth:
        return passage
    for joint in _JOINT.finditer(text):
        rest = text[joint.end() :]
        if _FRONTED.match(rest) or (_BECAUSE.search(text, 0, joint.start()) and _BECAUSE.search(rest)):
            part(0, joint.start())
            return part(joint.end())
    if cues := list(_SO.finditer(text)):
        return _infer([part(0, cues[-1].start())], part(cues[-1].end()), found)
    if cue := _FACT_SHOWS.match(text):
        return _infer([part(*cue.span(1))], part(*cue.span(2)), found, passage.span)
    if cue := _REASON_IS.match(text):
        return _infer([part(*cue.span(2))], part(*cue.span(1)), found, passage.span)
    if (cue := _FRONTED.match(text)) and (end := _main_clause(text, cue.end())):
        return _infer([part(cue.end(), end.start())], part(end.end()), found, passage.span)
    if cue := _BECAUSE.search(text):
        return _infer([part(cue.end())], part(0, cue.start()), found)
    if (adverb := _ADVERB.search(text)) and (joints := list(_AND.finditer(text, 0, adverb.end()))):
        return _infer([part(0, joints[-1].start())], passage.cut(joints[-1].end()), found)
    return passage


def _main_clause(text: str, start: int) -> re.Match[str] | None:
    """Where a reason that opens its sentence gives way to the conclusion."""
    return _COMMA.search(text, start) or _NEW_SUBJECT.search(text, start + 1)


def _infer(reasons: Sequence[Passage], conclusion: Passage, found: list[Move], *whole: Span) -> Passage:
    premises = tuple(clause for reason in reasons for clause in _conjuncts(reason))
    if premises and (concluded := _clause(conclusion, _REMARK.sub("", _ADVERB.sub("", conclusion.text)))):
        found.append(
            Move(_around([*whole, *(each.span for each in (*premises, concluded))]), premises, concluded)
        )
    return conclusion


def _conjuncts(passage: Passage) -> Iterator[Clause]:
    """A rule that is cited with an "if" stays whole."""
    text = passage.text
    joints = [] if re.search(r"\b(?:if|unless|between)\b", text, re.I) else list(_AND.finditer(text))
    subject = re.match(rf"(?:you|he|she|it|we|they)\b|.+?(?= {_FINITE})", text, re.I)
    for left, right in pairwise([(0, 0), *(each.span() for each in joints), (len(text), 0)]):
        piece = _trimmed(passage.cut(left[1], right[0]))
        borrowed = f"{subject[0]} " if left[1] and subject and re.match(_FINITE, piece.text) else ""
        if clause := _clause(piece, borrowed + _REMARK.sub("", piece.text)):
            yield clause


def _choice(sentence: Passage, following: Sequence[Passage], *, announced: bool) -> list[Move]:
    """An either-or, unless it only lists conditions that are enough: "if either A or B"."""
    text = sentence.text
    cue = _EITHER.search(text) or _LISTED.search(text) or _CAN_ONLY.search(text)
    start = cue.end() if cue else 0
    if re.search(r"(?<!only )\b(?:if|whether)\b[^,]*$", text[:start], re.I):
        return []
    if cue or announced or any(_NO_OTHER.search(each.text) for each in (sentence, *following[:1])):
        listed = text[start:]
        if cue and cue.re is _LISTED and not _OR.search(listed):
            listed = re.sub(r" and (?!.* and )", " or  ", listed)
        spans = [(start + left, start + right) for left, right in alternatives(listed)]
        spans = spans or ([(start, len(text))] if cue and cue.re is _LISTED else [])
    elif joint := _OR_ELSE.search(text):
        spans = [(0, joint.start()), (joint.end(), len(text))]
    else:
        return []
    pieces = [_trimmed(sentence.cut(*span)) for span in spans]
    if len(pieces) == 1:  # "The only way to get it is to join": or else one does not get it
        pieces.append(sentence.cut(0, start).strip())
    pieces += [_trimmed(each) for each in following if pieces and _FURTHER.search(each.text)]
    options = tuple(clause for each in pieces if (clause := _clause(each, each.text)))
    return [Move(sentence.span, options=options)] if len(options) > 1 else []


def _clause(passage: Passage, text: str) -> Clause | None:
    return Clause(text, passage.span) if re.search(r"\w", text) else None


def _around(spans: Sequence[Span]) -> Span:
    return min(start for start, _ in spans), max(end for _, end in spans)


def stems(text: str) -> frozenset[str]:
    """The content words of a text, cut so that a word's forms mostly agree."""
    words = (word for word in re.findall(r"[a-z]{3,}|\d+", text.lower()) if word not in _FUNCTION_WORDS)
    return frozenset(re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)[:6] for word in words)


_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """the and but for not you your yours our his her its they them their this that these those there are
        was were been being has have had does did can cannot could may might must shall should will would won
        don doesn didn isn aren wasn weren hasn haven with without from into about than then also any all only
        one either who which what when case get gets got more less least most over under too very
        just still""",
    )
)
