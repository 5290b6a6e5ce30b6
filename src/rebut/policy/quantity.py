"""A number with its unit. All arithmetic is on fractions, so 23,000 g is exactly 23 kg."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from rebut.policy import units
from rebut.policy.units import UnitError

__all__ = ["Quantity", "UnitError"]

_WRITTEN = re.compile(
    r"(?P<sign>-?)\s*(?P<currency>[$£€¥₹]|[A-Z]{3}(?=\s*\d))?\s*"
    r"(?P<number>(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30})(?![\d,])"
    r"(?:\s*(?P<scale>thousand|million|billion)\b)?[\s-]*(?P<unit>.{0,60})"
)
_SCALES = {None: 1, "thousand": 10**3, "million": 10**6, "billion": 10**9}


@dataclass(frozen=True, init=False)
class Quantity:
    """`Quantity(30, "days")`. `==` compares the spelling; `compare` compares the amount."""

    magnitude: Fraction
    unit: str

    def __init__(self, magnitude: Fraction | Decimal | float | str, unit: str = "") -> None:
        if not isinstance(magnitude, Fraction):
            magnitude = Fraction(repr(magnitude)) if isinstance(magnitude, float) else Fraction(magnitude)
        object.__setattr__(self, "magnitude", magnitude)
        object.__setattr__(self, "unit", units.spelling(unit))

    @classmethod
    def parse(cls, text: str, *, like: str = "") -> Quantity:
        """Read "23.5 kg", "£5,000", "20%" or "$2 million per year". Numbers must be in digits.

        `like` is the unit that is expected. It settles "pounds" and "$", and stands in for a missing unit.
        """
        if not (match := _WRITTEN.fullmatch(text.strip())):
            raise UnitError(f"cannot read {text!r} as a quantity; write it like 30 days, 23.5 kg or $150")
        magnitude = Fraction(match["sign"] + match["number"].replace(",", "")) * _SCALES[match["scale"]]
        unit = match["unit"]
        if currency := match["currency"]:
            rate = re.fullmatch(r"(?:/|(?:per|an?|each)\s)\s*(.+)", unit)
            if unit and not rate and unit not in units.CURRENCIES:
                raise UnitError(f"cannot read {text!r} as a quantity: it has two units")
            unit = f"{currency}/{rate[1]}" if rate else unit or currency
        if unit in units.CURRENCIES:
            return cls(magnitude, unit)
        return cls(magnitude, units.in_context(unit, like) if unit else like)

    def to(self, unit: str) -> Quantity:
        """The same amount in `unit`, or a `UnitError`. A bare zero is zero of anything."""
        target = units.spelling(unit)
        if target == self.unit:
            return self
        if not self.unit and not self.magnitude:
            return Quantity(0, target)
        return Quantity(units.convert(self.magnitude, self.unit, target), target)

    def fits(self, unit: str) -> bool:
        """Whether this can be converted to `unit`."""
        try:
            self.to(unit)
        except UnitError:
            return False
        return True

    def compare(self, other: Quantity) -> int:
        """-1, 0 or 1 as this is less than, equal to or more than `other`."""
        if self.unit == other.unit:
            return (self.magnitude > other.magnitude) - (self.magnitude < other.magnitude)
        difference = (self - other).magnitude
        return (difference > 0) - (difference < 0)

    def __add__(self, other: Quantity) -> Quantity:
        unit = self.unit if self.unit or self.magnitude else other.unit
        return Quantity(self.magnitude + other.to(unit).magnitude, unit)

    def __neg__(self) -> Quantity:
        return Quantity(-self.magnitude, self.unit)

    def __sub__(self, other: Quantity) -> Quantity:
        unit = self.unit if self.unit or self.magnitude else other.unit
        return Quantity(self.magnitude - other.to(unit).magnitude, unit)

    def __mul__(self, other: Quantity) -> Quantity:
        return Quantity(self.magnitude * other.magnitude, units.product(self.unit, other.unit))

    def __truediv__(self, other: Quantity) -> Quantity:
        return Quantity(self.magnitude / other.magnitude, units.product(self.unit, other.unit, -1))

    def __str__(self) -> str:
        """For people: "£5,000", "30 days", "99.9%". Past six decimals it is rounded."""
        sign, size = ("-", -self.magnitude) if self.magnitude.numerator < 0 else ("", self.magnitude)
        large = size.numerator >= 10_000 * size.denominator
        digits = decimal_digits(size, 6, grouped=large or self.unit in units.CURRENCIES)
        first, slash, rest = self.unit.partition("/")
        if symbol := next((mark for mark, code in units.SYMBOLS.items() if code == first), None):
            return f"{sign}{symbol}{digits}{'0' if digits[-2:-1] == '.' else ''}{slash}{rest}"
        if self.unit == "percent":
            return f"{sign}{digits}%"
        return f"{sign}{digits} {self.unit_name.replace('_', ' ')}".rstrip()

    @property
    def unit_name(self) -> str:
        """The unit as it follows this number: "day" after 1, else "days"."""
        return f"{self.unit}s" if self.unit in units.SECONDS and self.magnitude != 1 else self.unit


def decimal_digits(number: Fraction, places: int, *, grouped: bool = False) -> str:
    """`number` to at most `places` decimals, without trailing zeros."""
    if number.denominator == 1:
        return format(number.numerator, "," if grouped else "")
    whole, part = divmod(round(abs(number) * 10**places), 10**places)
    digits = f"{whole:{',' if grouped else ''}}.{part:0{places}}".rstrip("0").rstrip(".")
    return f"-{digits}" if number < 0 else digits
