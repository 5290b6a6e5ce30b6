from rebut.language.quantities import figures
from rebut.readers.tuned.comparing import beside_case, with_new_figures


def given(case):
    return [(case[each.start : each.end], each) for each in figures(case)]


def test_a_limit_is_set_against_the_cases_figures_of_its_kind():
    case = given("It came five weeks ago, weighs 50 lb and cost £9.")
    assert beside_case("Up to 23 kg, within 30 days.", case) == (
        "Up to 23 kg [> 50 lb], within 30 days [< five weeks]."
    )


def test_rates_are_compared_over_one_period_and_currencies_never():
    assert beside_case("under £25,000 a year", given("£3,000 a month or $5")) == (
        "under £25,000 a year [< £3,000 a month]"
    )


def test_a_figure_that_no_text_gives_is_marked():
    texts = ["It sold for €4.2 million, with two weeks' notice."]
    assert with_new_figures("€4.2M in 14 days", texts) == "€4.2M in 14 days"
    assert with_new_figures("€4.5M in 14 days", texts) == "€4.5M [new] in 14 days"
