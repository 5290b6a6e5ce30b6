import pytest

from rebut.readers.local.numbers.counts import counts, is_doubtful
from rebut.readers.local.numbers.rates import Rate, rates


def rate(words):
    [found] = rates("", f" {words}")
    return found


@pytest.mark.parametrize(
    ("case", "words", "expected"),
    [
        ("We stay for two weeks.", "per night", [14]),
        ("I parked from 9 am to 1 pm.", "an hour", [4]),
        ("It took 61 minutes.", "per hour or part of an hour", [2]),
        ("It is 20 days late.", "for each complete week", [2]),
        ("It weighs 250 g.", "per 100 g", [2.5]),
        ("I drove 30 miles and then 12 miles.", "a mile", [42]),
        ("My wife and I are coming.", "a head", [2]),
        ("Two adults and three children.", "per child", [3]),
        ("I booked 5 days in advance, for 2 nights.", "per night", [2]),
        ("The loan was for 21 days, and it is 4 days overdue.", "for each day overdue", [4]),
        ("My dog is 3 years old.", "per day", []),
        ("I stayed over 3 nights.", "per night", []),
    ],
)
def test_a_case_says_how_often_a_rate_is_due(case, words, expected):
    assert [each.value for each in counts(case, rate(words))] == expected


@pytest.mark.parametrize(
    ("case", "doubtful"),
    [
        ("It is 30 miles.", False),
        ("It is 20 or 30 miles.", True),
        ("It is 30 miles, maybe 40.", True),
        ("It isn't 30 miles.", True),
        ("It is 30 miles each way.", True),
    ],
)
def test_a_count_may_be_in_doubt(case, doubtful):
    [count] = counts(case, Rate("mile"))
    assert is_doubtful(case, count) is doubtful


@pytest.mark.parametrize("words", ["per night", "per 100 g", "for each full week of delay", "per day late"])
def test_a_rate_is_read_back_from_the_question_that_asks_for_it(words):
    assert Rate.asked_by(rate(words).meaning) == rate(words)
