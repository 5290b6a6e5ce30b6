from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.policy import units
from rebut.policy.quantity import Quantity, UnitError
from tests.policy import strategies

parse = Quantity.parse


@pytest.mark.parametrize(
    ("text", "like", "magnitude", "unit"),
    [
        ("23.5 kg", "", "23.5", "kg"),
        ("£5,000", "", 5000, "GBP"),
        ("USD 20", "", 20, "USD"),
        ("$2 million per year", "", 2_000_000, "USD/year"),
        ("20%", "", 20, "percent"),
        ("30-day", "", 30, "day"),
        ("-4 °C", "", -4, "degC"),
        ("12", "days", 12, "day"),
        ("50 pounds", "GBP", 50, "GBP"),
        ("50 pounds", "kg", 50, "pounds"),
        ("$5", "CAD", 5, "CAD"),
        ("5 USD", "CAD", 5, "USD"),
    ],
)
def test_reading(text, like, magnitude, unit):
    found = parse(text, like=like)
    assert (found.magnitude, found.unit) == (Fraction(magnitude), unit)


@pytest.mark.parametrize("text", ["", "thirty days", "1,50 kg", "£5 kg", "5 k?g"])
def test_what_cannot_be_read_is_an_error(text):
    with pytest.raises(UnitError, match="cannot read"):
        parse(text)


@pytest.mark.parametrize(
    ("left", "right", "order"),
    [
        ("23,000 g", "23 kg", 0),
        ("23,500 g", "23 kg", 1),
        ("50 lb", "23 kg", -1),
        ("2 weeks", "14 days", 0),
        ("18 months", "1.5 years", 0),
        ("100.4 °F", "38 °C", 0),
        ("150 pence", "£1.50", 0),
        ("1 night", "2 nights", -1),
        ("1 g/day", "7000 mg/week", 0),
        ("0", "3 kg", -1),
    ],
)
def test_comparing_is_exact(left, right, order):
    assert parse(left).compare(parse(right)) == order == -parse(right).compare(parse(left))


@pytest.mark.parametrize(
    ("left", "right"),
    [("£5", "$5"), ("5 kg", "5 m"), ("5 working days", "5 days"), ("5", "5 days"), ("5 ms", "5 m")],
)
def test_different_things_are_never_compared(left, right):
    with pytest.raises(UnitError, match="measure different things"):
        parse(left).compare(parse(right))


def test_arithmetic_carries_units():
    assert (parse("15 mg/kg") * parse("20 kg")) == Quantity(300, "mg")
    assert (parse("20%") * parse("£50")).to("GBP") == Quantity(10, "GBP")
    assert Quantity(0.1) + Quantity(0.2) == Quantity(0.3)


@pytest.mark.parametrize(
    "text", ["£5,000", "$3.50", "1 day", "30 days", "99.9%", "-£2/day", "5 working days"]
)
def test_wording(text):
    assert str(parse(text)) == text


@given(strategies.units)
def test_a_units_spelling_reads_back(unit):
    assert units.powers(units.spell(units.powers(unit))) == units.powers(unit)


@given(st.fractions(), st.sampled_from([("kg", "oz"), ("degC", "degF"), ("year", "hour"), ("mile", "km")]))
def test_converting_there_and_back_loses_nothing(magnitude, pair):
    start = Quantity(magnitude, pair[0])
    assert start.to(pair[1]).to(pair[0]) == start
