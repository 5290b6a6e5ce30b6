"""From a figure that the model has picked to the exact value of a number or a date."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from rebut.language.dates import named_days, shifted
from rebut.language.figures import CLOCK, DATE, TIME, Figure
from rebut.language.limits import bound
from rebut.language.quantities import figures
from rebut.language.words import lists, stems
from rebut.policy import units
from rebut.policy.computing import holds
from rebut.policy.formulas import Assignment, Comparison, Value, names, parts
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity, UnitError
from rebut.policy.records import Kind, Predicate

_NAMED_DAY = "named day"
_BOUNDLESS = 10**15


@dataclass(frozen=True)
class Range:
    """What a figure may stand for. The two ends are the same unless it is vague, as "last week" is.

    A report shows `last`, so that is the end nearer to what was said.
    """

    first: Value
    last: Value


def mentions(text: str, today: date | None) -> list[Figure]:
    """The figures of a text, and its days that have only a name. Those count in days from today."""
    named = [
        Figure(*span, Fraction(least), "day", _NAMED_DAY, last=Fraction(most))
        for span, least, most in named_days(text)
    ]
    return sorted([*figures(text, today), *named], key=lambda each: each.start)


def value_of(
    predicate: Predicate, figure: Figure, text: str, earlier: Sequence[Figure], today: date | None
) -> Range | None:
    """None if the figure is not of the predicate's kind. `earlier` are the figures just before it."""
    if predicate.kind is Kind.DATE:
        return _date(figure, text, today)
    if figure.dimension == _NAMED_DAY:
        assert isinstance(figure.value, Fraction) and isinstance(figure.last, Fraction)
        first, last = sorted(abs(int(each)) for each in (figure.value, figure.last))
        # "Yesterday" is one day by the calendar, but anything up to 48 hours by the clock.
        slack = 0 if units.is_counted(Quantity(1, predicate.unit).unit) else 1
        ends = Quantity(max(0, first - slack), "day"), Quantity(last + slack, "day")
        return Range(*ends) if ends[0].fits(predicate.unit) and ends[1].fits(predicate.unit) else None
    if isinstance(figure.value, date):
        return None
    try:
        amount = _quantity(predicate, figure, figure.value, earlier)
    except UnitError:
        return None
    if not (operator := bound(text, figure)):
        return Range(amount, amount)
    step = Quantity(0 if "=" in operator else 1 if units.is_counted(amount.unit) else "0.1", amount.unit)
    if operator[0] == "<":
        return Range(Quantity(min(Fraction(0), amount.magnitude - 1), amount.unit), amount - step)
    return Range(Quantity(_BOUNDLESS, amount.unit), amount + step)


def settled(name: str, found: Range, policy: Policy, today: date | None) -> Value | None:
    """A value in the range, if every value in it would give the same verdict."""
    if found.first == found.last:
        return found.first
    for use in parts(each for rule in policy.rules for each in (rule.head, *rule.body)):
        if isinstance(use, Assignment | Comparison) and name in names([use]):
            if isinstance(use, Assignment) or use.operator in ("=", "!="):
                return None
            known: dict[str, Value] = {"today": today} if today else {}
            first, last = (holds(use, {name: end, **known}) for end in (found.first, found.last))
            if first is None or first != last:
                return None
    return found.last


def _quantity(predicate: Predicate, figure: Figure, amount: Fraction, earlier: Sequence[Figure]) -> Quantity:
    wanted, _, period = predicate.unit.partition("/")
    unit, per = figure.unit, figure.per
    if figure.dimension == CLOCK:
        raise UnitError("a time of day is no quantity")
    if not unit:
        # "It weighs 48 lb. Sorry, 55." But an age needs no unit.
        alike = (each.unit for each in reversed(earlier) if each.unit and Quantity(1, each.unit).fits(wanted))
        return Quantity(amount, predicate.unit if wanted == "year" or period else next(alike, wanted))
    if not wanted and unit in ("year", "percent"):  # "65 or over"
        return Quantity(amount)
    unit = units.in_context("pounds" if unit == "lb" and wanted == "GBP" else unit, predicate.unit)
    if period and not Quantity(1, unit).fits(predicate.unit):
        unit = f"{unit}/{per or period}"
    elif per and not period and _periods(predicate.meaning) - {per}:
        raise UnitError("the figure is for another period")
    Quantity(amount or 1, unit).to(predicate.unit)
    return Quantity(amount, unit)


def _periods(wording: str) -> set[str]:
    """Those that a wording names, as "monthly income" does."""
    return {period for stem, period in lists()["periods"].items() if stem in stems(wording)}


def _date(figure: Figure, text: str, today: date | None) -> Range | None:
    if figure.dimension == DATE:
        assert isinstance(figure.value, date)
        if figure.last == date.max:  # it names no year
            return None
        return Range(figure.value, figure.last if isinstance(figure.last, date) else figure.value)
    if today is None or not isinstance(figure.value, Fraction):
        return None
    if figure.dimension == _NAMED_DAY and isinstance(figure.last, Fraction):
        return Range(shifted(today, int(figure.value)), shifted(today, int(figure.last)))
    ago, ahead = text[figure.end :].startswith(" ago"), text[: figure.start].lower().endswith("in ")
    if figure.dimension != TIME or not (ago or ahead):
        return None
    days = round(Quantity(figure.value, figure.unit).to("day").magnitude) * (-1 if ago else 1)
    slack = 2 * (figure.unit in units.MONTHS)  # months differ in length
    return Range(shifted(today, days - slack), shifted(today, days + slack))
