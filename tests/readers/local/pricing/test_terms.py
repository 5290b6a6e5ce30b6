import pytest

from rebut.readers.local.pricing.terms import stretches, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is £3 plus £1.50 per mile.", [("price", "£3", []), ("extra", "£1.50", ["mile"])]),
        ("It is $9 per user per month.", [("price", "$9", ["user", "month"])]),
        ("We pay 80% of the bill, less £50.", [("price", "80%", []), ("deduction", "£50", [])]),
        ("It is £2 an hour, capped at £12.", [("price", "£2", ["hour"]), ("cap", "£12", [])]),
        ("The minimum charge is £6.", [("floor", "£6", [])]),
        ("Children pay half price.", [("discount", "50%", [])]),
        ("Orders over £40 get 10% off.", [("discount", "10%", [])]),
        ("Returns take 30 days.", []),
    ],
)
def test_each_figure_has_its_part_and_its_rates(text, expected):
    found = [(each.part, str(each.value), [rate.noun for rate in each.rates]) for each in terms(text)]
    assert found == expected


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("The first 2 days are free.", (2, "day", True, False)),
        ("$10 for the first hour", (1, "hour", False, True)),
        ("The price includes 100 miles.", (100, "mile", False, True)),
        ("You are charged for a maximum of 5 nights.", (5, "night", False, False)),
    ],
)
def test_the_first_units_are_free_or_covered_or_all_that_is_charged(clause, expected):
    [found] = stretches(clause)
    assert (found.count, found.rate.noun, found.free, found.covered) == expected
