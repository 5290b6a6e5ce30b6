"""Between the figures of a text and the quantities of a policy."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date
from fractions import Fraction

from rebut.policy.quantity import Quantity
from rebut.policy.units import SECONDS
from rebut.readers.local.lexicon import lexicon
from rebut.readers.local.numbers.figures import Figure, figures

_PER = re.compile(r"(?: (?:per|an?|each|for (?:each|every)) |/)([a-z]+(?:[ -][a-z]+)?)", re.I)
_KNOWN = re.compile(
    r"\b(?:your|his|her|their|(?:on|of|for|from) (?:the|that|an?)|paid|spent|worth|(?:%|cent) of) $", re.I
)
_SPELT_OUT = {
    "m^2": "m2",
    "m^3": "m3",
    "ft^2": "sq ft",
    "degC": "°C",
    "degF": "°F",
    "mile/hour": "mph",
    "kilometer/hour": "kph",
}


def symbol(unit: str) -> str:
    return str(lexicon()["symbols"].get(unit, unit))


def number(figure: Figure) -> Fraction:
    """A figure's place on its scale. That of a date is its day's ordinal."""
    return Fraction(figure.value.toordinal()) if isinstance(figure.value, date) else figure.value


def quantity(figure: Figure) -> Quantity:
    return Quantity(number(figure), symbol(figure.unit))


def one_of(unit: str) -> Figure:
    """One of a policy's units, as a figure. A unit that text does not spell ("points") is a bare number."""
    above, _, below = (_SPELT_OUT.get(unit) or unit).replace("working_", "").partition("/")
    found = figures(f"1 {above}".replace("_", " "))[0]
    return replace(found, value=Fraction(1), per=below if below in SECONDS else "")


def in_unit_of(figure: Figure, other: Figure) -> Fraction:
    """A figure's number in the unit of another of its kind, and over the same period if both are rates."""
    value = number(figure)
    if figure.kind == other.kind and figure.unit != other.unit:
        value = quantity(figure).to(symbol(other.unit)).magnitude
    if figure.per and other.per:
        value *= Fraction(SECONDS[other.per]) / SECONDS[figure.per]
    return value


def alike(figure: Figure, other: Figure) -> bool:
    """Whether two figures can be compared."""
    return figure.kind == other.kind and (figure.kind != "money" or figure.unit == other.unit)


def is_among(figure: Figure, text: str) -> bool:
    """Whether a text has this figure too. Either may leave the unit to be understood.

    A sum is the exception, outside a table: "one book" does not bear out "£1".
    """
    understood = figure.kind != "money" or "|" in text
    return any(
        in_unit_of(figure, other) == number(other)
        for other in figures(text)
        if alike(figure, other) or not figure.kind or (understood and not other.kind)
    )


def rate_of(figure: Figure, text: str) -> str:
    """What a figure is for: "day" in "£5 a night", "clinic visit" in "6 points per clinic visit"."""
    noun = None if figure.kind else re.match(r" [a-z]+s(?= per | for e)", text[figure.end :])
    found = _PER.match(text, figure.end + (noun.end() if noun else 0))
    return figure.per or (found[1].lower() if found else "")


def is_recalled(text: str, figure: Figure) -> bool:
    """Whether a sum is worded as one already known ("on your £80 order"), as against one that is due."""
    return bool(_KNOWN.search(text[: figure.start]))


def claimed_sign(text: str, figure: Figure) -> str:
    """How an amount compares with a figure that is claimed for it. If £40 is enough, it is at most that."""
    enough = re.search(r"\b(?:enough|sufficient|suffice|(?:will|would|should) cover)\b", text[figure.end :])
    return "<=" if enough else figure.bound or "="
