from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.policy.computing import compare, compute, holds
from rebut.policy.formula_parser import parse_condition, parse_expression
from rebut.policy.formulas import Arithmetic
from rebut.policy.quantity import Quantity, UnitError

VALUES = {"bags": (Quantity(20, "kg"), Quantity(3500, "g")), "none": (), "price": Quantity(80, "GBP")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2000 GBP/month * 3 years", "72000 GBP"),
        ("max(£5, 10% * price)", "8 GBP"),
        ("sum(bags)", "23.5 kg"),
        ("min(bags, 4 kg)", "3.5 kg"),
        ("count(bags) + count(none) + count(price)", "3"),
        ("sum(none)", "0"),
        ("2026-04-03 - 2026-03-31", "3 days"),
        ("2026-04-03T10:30 - 2026-04-03T09:00", "90 minutes"),
        ("2026-01-31 + 1 month", "2026-02-28"),
        ("2024-02-29 - 1 year", "2023-02-28"),
        ("2026-04-03 + 36 hours", "2026-04-04T12:00"),
        ("2026-04-03 + 1 working_days", "2026-04-06"),
    ],
)
def test_values(text, expected):
    assert compare(compute(parse_expression(text), VALUES), parse_expression(expected)) == 0


@pytest.mark.parametrize("text", ["age > 1", "sum(bags, age) > 1 kg", "max(none) > 1", "bags > 1 kg"])
def test_what_is_not_known_is_neither_true_nor_false(text):
    assert holds(parse_condition(text), VALUES) is None


def test_comparisons():
    signs = ("<", "<=", "=", "!=", ">=", ">")
    assert [holds(parse_condition(f"price {s} £80"), VALUES) for s in signs] == [0, 1, 1, 0, 1, 0]
    assert [holds(parse_condition(f"price {s} £81"), VALUES) for s in signs] == [1, 1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    "text",
    [
        "1 / 0",
        "9999-12-31 + 1 day",
        "2026-01-01 * 2",
        "2026-01-01 + 2 kg",
        "2026-01-01T00:00Z - 2026-01-01T00:00",
    ],
)
def test_what_cannot_be_worked_out_is_an_error(text):
    with pytest.raises(UnitError):
        compute(parse_expression(text))


@given(st.dates(date(2000, 1, 1), date(2050, 1, 1)), st.integers(-40, 40))
def test_working_days_equal_counting_them_one_by_one(start, count):
    day, left = start, abs(count)
    while left:
        day += timedelta(days=1 if count > 0 else -1)
        left -= day.weekday() < 5
    assert compute(Arithmetic(start, "+", Quantity(count, "working days"))) == day
