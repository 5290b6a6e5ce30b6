"""Hold spans to what grammar allows: whole figures, no stray joining words, one rule a segment."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from rebut.discourse.units import Role, Segment, Unit
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.wording import CONDITIONS

_EDGES = re.compile(
    r"(?:\W*(?:and|or|but|if|unless)\b)*[\s,;:]*(.*?)(?:[\s,;:]+(?:and|or|but|if))*[\s,;:]*", re.I
)
_LABEL = re.compile(r"(\w[^:.;]{1,50}): ")
_POINTS_BACK = re.compile(r"(?:which|who|(?:to |for |in )?whom|those|these|they|such)\b")
_CUED = re.compile(
    r"\b(?:(?P<exception>unless |except (?:for |if |when |where )?)|only (?:if |when |where )"
    r"|only (?=(?:within|after|before|with|to|for|on|in|by|during|between) )"
    r"|provided that |(?:as|so) long as |(?<!even )(?<!as )(?<!see )(?<!check )(?<!ask )(?<!know )if "
    r"|(?P<window>(?=within \S+ (?:hour|day|week|month|year)))"
    r"|(?<=ed )(?P<period>(?=for \S+ (?:day|week|month|year)s? (?:after|from) ))"
    r"|(?P<otherwise>(?=without (?:one|it|that|this|them)\W*$)))"
)
_NOTICE = re.compile(r"([\w-]+(?: [\w-]+)?) (?:(only)|excluded|excepted)\.")
_HEADS = (Role.OUTCOME, Role.SAME_OUTCOME, Role.OPPOSITE_OUTCOME)


def _trimmed(unit: Unit) -> Unit:
    start, end = unit.start, unit.end
    if unit.role in CONDITIONS:
        for figure in figures(unit.sentence.text):
            if figure.start < end and figure.end > start:
                opens = re.match(r"until\b", unit.sentence.text[figure.start :], re.I)
                start, end = start if opens else min(start, figure.start), max(end, figure.end)
        kept = _EDGES.fullmatch(unit.sentence.text, start, end)
        start, end = kept.span(1) if kept and kept[1] else (start, end)
    return replace(unit, start=start, end=end)


def _excepted(unit: Unit) -> Unit:
    """What follows "unless" is an exception. Taken for a condition, it would turn the rule round."""
    follows = re.search(r"\bunless $", unit.sentence.text[: unit.start], re.I)
    return replace(unit, role=Role.EXCEPTION) if follows and unit.role is Role.CONDITION else unit


def _continues(first: Unit, second: Unit) -> bool:
    """Whether two spans are one: the ends of a range, or the words of "any shorter delay"."""
    text = first.sentence.text
    if first.role is Role.OTHERWISE and second.role in (Role.SCOPE, Role.CONDITION):
        return text[first.end : second.start].strip() in ("", "and", "or") and second.role is Role.SCOPE
    if first.role not in CONDITIONS or second.role not in CONDITIONS:
        return False
    ranged = len(limits(text[first.start : second.end])) == 2 > len(limits(first.text))
    return second.start < first.end or (
        ranged and limits(second.text)[:1] != [] and limits(second.text)[0].start < 4
    )


def _explains(first: Unit, second: Unit) -> bool:
    """In "except in May, when the birds nest", the second part does not narrow the exception."""
    joined = first.sentence.text[first.end : second.end]
    aside = cue("preposition").match(first.text) and re.match(r", whe(?:n|re) ", joined)
    return bool(aside) and first.role is second.role is Role.EXCEPTION


def _with_cued(segment: Segment) -> Iterator[Unit]:
    """A condition that the tagger overlooked would let an answer through, so plain cue words overrule it."""
    text = segment.sentence.text
    if segment.sentence.cells:
        return
    units = segment.units or (
        Unit(segment.sentence, Role.OUTCOME, segment.start, len(text[: segment.end].rstrip("."))),
    )
    for unit, following in zip(units, [*units[1:], None], strict=True):
        end = following.start if following else len(text[: segment.end].rstrip(". "))
        found = _CUED.search(text, unit.start, end) if unit.role is Role.OUTCOME else None
        windowed = (
            found
            and found["window"] is not None
            and not cue("permitted").search(text, unit.start, found.start())
        )
        if found and found["period"] is not None:  # "must be paused for a day after" is a duty, not a window
            windowed = any(cue(name).search(unit.text) for name in ("required", "recommended"))
        if (
            not found
            or windowed
            or len(text[found.end() : end].split()) < 2
            or not text[unit.start : found.start()].strip()
        ):
            yield from [unit] if segment.units else ()
            continue
        yield replace(unit, end=min(unit.end, len(text[: found.start()].rstrip(" ,"))))
        role = (
            Role.EXCEPTION
            if found["exception"]
            else Role.CONDITION
            if found["otherwise"] is None
            else Role.OTHERWISE
        )
        yield Unit(segment.sentence, role, found.end(), end)


def _left_open(segment: Segment) -> Segment:
    """A matter that the source leaves open must not be closed, whatever the tagger made of the sentence."""
    if segment.having(Role.LEFT_OPEN) or not cue("left_open").search(segment.text):
        return segment
    return replace(segment, units=(Unit(segment.sentence, Role.LEFT_OPEN, segment.start, segment.end),))


def _as_notice(segment: Segment) -> Segment:
    """ "Members only." and "Sale items excluded." have no verb, but they limit the rule beside them."""
    found = _NOTICE.fullmatch(segment.sentence.text)
    if not found or segment.sentence.stem or segment.sentence.cells or cue("auxiliary").search(found[1]):
        return segment
    role = Role.REQUIREMENT if found[2] else Role.EXCEPTION
    return replace(segment, units=(Unit(segment.sentence, role, *found.span(1)),))


def _says_nothing(unit: Unit) -> bool:
    """Whether a span is only a subject, or the start of a clause that a list's items finish."""
    generic = rf"(?:(?:the|an?|any|every|all) )?(?:you|they|it|we|there|{cue('everybody').pattern})"
    generic += rf"(?:'re| (?:{cue('auxiliary').pattern}))?(?: either| both)?(?: \(\w{{1,3}}\))?"
    opens = unit.sentence.text.endswith(":") and not re.search(r"\w", unit.sentence.text[unit.end :])
    dangles = (
        opens
        and re.search(rf"(?:{cue('auxiliary').pattern}|\b(?:any|all|one) of)$", unit.text)
        and len(unit.text.split()) < 5
    )
    points = re.search(
        r"\b(?:all|any|both|each|either|one|two|three|more) (?:of these|(?:of )?the following)\b"
        r"|^the following",
        unit.text,
        re.I,
    )
    unlimited = re.fullmatch(
        r"(?:at|on|in|for) (?:any|all) (?:time|day|hour|age|point|stage|case|reason)s?", unit.text, re.I
    )
    return bool(
        dangles
        or unlimited
        or (points and unit.sentence.text.endswith(":"))
        or re.fullmatch(r"you|it|they|we", unit.text, re.I)
        or (unit.role is not Role.EXCEPTION and re.fullmatch(generic, unit.text, re.I))
    )


