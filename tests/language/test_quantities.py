from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.language.limits import limits
from rebut.language.quantities import figures
from rebut.language.words import stems

TODAY = date(2026, 1, 5)


@pytest.mark.parametrize(
    ("text", "value", "unit", "per"),
    [
        ("The cap is £2m.", 2_000_000, "GBP", ""),
        ("Take 1/2 tablet.", Fraction(1, 2), "", ""),
        ("1½ days", Fraction(3, 2), "day", ""),
        ("CHF 40", 40, "CHF", ""),
        ("C$50", 50, "CAD", ""),
        ("sold for €4.2M", 4_200_000, "EUR", ""),
        ("$2.5 million", 2_500_000, "USD", ""),
        ("£1,250.50", Fraction("1250.5"), "GBP", ""),
        ("a fine of 25p", Fraction(1, 4), "GBP", ""),
        ("£100 a month", 100, "GBP", "month"),
        ("two hundred and fifty miles", 250, "mile", ""),
        ("a year and a half", Fraction(3, 2), "year", ""),
        ("3 hours 15 minutes", 195, "minute", ""),
        ("a 30-day trial", 30, "day", ""),
        ("five business days", 5, "working_days", ""),
        ("50 μg", 50, "microgram", ""),
        ("at -5 °C", -5, "degC", ""),
        ("by 4.30 pm", Fraction(33, 2), "", ""),
        ("Please TRY all 3", 3, "", ""),
        ("on 31 Jan", date(2026, 1, 31), "", ""),
        ("on 28 December", date(2025, 12, 28), "", ""),
        ("on 13/04/2026", date(2026, 4, 13), "", ""),
        ("2024-05-12T09:36:29", date(2024, 5, 12), "", ""),
    ],
)
def test_a_figure_has_its_exact_value_and_unit(text, value, unit, per):
    [figure] = figures(text, TODAY)
    assert (figure.value, figure.unit, figure.per, figure.last) == (value, unit, per, None)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [("03/04/2026", date(2026, 3, 4), date(2026, 4, 3)), ("March 2019", date(2019, 3, 1), date(2019, 3, 31))],
)
def test_an_uncertain_date_is_the_range_that_it_lies_in(text, first, last):
    [figure] = figures(text)
    assert (figure.value, figure.last) == (first, last)


@pytest.mark.parametrize("text", ["COVID-19", "vitamin B12", "a second chance", "the 3rd floor"])
def test_names_and_ordinals_are_no_figures(text):
    assert figures(text) == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bags of up to 23 kg", [("<=", 23)]),
        ("no more than £5", [("<=", 5)]),
        ("aged 65 or over", [(">=", 65)]),
        ("20 or more hours", [(">=", 20)]),
        ("under eighteen", [("<", 18)]),
        ("aged 18 to 65", [(">=", 18), ("<=", 65)]),
        ("at least 18 but under 65", [(">=", 18), ("<", 65)]),
        ("on or after 6 April 2016", [(">=", date(2016, 4, 6))]),
        ("for 12 months after delivery", []),
        ("you have not been away for over 3 weeks", []),
        ("over 5 kg or over 2 m", []),
    ],
)
def test_only_a_plain_limit_is_left_to_code(text, expected):
    assert [(each.operator, each.figure.value) for each in limits(text)] == expected


def test_stems_tell_an_employee_from_an_employer():
    assert stems("the refunded items") == stems("Refunds an item")
    assert stems("employee") != stems("employer")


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
    "½",
    "K",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=12), st.sampled_from([" ", ""]))
def test_any_text_gives_figures_in_order_and_inside_it(words, joint):
    text = joint.join(words)
    edges = [edge for each in figures(text, TODAY) for edge in (each.start, each.end)]
    assert edges == sorted(edges)
    assert all(0 <= each <= len(text) for each in edges)
    assert len(limits(text)) <= 2
