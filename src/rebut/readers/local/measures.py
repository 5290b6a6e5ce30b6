"""Find the figure of a case that a limit is about. The model only ties it; code compares it."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction

from rebut.documents.document import Quote
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK
from rebut.readers.local import judges
from rebut.readers.local.evidence import Evidence, Piece
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers import derived
from rebut.readers.local.numbers.aspects import alternatives, is_the_age_asked, measures_another
from rebut.readers.local.numbers.figures import NO_YEAR, Figure, figures, months
from rebut.readers.local.numbers.limits import candidates
from rebut.readers.local.numbers.quantities import alike, in_unit_of, number, symbol

_PLAIN, _TIED, _DOUBTED = 0.95, 0.5, 0.3
_HAIR, _VAST = Fraction(1, 10**9), Fraction(10**30)
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_WHOLE = re.compile(r"\b(?:together|daily|usage|orders?|basket|spen[dt])\b", re.I)
_FORGOTTEN = re.compile(r"\bforg[eo]t|\b(?:know|remember|sure)\b")  # a part is not given
_PART_PAYMENT = re.compile(r"\b(deposit|premium|excess|instalment|balance|budget|limit|voucher)s?\b", re.I)
_NO_BOUND = re.compile(r"(?:after|until|(?:\w+ the )?(?:last|past|previous|next|first|final))", re.I)


@dataclass(frozen=True)
class Measure:
    """The least and the most that a value can be, in its limit's unit. `usual` is None for "over 65"."""

    low: Fraction
    high: Fraction
    usual: Fraction | None
    confidence: float
    quote: Quote

    @property
    def is_sure(self) -> bool:
        return self.confidence >= _TIED

    def meets(self, bounds: Sequence[Figure]) -> bool | None:
        """Whether it is within the limits; None if it could be either side."""
        ends = [
            [_COMPARE[each.bound](end, in_unit_of(each, bounds[0])) for end in (self.low, self.high)]
            for each in bounds
        ]
        floor, *_, ceiling = sorted([*bounds, *bounds], key=lambda each: each.bound[0] == "<")
        if in_unit_of(floor, ceiling) > number(ceiling):  # "from 10 pm to 6 am", "under 18 or over 65"
            return True if any(map(all, ends)) else None if any(map(any, ends)) else False
        return True if all(map(all, ends)) else None if all(map(any, ends)) else False


def _candidates(case: str, limit: Figure) -> list[Figure]:
    found = candidates(case, limit)
    if not limit.kind:
        found = [each for each in found if not re.match(r"an? ", case[each.start : each.end])]
    elif limit.unit != "year" and any(each.kind for each in found):
        found = [each for each in found if each.kind]
    found = [
        each for each in found if each.kind or not limit.kind or case[each.start : each.end].lower() != "one"
    ]
    for at, each in enumerate(found):
        if verb := re.match(r"(?:turn|reach)\w+ ", case[each.start :]):
            found[at] = replace(each, start=each.start + verb.end(), bound="")
    if limit.unit == "GBP":
        found += [replace(each, unit="GBP", kind="money") for each in figures(case) if each.unit == "pound"]
    if not isinstance(limit.value, date):
        return found
    days = [(each, each.value) for each in found if isinstance(each.value, date)]
    if limit.value.year == NO_YEAR:
        return [replace(each, value=day.replace(year=NO_YEAR)) for each, day in days]
    return [*(each for each, day in days if day.year != NO_YEAR), *months(case)]


def _measure(
    case: str, meaning: str, figure: Figure, limit: Figure, confidence: float, quote: Quote
) -> Measure:
    if last := months(case).get(figure):
        low, high = (in_unit_of(each, limit) for each in (figure, replace(figure, value=last)))
        return Measure(low, high, None, confidence, quote)
    value = derived.total(case, meaning, figure, limit)
    if value is None:
        return Measure(in_unit_of(figure, limit), _VAST, None, confidence, quote)
    if others := [in_unit_of(each, limit) for each in alternatives(case, figure)]:
        return Measure(min(value, *others), max(value, *others), value, confidence, quote)
    if not figure.bound or (figure.kind not in ("date", "clock") and _NO_BOUND.match(case, figure.start)):
        return Measure(value, value, value, confidence, quote)
    hair = _HAIR * ("=" not in figure.bound)
    low, high = (-_VAST, value - hair) if figure.bound[0] == "<" else (value + hair, _VAST)
    return Measure(low, high, None, confidence, quote)


