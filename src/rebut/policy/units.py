"""Units of measure: their spellings, and the exact factor between two of them.

Time, money and percentages are tabled here. Pint knows the rest, but is slow to load, so it is asked
only when two units differ. A word that neither knows ("nights", "points") is a dimension of its own.
"""

from __future__ import annotations

import re
from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from rebut.errors import InputError

SYMBOLS = {"$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR"}
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
CURRENCIES = frozenset({*SYMBOLS.values(), *_DOLLARS, "CHF", "CNY", "SEK", "NOK", "DKK", "ZAR", "BRL", "MXN"})
MONTHS = {"month": 1, "year": 12}
_DAY = 86_400
_YEAR = Fraction(1461 * _DAY, 4)
SECONDS: dict[str, Fraction | int] = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": _DAY,
    "week": 7 * _DAY,
    "fortnight": 14 * _DAY,
    "month": _YEAR / 12,
    "year": _YEAR,
}
_TEMPERATURES = ("degC", "degF", "kelvin")
_HUNDREDTH = Fraction(1, 100)
_TABLED: dict[str, tuple[Fraction, dict[str, int]]] = {
    **{name: (Fraction(seconds), {"[time]": 1}) for name, seconds in SECONDS.items()},
    **{code: (Fraction(1), {code: 1}) for code in CURRENCIES},
    "percent": (_HUNDREDTH, {}),
    "pence": (_HUNDREDTH, {"GBP": 1}),
    "cents": (_HUNDREDTH, {"USD": 1}),
}
_SPELLINGS = {
    **SYMBOLS,
    **{code.lower(): code for code in CURRENCIES},
    **{spelling: name for name in SECONDS for spelling in (name, f"{name}s")},
    **dict.fromkeys(("s", "sec", "secs"), "second"),
    **dict.fromkeys(("min", "mins"), "minute"),
    **dict.fromkeys(("h", "hr", "hrs"), "hour"),
    **dict.fromkeys(("d", "calendar_day", "calendar_days"), "day"),
    **dict.fromkeys(("wk", "wks"), "week"),
    **dict.fromkeys(("mo", "mos"), "month"),
    **dict.fromkeys(("y", "yr", "yrs", "annum"), "year"),
    **dict.fromkeys(("%", "percent", "per_cent"), "percent"),
    **dict.fromkeys(("dollar", "dollars"), "USD"),
    **dict.fromkeys(("euro", "euros"), "EUR"),
    **dict.fromkeys(("p", "penny", "pence"), "pence"),
    **dict.fromkeys(("cent", "cents"), "cents"),
    **dict.fromkeys(("kilo", "kilos"), "kg"),
    **dict.fromkeys(("°c", "degc", "celsius", "degrees_celsius", "degrees_c"), "degC"),
    **dict.fromkeys(("°f", "degf", "fahrenheit", "degrees_fahrenheit", "degrees_f"), "degF"),
    **dict.fromkeys(("µg", "μg"), "µg"),  # the micro sign, and the Greek letter
    **dict.fromkeys(("iu", "ius", "international_unit", "international_units"), "IU"),
    **dict.fromkeys(("watt_hour", "watt_hours"), "Wh"),
    **dict.fromkeys(("business_day", "business_days", "working_day", "working_days"), "working_days"),
}
_FACTOR = re.compile(r"([$£€¥₹%]|°?[^\W\d]\w*)(?:\^(-?[1-9]))?")


class UnitError(InputError):
    """Two quantities measure different things, or a unit cannot be read."""


@lru_cache(maxsize=4096)
def powers(unit: str) -> tuple[tuple[str, int], ...]:
    """The simple units that `unit` is made of, with their exponents: "mg/kg" is mg¹ kg⁻¹."""
    text = re.sub(r"(?:^|\s+)per\s+(?!cent\b)", "/", unit.strip()).replace("²", "^2").replace("³", "^3")
    found: Counter[str] = Counter()
    for sign, part in re.findall(r"([*/]?)([^*/]*)", text):
        word = re.sub(r"\s+|(?<!\^)-", "_", part.strip())
        if not sign and word in ("", "1"):
            continue
        if not (match := _FACTOR.fullmatch(word)):
            raise UnitError(f"cannot read the unit {unit!r}; write it like days, kg, USD or mg/kg")
        name = match[1]
        name = _SPELLINGS.get(name if len(name) == 1 else name.lower(), name)
        found[name] += int(match[2] or 1) * (-1 if sign == "/" else 1)
    return tuple((name, power) for name, power in found.items() if power)


