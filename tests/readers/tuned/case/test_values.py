from datetime import date

import pytest

from rebut import Policy
from rebut.policy.quantity import Quantity
from rebut.readers.tuned.case.records import fields
from rebut.readers.tuned.case.values import mentions, settled, value_of

TODAY = date(2026, 4, 20)
POLICY = Policy.parse("""
outcome ok: "It is allowed."
number waited: "It came ___ ago."
  @unit days
number weight: "It weighs ___."
  @unit kg
number income: "You earn ___."
  @unit GBP/year
number rent: "Your monthly rent is ___."
  @unit GBP
date bought: "You bought it on ___."
ok -< waited <= 30 days, weight < 23 kg, income < 25000 GBP/year, rent < 900 GBP, bought > 2026-03-15.
""")


def read(name, text):
    *earlier, figure = mentions(text, TODAY)
    found = value_of(POLICY.vocabulary[name], figure, text, earlier, TODAY)
    return found and settled(name, found, POLICY, TODAY)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("waited", "five months ago", Quantity(5, "month")),
        ("waited", "yesterday", Quantity(1, "day")),
        ("waited", "last week", Quantity(13, "day")),
        ("waited", "over 30 days ago", Quantity(31, "day")),
        ("weight", "48 lb. Sorry, 55", Quantity(55, "lb")),
        ("income", "£3,000 a month", Quantity(3000, "GBP/month")),
        ("rent", "800 pounds a month", Quantity(800, "GBP")),
        ("bought", "on 31 Jan", date(2026, 1, 31)),
        ("bought", "two weeks ago", date(2026, 4, 6)),
    ],
)
def test_code_reads_the_figure_that_was_picked(name, text, value):
    assert read(name, text) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("waited", "last month"),
        ("waited", "over a week ago"),
        ("waited", "12 business days"),
        ("weight", "£20"),
        ("rent", "£9,000 a year"),
        ("bought", "03/04/2026"),
        ("bought", "in March 2026"),
    ],
)
def test_a_figure_that_could_lie_on_either_side_of_the_limit_gives_no_value(name, text):
    assert read(name, text) is None


def test_the_items_of_a_record_stay_apart():
    record = '{"tier": "gold", "orders": [{"sale_item": true}, {"saleItem": false, "note": null}]}'
    found = list(fields(record))
    assert [each.words for each in found] == [
        "tier: gold;",
        "orders: sale item: yes;",
        "orders: sale item: no;",
    ]
    assert len({each.item for each in found}) == 3
    assert record[slice(*found[1].span)] == '"sale_item": true'
