"""Typed facts that the caller knows, checked against the policy's vocabulary."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

from rebut.checking.report import Disagreement, Written
from rebut.documents.conversation import Conversation
from rebut.errors import InputError
from rebut.logic.scanner import suggestion
from rebut.policy.case import Fact
from rebut.policy.computing import compare
from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import Literal, Value, written
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity, UnitError
from rebut.policy.records import Kind, Predicate

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def known_facts(policy: Policy, record: Mapping[str, object]) -> tuple[Fact, ...]:
    """`{"member": True, "days": "12 days", "bags": ["20 kg", "31 kg"]}` as facts. None is no fact."""
    if not isinstance(record, Mapping):
        raise InputError(f"facts must be a record of names and values, not {type(record).__name__}")
    facts = []
    for name, given in record.items():
        about = subject(policy, name)
        if given is not None:
            try:
                value = _typed(policy.vocabulary[about.predicate], given)
            except InputError as error:
                raise InputError(f"the fact {name!r}: {error}") from None
            facts.append(Fact(about.predicate, value, arguments=about.arguments))
    return tuple(facts)


def beside(known: Sequence[Fact], case: Conversation) -> Conversation:
    """The case as a reader should take it, given these facts. A known `today` dates its "yesterday"."""
    days = (each.value for each in known if each.predicate == "today" and isinstance(each.value, date))
    return replace(
        case, as_of=next(days, case.as_of), known=tuple((each.predicate, each.value) for each in known)
    )


def subject(policy: Policy, name: str) -> Literal:
    """What a fact's name refers to: a predicate, or in a plain DeLP program an atom such as `bird(tina)`."""
    about = Literal(str(name))
    if about.predicate not in policy.vocabulary and about.predicate.endswith(")"):
        parsed = parse_condition(name)
        about = parsed if isinstance(parsed, Literal) and not parsed.negated else about
    usable = [each.name for each in policy.vocabulary.values() if each.kind is not Kind.SWITCH]
    if about.predicate not in usable:
        listed = ", ".join(usable[:12]) + ", …" * (len(usable) > 12)
        advice = suggestion(about.predicate, usable) or f"; it has {listed or 'none'}"
        raise InputError(f"the policy has no fact named {name!r}{advice}")
    return about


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
    raise InputError(f"cannot read {given!r} as a date; write it like 2026-03-04 or 2026-03-04T14:30")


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


def as_written(value: bool | Value | tuple[Value, ...] | None) -> Written:
    """A value in the form that `known_facts` reads."""
    if value is None or isinstance(value, bool):
        return value
    return tuple(map(written, value)) if isinstance(value, tuple) else written(value)


def disagreements(known: Iterable[Fact], stated: Iterable[Fact]) -> Iterator[Disagreement]:
    last = {(each.predicate, each.arguments): each for each in stated}
    for fact in known:
        other = last.get((fact.predicate, fact.arguments))
        if other and other.value is not None and not _same(fact.value, other.value):
            name = str(Literal(fact.predicate, False, fact.arguments))
            yield Disagreement(name, as_written(fact.value), as_written(other.value), other.quote)


def _typed(predicate: Predicate, given: object) -> bool | Value | tuple[Value, ...]:
    if predicate.kind.is_yes_no:
        truth = _TRUTHS.get(given.strip().lower()) if isinstance(given, str) else given
        if not isinstance(truth, bool):
            raise InputError(f"it is a yes or no, so give true or false, not {given!r}")
        return truth
    if isinstance(given, list | tuple):
        return tuple(_value(predicate, each) for each in given)
    return _value(predicate, given)


def _value(predicate: Predicate, given: object) -> Value:
    if predicate.kind is Kind.DATE:
        return read_date(given)
    if isinstance(given, str):
        given = Quantity.parse(given, like=predicate.unit)
    elif isinstance(given, int | float | Decimal | Fraction) and not isinstance(given, bool):
        try:
            given = Quantity(given, predicate.unit)
        except (ValueError, OverflowError):
            raise InputError(f"{given!r} is not a finite number") from None
    if not isinstance(given, Quantity):
        raise InputError(f"it is a number, so give one like {Quantity(2, predicate.unit)}, not {given!r}")
    if predicate.unit and not given.fits(predicate.unit):
        raise InputError(f"it is measured in {predicate.unit}, which {given} is not")
    return given


def _same(one: object, other: object) -> bool:
    if isinstance(one, bool) or isinstance(other, bool):
        return one is other
    first, second = (each if isinstance(each, tuple) else (each,) for each in (one, other))
    try:
        return len(first) == len(second) and not any(map(compare, first, second))
    except UnitError:
        return False