def spell(parts: tuple[tuple[str, int], ...]) -> str:
    """The one spelling of a unit, which `powers` reads back."""
    above = [name + (f"^{power}" if power > 1 else "") for name, power in parts if power > 0]
    below = [name + (f"^{-power}" if power < -1 else "") for name, power in parts if power < 0]
    return "/".join(["*".join(above) or "1", *below]) if above or below else ""


@lru_cache(maxsize=4096)
def spelling(unit: str) -> str:
    return spell(powers(unit))


def product(left: str, right: str, power: int = 1) -> str:
    """The unit of `left` times `right`, or of `left` over `right` when `power` is -1."""
    total = Counter(dict(powers(left)))
    total.update({name: exponent * power for name, exponent in powers(right)})
    return spell(tuple(total.items()))


def in_context(unit: str, expected: str) -> str:
    """Settle a word with two senses by the unit that is expected: "pounds" of money, "$" in Canada."""
    wanted = {name for name, _ in powers(expected)}
    senses = dict.fromkeys(("pound", "pounds"), "GBP") if "GBP" in wanted else {}
    senses["USD"] = next((code for code in _DOLLARS if code in wanted), "USD")
    senses |= {name[-1]: name for name in ("degC", "degF") if wanted & {"degC", "degF"}}
    return spell(tuple((senses.get(name, name), power) for name, power in powers(unit)))


def convert(magnitude: Fraction, unit: str, target: str) -> Fraction:
    """`magnitude` of `unit`, exactly, in `target`."""
    if unit == target:
        return magnitude
    if unit in _TEMPERATURES and target in _TEMPERATURES:
        return Fraction(_registry().convert(magnitude, unit, target))
    ratio = powers(product(unit, target, -1))
    spellings: Counter[str] = Counter()
    for name, power in ratio:
        spellings[_singular(name)] += power
    dimensions: Counter[str] = Counter()
    for name, power in ratio:
        if spellings[_singular(name)]:
            factor, base = _in_base_units(name)
            magnitude *= factor**power
            dimensions.update({dimension: exponent * power for dimension, exponent in base.items()})
    if any(dimensions.values()):
        raise UnitError(
            f"{unit or 'a plain number'} and {target or 'a plain number'} measure different things"
        )
    return magnitude


def is_counted(unit: str) -> bool:
    """Whether policies take it in whole numbers (days, years of age, nights), unlike kg, hours or money."""
    if unit in SECONDS:
        return SECONDS[unit] >= _DAY
    if len(powers(unit)) != 1 or unit in _TABLED or unit in _TEMPERATURES:
        return not unit
    return not any(dimension.startswith("[") for dimension in _in_base_units(powers(unit)[0][0])[1])


def _singular(name: str) -> str:
    # Short names are symbols, where a final s matters: ms is not m.
    return re.sub(r"ies$", "y", name.lower()).removesuffix("s") if len(name) > 3 or name == "lbs" else name


@lru_cache(maxsize=1024)
def _in_base_units(name: str) -> tuple[Fraction, dict[str, int]]:
    if name in _TABLED:
        return _TABLED[name]
    import pint

    if name not in _TEMPERATURES:
        for form in (name, name.lower()) if len(name) > 1 else (name,):
            try:
                factor, base = _registry().get_root_units(_registry().get_name(form))
            except pint.PintError:
                continue
            dimensions = {key: int(power) for key, power in base.dimensionality.items()}
            return Fraction(factor), dimensions or {str(base) if str(base) != "dimensionless" else name: 1}
    return Fraction(1), {_singular(name): 1}


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
