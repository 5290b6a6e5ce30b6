"""The values of several items in one case: two bags, three tickets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from rebut.documents.document import Quote
from rebut.policy.case import Fact
from rebut.policy.formulas import Aggregate, names, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local import judges
from rebut.readers.local.corrections import may_correct, subject_of
from rebut.readers.local.evidence import Evidence, Piece, Said
from rebut.readers.local.headcount import counted, how_many, taken_back
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.network import Array
from rebut.readers.local.numbers.aspects import alternatives
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import in_unit_of, number, one_of
from rebut.readers.local.wording import stems

_TIED, _DOUBTED = 0.5, 0.3
_LISTED = re.compile(r",? (?:and |& )?|/")
_BY = re.compile(r" ?(?:x|×|by) ?")
_EACH = re.compile(r"\b(?:each|apiece|both|(?<!in )all)\b", re.I)
_FURTHER = re.compile(r"\b(?:also|too|as well|(?:an)?other|more|second|third|next|same|he|she)\b", re.I)
_TOTAL_BEFORE = re.compile(r"\b(?:total\w*(?: \w+){0,2}:?|(?:that|which) (?:makes|comes to)) $", re.I)
_TOTAL_AFTER = re.compile(r" (?:(?:in )?total|in all|altogether|together|combined|between (?:them|us))\b")
_OF_SEVERAL = re.compile(r"\b(?:they|we|\w+s (?:weigh|are|cost|come|measure|total))\b", re.I)
_SEVERAL = re.compile(
    r"\b(?:(?:several|a few|some|lots of) [a-z]+s|the (?:heavi|bigg|larg|light|old|young|dear)est)\b",
    re.I,
)
_AND = re.compile(r",? (?:and|plus) |, ")
_THING = r"an?(?: (?!and\b|plus\b|of\b)[^\s,]+){1,3}"
_THINGS = re.compile(rf"(?<!with )\b{_THING}(?:, {_THING}){{0,20}},? (?:and|plus) {_THING}")
_NOT_A_VALUE = re.compile(r" (?!and\b|or\b|but\b|so\b|each\b|too\b|respectively\b|now\b)[a-z]")


@dataclass(frozen=True)
class _Run:
    """Figures that are listed together, and so measure the same kind of thing."""

    figures: tuple[Figure, ...]
    said: Said
    has_unit: bool


@dataclass(frozen=True)
class _Item:
    value: Fraction
    words: frozenset[str]  #: what the case calls it


def is_itemised(predicate: Predicate, policy: Policy) -> bool:
    """Whether a total is taken of a number, or of something worked out from it."""
    formulas = parts(each for rule in policy.rules for each in (rule.head, *rule.body))
    totals = (each for each in formulas if isinstance(each, Aggregate) and len(each.arguments) == 1)
    return predicate.kind is Kind.NUMBER and predicate.name in policy.reach(*names(totals))


def read_items(predicate: Predicate, evidence: Evidence, judge: Judges) -> Fact | None:
    """A value for each item. If the case counts more items than it measures, there is no fact."""
    unit, meaning = one_of(predicate.unit), predicate.meaning
    items: list[_Item] = []
    first: Piece | None = None
    amended: Quote | None = None
    quotes, confidence, removed, listed = [], 1.0, 0, 0
    for piece in evidence.pieces:
        # "And another one, 8 kg" needs the words that named the first.
        premise, earlier = f"{first.text} {piece.text}" if first else piece.text, list(items)
        for said in piece.said:
            runs = list(_runs(said, unit, meaning))
            given = {in_unit_of(each, unit) for run in runs for each in run.figures}
            gone = taken_back(said.text, [(each.value in given, each.words) for each in items])
            if gone is None or (gone and given - {items[gone[0]].value}):
                return Fact(predicate.name, None, quote=said.quote)
            if gone:
                del items[gone[0]]
                removed += 1
                continue
            if any(alternatives(said.text, each) for run in runs for each in run.figures):
                return None
            for run in runs:
                if _sums_up(run, meaning):
                    if in_unit_of(run.figures[0], unit) == sum(each.value for each in items):
                        continue
                    if items or _OF_SEVERAL.search(said.text):
                        return Fact(predicate.name, None, quote=said.quote)
                chances = _chances(premise, meaning, run, judge)
                yes, _, no = map(float, chances[(chances[:, judges.YES] - chances[:, judges.NO]).argmax()])
                # A policy's "parcel" is a case's "lamp", so a figure with a unit need only not be ruled out.
                doubt = _TIED if run.has_unit and len(run.figures) > 1 else _DOUBTED
                if yes >= _TIED or (no < doubt and (run.has_unit or yes > _DOUBTED)):
                    new = _new_items(run, unit, earlier)
                    if new and earlier and may_correct(said.text, ""):  # of which item, it does not say
                        return Fact(predicate.name, None, quote=said.quote)
                    items += new
                    listed = max(listed, _things_listed(said.text))
                    quotes.append(said.quote)
                    amended = next((quote for _, quote in said.amended), amended)
                    confidence = min(confidence, 1 - no)
                elif no < _TIED and run.has_unit:
                    return Fact(predicate.name, None, round(1 - no, 3), quote=said.quote)
        first = first or (piece if items else None)
    count = max(counted(evidence, meaning, judge), listed) - removed if items else 1
    if len(items) == 1 and _EACH.search(quotes[0].text):
        items *= max(count, 1)
    if len(items) < count or (len(items) == 1 and _SEVERAL.search(quotes[0].text)):
        return None
    if items and _leaves_one_unknown(evidence, quotes[-1], meaning):
        return None
    values = tuple(Quantity(each.value, predicate.unit) for each in items)
    return Fact(predicate.name, values, round(confidence, 3), quote=amended or quotes[-1])


def _leaves_one_unknown(evidence: Evidence, last: Quote, meaning: str) -> bool:
    """Whether the turn that gave the last value says that another is not known."""
    return any(
        re.match(r" (?:about (?:the|my)|how (?:heavy|big|old))\b", words) or stems(words) & stems(meaning)
        for source, words in evidence.unknown
        if source == last.source
    )


def _things_listed(text: str) -> int:
    """How many things a list names, measured or not: two in "a wardrobe and a 10 kg desk"."""
    return max((len(_AND.split(each.group())) for each in _THINGS.finditer(text)), default=0)


def _new_items(run: _Run, unit: Figure, earlier: list[_Item]) -> list[_Item]:
    """One that an earlier turn gave is not counted again."""
    text, found = run.said.text, []
    for figure in run.figures:
        item = _Item(in_unit_of(figure, unit), subject_of(text, figure))
        again = any(item.value == old.value and item.words <= old.words for old in earlier)
        if not again or _FURTHER.search(text):
            found += [item] * _times(text, figure)
    return found


def _sums_up(run: _Run, meaning: str) -> bool:
    """Whether a figure is the user's own total of the items, and so not one more of them."""
    text, [figure, *others] = run.said.text, run.figures
    marked = _TOTAL_BEFORE.search(text[: figure.start]) or _TOTAL_AFTER.match(text, figure.end)
    return bool(marked) and not others and not _is_a_sum(meaning)


