"""Split an answer into the things that it asserts, and the parts that assert nothing."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from rebut.discourse.units import Role, Segment
from rebut.documents.blocks import Kind
from rebut.documents.document import Document
from rebut.documents.outline import outline
from rebut.readers.local import conduct, wording
from rebut.readers.local.evidence import YES_OR_NO, is_question
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.modality import plainly
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.outcomes import Mention, mentions
from rebut.readers.local.parsing import parse
from rebut.readers.reader import Skipped

_SOURCE = r"(?:passages?|sources?|documents?|contexts?|texts?|information)"
_NUMBERS = r"#?\d+(?:(?:,| and|, and| &) (?:passage )?\d+)*"
_CITATION = re.compile(
    rf" ?[(\[](?:(?:\w+[.:]? ){{0,3}}{_SOURCE}:? {_NUMBERS}|(?<=\[)\d+(?:, ?\d+)*)[)\]]"
    rf"|,? ?\b(?:according to|based on|(?:as )?per|as (?:\w+ )?(?:in|by)|from|in) (?:the )?(?:\w+ )?{_SOURCE}"
    rf"(?: {_NUMBERS}|(?: (?:provided|given)(?: in the \w+(?: passages)?)?)?(?=[,.:]))(?:, )?"
    rf"|\b(?:the )?passages? (?:{_NUMBERS} )?(?:also )?\w+(?:s|ed) that "
    rf"|\bpassages? {_NUMBERS} (?:also )?(?:says?|states?|notes?|explains?|confirms?|shows?):? ",
    re.I,
)
_ELLIPTICAL = re.compile(
    rf"(?:\w+ (?:{cue('auxiliary').pattern})(?:n't|not| not)?|\w+ (?:can't|won't)"
    r"|of course|sorry|unfortunately(?: not)?|I'm afraid(?: not)?)?\W*",
    re.I,
)
_CONCLUDES = re.compile(r"\W*(?:and )?(?:so|therefore|hence|thus|which means)\b", re.I)
_LIKEWISE = re.compile(
    rf"\W*(?:and )?(?:so|as|neither|nor) (?:{cue('auxiliary').pattern}) (?P<subject>[^,.;]+)\W*$", re.I
)
_SURELY_CHAT = 0.6


@dataclass(frozen=True)
class Assertion:
    """`outcome` is what is asserted without its conditions, and `whole` is the same with them."""

    span: tuple[int, int]
    outcome: str
    whole: str
    provisos: tuple[str, ...] = ()
    cited: tuple[int, ...] = ()  #: the passages that it says it rests on
    sentence: str = ""
    is_reply: bool = False  #: it is a yes or no to the case's question; with no `outcome`, there is none
    is_echo: bool = False  #: a reply that the rest of its sentence spells out
    unless: tuple[str, ...] = ()  #: the exceptions that it names
    is_reason: bool = False  #: its sentence goes on to draw a conclusion from it


@dataclass
class Answer:
    assertions: list[Assertion] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    abstained: bool = False


def _span(segment: Segment) -> tuple[int, int]:
    return segment.sentence.passage.cut(segment.start, segment.end).span


def _uncited(text: str) -> str:
    return wording.as_sentence(_CITATION.sub(" ", text))


def _asserts_nothing(segment: Segment) -> bool:
    sentence = segment.sentence
    if is_question(sentence.text) or not re.search(r"\w", _CITATION.sub("", segment.text)):
        return True
    if re.fullmatch(r"(?:of course|sure|certainly|absolutely|okay|ok)\W*", sentence.text, re.I):
        return True
    introduces = sentence.kind in (Kind.HEADING, Kind.HEADER_ROW) and not cue("auxiliary").search(
        sentence.text
    )
    announces = sentence.text.endswith(":") and not segment.having(Role.SCOPE) and segment.plain > 0.5
    if (introduces and sentence.passage.span[0] > 0) or announces:
        return not any(each.kind for each in figures(segment.text))
    chat = segment.units and all(unit.role is Role.PLEASANTRY for unit in segment.units)
    return bool(
        chat and segment.confidence > _SURELY_CHAT and not any(each.kind for each in figures(segment.text))
    )


def _provisos(segment: Segment) -> tuple[str, ...]:
    units = segment.having(Role.CONDITION, Role.REQUIREMENT, Role.EXCEPTION, Role.SCOPE)
    return tuple(wording.condition(segment, unit) for unit in units if unit.role is not Role.EXCEPTION)


def _own(mention: Mention) -> str:
    """An instruction in a list ("Tell your doctor") needs nothing from a stem that only announces it."""
    stem, (verb, _, rest) = mention.segment.sentence.stem, mention.words.partition(" ")
    instructs = cue("subject").match(rest) and not cue("preposition").match(verb)
    announced = stem and mention.text.startswith(stem.text) and not wording.is_negative(stem.text)
    return mention.words if instructs and announced else mention.text


def _unless(segment: Segment) -> tuple[str, ...]:
    return tuple(wording.condition(segment, unit) for unit in segment.having(Role.EXCEPTION))


def _reply(segment: Segment, question: str) -> Assertion | None:
    reply = YES_OR_NO.match(segment.text) if not segment.start else None
    if not reply:
        return None
    conditions = segment.having(*wording.CONDITIONS)
    rest = segment.sentence.text[reply.end() : conditions[0].start if conditions else segment.end]
    is_echo = not _ELLIPTICAL.fullmatch(
        re.sub(r"\b(?:only|but|that)\b|" + cue("proviso").pattern, "", rest).strip(" ,")
    )
    closed = question and not cue("open_question").match(question)
    meant = wording.as_addressed(wording.statement(question, affirmed=bool(reply["yes"]))) if closed else ""
    found = Assertion(_span(segment), meant, meant, _provisos(segment), is_reply=True, is_echo=is_echo)
    return replace(found, unless=_unless(segment))


def _completed(likewise: re.Match[str], before: str) -> str:
    """Make "and so is parking" into "Parking is free", after "Entry is free". Empty if it cannot be done."""
    verb = re.search(rf" (?:(?:{cue('auxiliary').pattern})(?:n't)?|can't|cannot|won't)\b", before)
    if not verb or wording.is_negative(likewise.group()) != wording.is_negative(before[verb.start() :]):
        return ""
    return wording.as_sentence(likewise["subject"] + before[verb.start() :])


def split(answer: str, question: str, judge: Judges) -> Answer:
    segments = parse(outline(Document("answer", answer)), judge.nli)
    mentioned: dict[int, list[Mention]] = {}
    for mention in mentions(segments):
        mentioned.setdefault(id(mention.segment), []).append(mention)
    found = Answer()
    for segment in segments:
        span, reply = _span(segment), _reply(segment, question)
        abstains = conduct.abstains(segment.text) or conduct.explains_silence(segment.sentence.text)
        abstains |= conduct.finds_a_gap(segment.text, segment.sentence.text)
        found.assertions += [reply] if reply else []
        if reply and not reply.is_echo:
            continue
        if abstains or conduct.claims_nothing(segment.text) or _asserts_nothing(segment):
            found.abstained |= abstains
            found.skipped.append(Skipped(answer[slice(*span)], span))
            continue
        whole = _uncited(YES_OR_NO.sub("", segment.text, count=bool(reply)) if reply else segment.text)
        cited = tuple(
            int(each)
            for mark in _CITATION.findall(segment.sentence.text)
            for each in re.findall(r"\d+", mark)
        )
        if cited and not re.search(r"\d", "".join(_CITATION.findall(segment.text))):
            span = segment.sentence.passage.span  # a claim's words include the citation that it rests on
        outcomes = [_uncited(_own(mention)) for mention in mentioned.get(id(segment), ())] or [whole]
        provisos = _provisos(segment)
        if likewise := _LIKEWISE.match(segment.text):
            whole = _completed(likewise, found.assertions[-1].outcome if found.assertions else "")
            found.assertions += [] if whole else [Assertion(span, "", "")]
            outcomes, provisos = [whole], ()
        for outcome in map(plainly, outcomes):
            outcome = (
                wording.as_sentence(re.sub(r"^(?:yes|no)\b\W*", "", outcome, flags=re.I))
                if reply
                else outcome
            )
            if len(outcome) > 1:
                each = Assertion(span, outcome, whole, provisos, cited, segment.sentence.text)
                is_reason = bool(_CONCLUDES.match(segment.sentence.text, segment.end))
                found.assertions.append(replace(each, unless=_unless(segment), is_reason=is_reason))
    return found