def _sum_of(piece: Piece, meaning: str, limit: Figure, tied: dict[Figure, float]) -> Measure | None:
    """The whole that a limit is about, where one sentence gives it in parts."""
    case, best = piece.text, max(tied, key=tied.__getitem__)
    if not (cue("total").search(meaning) or _WHOLE.search(meaning)) or cue("total").search(case):
        return None
    parts = [each for each, chance in tied.items() if chance > _DOUBTED and each.kind and not each.bound]
    if not cue("total").search(meaning):
        parts = [each for each in parts if piece.at(each.start).text == piece.at(best.start).text]
    if not parts or not re.search(r"\b(?:plus|and)\b", case):
        return None
    whole = sum((in_unit_of(each, limit) for each in parts), Fraction(0))
    if _FORGOTTEN.search(" ".join(each.quote.text for each in piece.said)):
        return Measure(whole, _VAST, None, tied[best], piece.at(best.start).quote)
    return Measure(whole, whole, whole, tied[best], piece.at(best.start).quote) if len(parts) > 1 else None


def _corrected(case: str, figure: Figure) -> Figure:
    for later in (each for each in figures(case) if each.start > figure.start):
        between = case[figure.end : later.start][-40:]
        if later.kind not in ("", figure.kind) or not cue("correction").search(between):
            break
        figure = replace(later, unit=later.unit or figure.unit, kind=figure.kind, per=later.per or figure.per)
    return figure


def _stated(piece: Piece, meaning: str, limit: Figure, judge: Judges) -> Measure | None:
    case = piece.text
    found = [each for each in _candidates(case, limit) if not measures_another(case, each, meaning, limit)]
    if not found:
        return None
    in_years = meaning.replace(f"{BLANK} old", f"{BLANK} years old")
    questions = [
        judges.value_question(case, meaning if each.kind else in_years, each, limit, len(found))
        for each in found
    ]
    tied = {
        each: _PLAIN if is_the_age_asked(case, each, meaning) else float(chance)
        for each, chance in zip(found, judge.facts(questions)[:, judges.YES], strict=True)
    }
    best = max(tied, key=tied.__getitem__)
    return _sum_of(piece, meaning, limit, tied) or _measure(
        case, meaning, _corrected(case, best), limit, tied[best], piece.at(best.start).quote
    )


def _implied(piece: Piece, meaning: str, limit: Figure, today: date | None, judge: Judges) -> list[Measure]:
    found = []
    timed = list(derived.from_a_set_time(piece.text, meaning)) if limit.kind == "time" else []
    for aside in timed or derived.asides(piece.text, limit, today):
        if aside.days and cue("age").search(meaning) and not re.search(r"\bborn\b", piece.text):
            continue
        case = f"{piece.text[: aside.place]} ({aside.words}){piece.text[aside.place :]}"
        for figure in _candidates(case, limit):
            within_a_day = figure.unit in ("minute", "hour") and limit.unit in ("month", "year")
            if aside.place < figure.start < aside.place + len(aside.words) + 2 and not within_a_day:
                chance = float(
                    judge.facts([judges.value_question(case, meaning, figure, limit, 1)])[0, judges.YES]
                )
                value = in_unit_of(figure, limit)
                days = [Quantity(each, "day").to(symbol(limit.unit or "day")) for each in aside.days or ()]
                low, high = [each.magnitude for each in days] or (value, value)
                found.append(Measure(low, high, value, chance, piece.at(aside.place - 1).quote))
    return found


def measure(evidence: Evidence, meaning: str, limit: Figure, judge: Judges) -> Measure | None:
    """What the case puts in the blank of `meaning`. `limit` gives the kind and the unit."""
    doubted = None
    for piece in evidence.about(meaning):
        found = [each for each in [_stated(piece, meaning, limit, judge)] if each]
        if not found or found[0].confidence < _PLAIN:
            found += _implied(piece, meaning, limit, evidence.as_of, judge)
        best = max(found, key=lambda each: each.confidence, default=None)
        if best and best.is_sure:
            return best
        doubted = doubted or (best if best and best.confidence > _DOUBTED else None)
    return doubted


def base_sum(evidence: Evidence, meaning: str, unit: Figure, judge: Judges) -> Measure | None:
    """The sum of the case that a share is taken of. Its only one will do, unless that is another's."""
    found = [(piece, each) for piece in evidence.pieces for each in figures(piece.text) if alike(each, unit)]
    if len({each.value for _, each in found}) != 1:
        tied = measure(evidence, meaning, unit, judge) if found else None
        return tied if tied and tied.is_sure and tied.low == tied.high else None
    piece, figure = found[0]
    if figure.bound or _is_of_another(piece.text, figure, meaning, unit, judge):
        return None
    value = in_unit_of(figure, unit)
    return Measure(value, value, value, 1.0, piece.at(figure.start).quote)


def _is_of_another(case: str, figure: Figure, meaning: str, unit: Figure, judge: Judges) -> bool:
    """Whether a case calls a sum a kind of payment that the meaning does not: a deposit, for a price."""
    near = " ".join([*case[: figure.start].split()[-4:], *case[figure.end :].split()[:1]])
    if all(word.lower() in meaning.lower() for word in _PART_PAYMENT.findall(near)):
        return False
    return bool(judge.facts([judges.value_question(case, meaning, figure, unit, 1)])[0, judges.YES] < _PLAIN)