def _with_periods(segment: Segment) -> Segment:
    """The "for" of "is replaced for a year after delivery" belongs to the period, and makes it a window."""
    units = list(segment.units)
    for at, (before, unit) in enumerate(pairwise(segment.units), 1):
        timed = any(each.kind == "time" and not each.start for each in figures(unit.text))
        if timed and unit.role in CONDITIONS and unit.sentence.text.endswith(" for ", 0, unit.start):
            start = unit.start - len("for ")
            if before.start < start - 1:
                units[at - 1] = replace(units[at - 1], end=min(before.end, start - 1))
                units[at] = replace(unit, start=start)
    return replace(segment, units=tuple(units))


def _units(segment: Segment) -> list[Unit]:
    text, units = segment.sentence.text, list[Unit]()
    label = _LABEL.match(text) if segment.sentence.kind is Kind.ITEM and not segment.start else None
    labels = label and segment.having(*_HEADS) and not cue("remark").match(text)
    if (
        label
        and labels
        and all(unit.end <= label.end(1) or unit.start >= label.end() for unit in segment.units)
    ):
        inside = [unit for unit in segment.units if unit.end <= label.end(1)]
        if all(unit.role in (Role.SCOPE, Role.OUTCOME) for unit in inside) and len(inside) < 2:
            rest = segment.units[len(inside) :]
            segment = replace(segment, units=(Unit(segment.sentence, Role.SCOPE, *label.span(1)), *rest))
    for unit in map(_excepted, map(_trimmed, segment.units)):
        opened = text.rfind("(", 0, unit.start)
        glosses = units and opened >= units[0].start and ")" not in text[opened : unit.start]
        if unit.role in CONDITIONS and _says_nothing(unit):
            continue
        if units and _continues(units[-1], unit):
            units[-1] = replace(units[-1], end=max(units[-1].end, unit.end))
        elif (units and _explains(units[-1], unit)) or (
            glosses
            and (
                unit.role in (Role.CONDITION, Role.SCOPE)
                or (units[0].role in CONDITIONS and unit.role in (Role.OUTCOME, Role.SWITCH_OFF, Role.WAIVER))
            )
            and not cue("conditional").search(text[opened : unit.start])
        ):
            units.append(replace(unit, role=Role.EXAMPLE))
        else:
            units.append(unit)
    return units


