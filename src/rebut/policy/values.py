"""A value from JSON or from Python, as the type that its predicate has."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

from rebut.errors import InputError
from rebut.policy.choices import chosen
from rebut.policy.formulas import Symbol, Value
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Predicate

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def typed_value(predicate: Predicate, given: object) -> bool | Value | tuple[Value, ...]:
    if predicate.kind.is_yes_no:
        truth = _TRUTHS.get(given.strip().lower()) if isinstance(given, str) else given
        if not isinstance(truth, bool):
            raise InputError(f"it is a yes or no, so give true or false, not {given!r:.80}")
        return truth
    if isinstance(given, list | tuple):
        if predicate.kind.is_symbolic and predicate.kind is not Kind.ENTITY and not predicate.of:
            raise InputError("it has one value, not a list; for several, declare it `@of` an entity")
        return tuple(_value(predicate, each) for each in given)
    return _value(predicate, given)


def _value(predicate: Predicate, given: object) -> Value:
    if predicate.kind.is_symbolic:
        if isinstance(given, bool) or not isinstance(given, str | int | Symbol):
            raise InputError(f"it is a {predicate.kind}, so give a string, not {given!r:.80}")
        return chosen(predicate, str(given)) if predicate.options else Symbol(str(given))
    if predicate.kind is Kind.DATE:
        return read_date(given)
    if isinstance(given, str):
        given = Quantity.parse(given, like=predicate.unit)
    elif isinstance(given, int | float | Decimal | Fraction) and not isinstance(given, bool):
        try:
            given = Quantity(given, predicate.unit)
        except (ValueError, OverflowError):
            raise InputError(f"{given!r:.80} is not a finite number") from None
    if not isinstance(given, Quantity):
        raise InputError(f"it is a number, so give one like {Quantity(2, predicate.unit)}, not {given!r:.80}")
    if predicate.unit and not given.fits(predicate.unit):
        raise InputError(f"it is measured in {predicate.unit}, which {given} is not")
    return given


def read_date(given: object) -> date:
    """A date, with its time if it has one, in any spelling that can mean only one day."""
    if isinstance(given, date):
        return given
    text = str(given).strip()
    with suppress(ValueError, OverflowError):
        if _ISO_DAY.match(text):
            return date.fromisoformat(text) if _ISO_DAY.fullmatch(text) else datetime.fromisoformat(text)
    with suppress(ValueError, OverflowError):
        if len(text) < 100 and (day := _only_reading(text)):
            return day
    raise InputError(f"cannot read {given!r:.80} as a date; write it like 2026-03-04 or 2026-03-04T14:30")


def _only_reading(text: str) -> date | None:
    """None if a part is missing or the order is open: 03/04/2026 is two different days."""
    from dateutil.parser import parse

    # Whatever the text leaves out comes from these defaults, and so differs between the two readings.
    year_first = bool(re.match(r"\d{4}", text))
    first, second = (
        parse(text, default=default, dayfirst=day_first and not year_first, tzinfos=_zone)
        for default, day_first in ((datetime(2000, 1, 1, 0), False), (datetime(2004, 3, 3, 1), True))
    )
    if first.date() != second.date() or f"{first.year:04}" not in text:
        return None
    return first if first.hour == second.hour else first.date()


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError(f"{name} may name several time zones")
    return offset
