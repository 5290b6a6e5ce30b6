"""A number, amount, time or date at its place in a text."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from fractions import Fraction

DATE, CLOCK, MONEY, TIME = "date", "clock", "money", "time"


@dataclass(frozen=True)
class Figure:
    """`unit` is spelt as in a policy file. `dimension` is empty for a bare number or a count of things."""

    start: int
    end: int
    value: Fraction | date
    unit: str = ""
    dimension: str = ""
    per: str = ""  #: the period of a rate, as in "£5 a month"
    last: Fraction | date | None = None  #: for a figure that is a range, such as "in March": its other end