def _parted(segment: Segment) -> Iterator[Segment]:
    """Start a new rule where a second outcome follows a semicolon, or takes up the first one's exception."""
    text, units = segment.sentence.text, list(segment.units)
    cuts = [0]
    for at, (before, unit) in enumerate(pairwise(segment.units), 1):
        joint = text[before.end : unit.start]
        if not any(each.role in _HEADS for each in units[cuts[-1] : at]) or not any(
            each.role in (*_HEADS, Role.SWITCH_OFF) for each in units[at:]
        ):
            continue
        takes_up = (
            before.role is Role.EXCEPTION
            and "," in joint
            and _POINTS_BACK.match(text[before.end :].lstrip(", "))
        )
        if takes_up and unit.role not in _HEADS and len(unit.text.split()) < 3:
            units[at] = replace(unit, role=Role.SAME_CONDITIONS)
        if (
            takes_up
            or unit.role is Role.SAME_CONDITIONS
            or re.search(r";|\b(?:whereas|(?:al)?though|save that)\b", joint)
            or (unit.role is Role.SWITCH_OFF and re.search(r"\b(?:and|but)\b", joint))
        ):
            cuts.append(at)
    starts = [segment.start, *(units[at - 1].end for at in cuts[1:]), segment.end]
    for (first, last), (start, end) in zip(pairwise([*cuts, len(units)]), pairwise(starts), strict=True):
        start += len(text[start:end]) - len(text[start:end].lstrip(",; "))
        yield replace(segment, start=start, end=end, units=tuple(units[first:last]))


def _in_context(segments: Iterable[Segment]) -> Iterator[Segment]:
    """Settle the roles that depend on which limits came before."""
    kinds: set[str] = set()
    limited: Sentence | None = None

    def role(unit: Unit) -> Role:
        if unit.role is Role.NEW_LIMIT and not kinds & {each.kind for each in figures(unit.text)}:
            return Role.OUTCOME  # there is no limit for it to replace
        follows = limited and limited.paragraph == unit.sentence.paragraph and not figures(unit.text)
        compares = unit.role in (Role.CONDITION, Role.SCOPE) and cue("by_comparison").search(unit.text)
        return Role.OTHERWISE if follows and compares else unit.role

    for segment in segments:
        yield replace(segment, units=tuple(replace(unit, role=role(unit)) for unit in segment.units))
        found = {each.kind for unit in segment.having(*CONDITIONS) for each in limits(unit.text)}
        kinds, limited = kinds | found, segment.sentence if found else limited


def repaired(segments: Iterable[Segment]) -> list[Segment]:
    whole = map(_with_periods, map(_left_open, map(_as_notice, segments)))
    cued = (replace(each, units=tuple(_with_cued(each))) for each in whole)
    return list(
        _in_context(part for each in cued for part in _parted(replace(each, units=tuple(_units(each)))))
    )
