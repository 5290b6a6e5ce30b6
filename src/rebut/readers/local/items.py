"""The values of several items in one case: two bags, three tickets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from rebut.policy.case import Fact
from rebut.policy.formulas import Aggregate, names, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local import judges
from rebut.readers.local.corrections import subject_of
from rebut.readers.local.evidence import Evidence, Piece, Said
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.network import Array
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import in_unit_of, number, one_of

_TIED, _DOUBTED = 0.5, 0.3
_SAME_THING = 0.4
_MOST = 100  # items that one count may stand for
_LISTED = re.compile(r",? (?:and |& )?|/")
_BY = re.compile(r" ?(?:x|×|by) ?")
_EACH = re.compile(r"\b(?:each|apiece|both|(?<!in )all)\b", re.I)
_FURTHER = re.compile(r"\b(?:also|too|as well|(?:an)?other|more|second|third|next|same|he|she)\b", re.I)
_COUNTED = re.compile(r"(?: (?!and|or|is|was)[a-z-]+)?? (of (?:us|them)|people|children|[a-z]{2,}[^\Wsu]s)\b")
_NOT_A_VALUE = re.compile(r" (?!and\b|or\b|but\b|so\b|each\b|too\b|respectively\b|now\b)[a-z]")


@dataclass(frozen=True)
class _Run:
    """Figures that are listed together, and so measure the same kind of thing."""

    figures: tuple[Figure, ...]
    said: Said
    has_unit: bool


def is_itemised(predicate: Predicate, policy: Policy) -> bool:
    """Whether a total is taken of a number, or of something worked out from it."""
    formulas = parts(each for rule in policy.rules for each in (rule.head, *rule.body))
    totals = (each for each in formulas if isinstance(each, Aggregate) and len(each.arguments) == 1)
    return predicate.kind is Kind.NUMBER and predicate.name in policy.reach(*names(totals))


def read_items(predicate: Predicate, evidence: Evidence, judge: Judges) -> Fact | None:
    """A value for each item. If the case counts more items than it measures, there is no fact."""
    unit, values = one_of(predicate.unit), list[Fraction]()
    told: list[Piece] = []
    stated: set[tuple[Fraction, frozenset[str]]] = set()
    quotes, confidence = [], 1.0
    for piece in evidence.pieces:
        # "And another one, 8 kg" needs the words that named the first.
        premise = " ".join(each.text for each in (*told[:1], piece))
        before, said_before = len(values), set(stated)
        for run in (run for said in piece.said for run in _runs(said, unit, predicate.meaning)):
            chances = _chances(premise, predicate.meaning, run, judge)
            yes, _, no = map(float, chances[(chances[:, judges.YES] - chances[:, judges.NO]).argmax()])
            # A policy's "parcel" is a case's "lamp", so a figure with a unit need only not be ruled out.
            if yes >= _TIED or (no < _DOUBTED and (run.has_unit or yes > _DOUBTED)):
                for each in run.figures:
                    value, subject = in_unit_of(each, unit), subject_of(run.said.text, each)
                    again = any(value == old and subject <= words for old, words in said_before)
                    if not again or _FURTHER.search(run.said.text):
                        values += [value] * _times(run.said.text, each)
                    stated.add((value, subject))
                quotes.append(run.said.quote)
                confidence = min(confidence, 1 - no)
            elif no < _TIED and run.has_unit:
                return Fact(predicate.name, None, round(1 - no, 3), quote=run.said.quote)
        told += [piece] * (len(values) > before)
    count = _counted(evidence, predicate.meaning, judge) if values else 1
    if len(values) == 1 and _EACH.search(quotes[0].text):
        values *= max(count, 1)
    if len(values) < count:
        return None
    items = tuple(Quantity(each, predicate.unit) for each in values)
    return Fact(predicate.name, items, round(confidence, 3), quote=quotes[-1])


def _chances(premise: str, meaning: str, run: _Run, judge: Judges) -> Array:
    words = (run.said.text[each.start : each.end] for each in run.figures)
    understood = [
        f"{word} {each.unit}s" if word[-1].isdigit() and each.kind == "time" else word
        for word, each in zip(words, run.figures, strict=True)
    ]
    return judge.facts(
        [judges.fact_question(premise, meaning.replace(BLANK, each, 1)) for each in understood]
    )


def _runs(said: Said, unit: Figure, meaning: str) -> Iterator[_Run]:
    text = said.text
    found = [each for each in figures(text) if not each.bound and not _is_a_count(text, each)]
    found = [each for each in found if text[each.start : each.end] not in said.repeats]
    if cue("age").search(meaning):
        found = [each for each in found if not each.kind or _is_an_age(text, each)]
    found = _added(text, found)
    if not (re.search(r"\badds? up\b|\blinear\b", meaning) or cue("total").search(meaning)):
        found = [each for each in found if each in figures(text)]
    runs = [[each] for each in found[:1]]
    for earlier, later in pairwise(found):
        alike = len({each.kind for each in (*runs[-1], later)} - {""}) <= 1
        if alike and _LISTED.fullmatch(text, earlier.end, later.start):
            runs[-1].append(later)
        else:
            runs.append([later])
    for run in runs:
        named = next((each for each in run if each.kind), unit)
        bare = named is unit and unit.kind == "time" and unit.unit != "year"
        if named.kind == unit.kind and (unit.kind != "money" or named.unit == unit.unit) and not bare:
            filled = (each if each.kind else replace(each, unit=named.unit, kind=named.kind) for each in run)
            yield _Run(tuple(filled), said, named is not unit)


def _added(text: str, found: list[Figure]) -> list[Figure]:
    """Make "22 x 14 x 9 inches" the one figure that its sides add up to."""
    joined: list[Figure] = []
    for each in found:
        if joined and _BY.fullmatch(text, joined[-1].end, each.start):
            last = joined[-1]
            joined[-1] = replace(each, start=last.start, value=in_unit_of(last, each) + number(each))
        else:
            joined.append(each)
    return joined


def _is_a_count(text: str, figure: Figure) -> bool:
    """Whether a bare number says how many, not how much."""
    after = text[figure.end :]
    if figure.kind or re.match(r" ?(?:x|×|by) ?\d+(?:\.\d+)? ?(?:x|×|by) ?\d", after):
        return False
    if re.search(r"\d ?(?:x|×|by) ?$", text[: figure.start]):
        return False
    spelt = text[figure.start].isalpha()
    return bool(_NOT_A_VALUE.match(after) or (spelt and re.match(r" \W?\d", after)))


def _is_an_age(text: str, figure: Figure) -> bool:
    after = text[figure.end :]
    elapsed = re.match(r" (?:ago|later|before|after)\b", after) or text[: figure.start].endswith(
        ("for ", "in ")
    )
    return bool(re.match(r"[- ]old", after) or (figure.unit in ("year", "month") and not elapsed))


def _how_many(figure: Figure) -> int:
    count = number(figure)
    return int(count) if count.denominator == 1 and 0 < count <= _MOST else 1


def _times(text: str, figure: Figure) -> int:
    """How many items have this value: "two 5 kg parcels", "3 x £4", "four boxes of 3 kg each"."""
    earlier = [each for each in figures(text) if each.end <= figure.start]
    start = earlier[-1].end if earlier else 0
    between, after = text[start : figure.start], text[figure.end :]
    if re.match(r" (?:in total|in all|altogether|together|combined|between)\b", after):
        return 1
    each = re.match(r"(?: old)? (?:each|apiece)\b", after) or _EACH.search(between)
    if earlier and _is_a_count(text, earlier[-1]):
        alone = not any(other.kind == figure.kind for other in figures(text) if other.start > figure.start)
        shared = re.fullmatch(r"(?: [a-z]+){1,2}s (?:of|at|weighing|costing) ", between) and alone
        if each or shared or re.fullmatch(r" (?:[x×] )?", between):
            return _how_many(earlier[-1])
    pair = re.search(r"\b(?:both|twins)\b", between, re.I) or re.match(r"(?:[- ]old)? twins\b", after)
    return 2 if pair and not re.match(r" and \W?\d", after) else 1


def _counted(evidence: Evidence, meaning: str, judge: Judges) -> int:
    """The most items that the case says there are."""
    counts = [
        (_how_many(each), noun[1])
        for said in evidence.said
        for each in figures(said.text)
        if not each.kind and not each.bound and (noun := _COUNTED.match(said.text, each.end))
    ]
    words = [each for each in re.findall(r"[a-z]{3,}", meaning) if not cue("common").fullmatch(each)]
    words += ["adults", "children", "people", "tickets"] if cue("age").search(meaning) else []
    known = judge.embed(words) if counts else None
    return max(
        (
            count
            for count, noun in counts
            if known is not None
            and (noun.startswith("of ") or (known @ judge.embed([noun])[0]).max(initial=0) > _SAME_THING)
        ),
        default=0,
    )
