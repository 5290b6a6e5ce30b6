from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.numbers.quantities import in_unit_of, is_among, one_of, rate_of


@pytest.mark.parametrize(
    ("text", "value", "unit", "bound"),
    [
        ("bags of up to 23 kg", 23, "kilogram", "<="),
        ("no more than £1,250.50", Fraction("1250.5"), "GBP", "<="),
        ("aged 65 or over", 65, "", ">="),
        ("20 or more hours", 20, "hour", ">="),
        ("under eighteen", 18, "", "<"),
        ("two hundred and fifty miles", 250, "mile", ""),
        ("a year and a half", Fraction(3, 2), "year", ""),
        ("$2.5 million", 2_500_000, "USD", ""),
        ("a fine of 25p", Fraction(1, 4), "GBP", ""),
        ("38.5 °C or higher", Fraction("38.5"), "degC", ">="),
        ("before 4.30 pm", Fraction("16.5"), "", "<"),
        ("after 25/12/2026", date(2026, 12, 25), "", ">"),
        ("3 hours 15 minutes", 195, "minute", ""),
        ("on or after 6 April 2016", date(2016, 4, 6), "", ">="),
    ],
)
def test_a_figure_has_its_value_unit_and_bound(text, value, unit, bound):
    [figure] = figures(text)
    assert (figure.value, figure.unit, figure.bound) == (value, unit, bound)


@pytest.mark.parametrize(
    "text", ["see clause 4.2", "COVID-19", "on 03/04/2026", "no one may", "a second chance", "the 3rd floor"]
)
def test_names_and_pronouns_are_no_figures(text):
    assert figures(text) == ()


@pytest.mark.parametrize("text", ["aged 18 to 65", "between 18 and 65", "at least 18 but no more than 65"])
def test_a_range_is_two_limits(text):
    assert [(each.bound, each.value) for each in limits(text)] == [(">=", 18), ("<=", 65)]


def test_units_and_periods_are_converted_exactly():
    assert in_unit_of(figures("23,500 g")[0], one_of("kg")) == Fraction("23.5")
    assert in_unit_of(figures("£100 a month")[0], one_of("GBP/year")) == 1200
    assert is_among(figures("two weeks")[0], "within 14 days")
    assert not is_among(figures("999 million")[0], "67 million people")


def test_a_rate_names_what_it_is_for():
    assert [rate_of(figures(text)[0], text) for text in ("£5 a night", "$6 per visit", "£5 in all")] == [
        "day",
        "visit",
        "",
    ]


WORDS = [
    "up to",
    "over",
    "to",
    "and",
    "a",
    "one",
    "half",
    "£",
    "kg",
    "days",
    "5",
    "1,500",
    "3 May",
    "9 am",
    "-",
    "%",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=12))
def test_any_text_gives_figures_that_lie_inside_it(words):
    text = " ".join(words)
    assert all(0 <= each.start < each.end <= len(text) for each in figures(text))
    assert len(limits(text)) <= 2