def _is_a_sum(meaning: str) -> bool:
    """Whether each item's own value is a total, as a bag's length, width and height are."""
    return bool(re.search(r"\badds? up\b|\blinear\b", meaning) or cue("total").search(meaning))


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
    if not _is_a_sum(meaning):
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


def _times(text: str, figure: Figure) -> int:
    """How many items have this value: "two 5 kg parcels", "3 x £4", "four boxes of 3 kg each"."""
    earlier = [each for each in figures(text) if each.end <= figure.start]
    start = earlier[-1].end if earlier else 0
    between, after = text[start : figure.start], text[figure.end :]
    if _TOTAL_AFTER.match(after):
        return 1
    each = re.match(r"(?: old)? (?:each|apiece)\b", after) or _EACH.search(between)
    if earlier and _is_a_count(text, earlier[-1]):
        alone = not any(other.kind == figure.kind for other in figures(text) if other.start > figure.start)
        shared = re.fullmatch(r"(?: [a-z]+){1,2}s (?:of|at|weighing|costing) ", between) and alone
        if each or shared or re.fullmatch(r" (?:[x×] )?", between):
            return how_many(earlier[-1])
    pair = re.search(r"\b(?:both|twins)\b", between, re.I) or re.match(r"(?:[- ]old)? twins\b", after)
    return 2 if pair and not re.match(r" and \W?\d", after) else 1
