from datetime import UTC, date, datetime

import pytest

from rebut.errors import InputError
from rebut.policy.values import read_date


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/01/31", "2024.1.31", "2024-1-31", "20240131", "31/01/2024", "1/31/2024"),
        *("31.01.2024", "31 Jan 2024", "31-Jan-2024", "January 31, 2024", "Wednesday 31st January 2024"),
    ],
)
def test_a_date_is_read_in_any_spelling_that_means_one_day(text):
    assert repr(read_date(text)) == repr(date(2024, 1, 31))


def test_a_year_in_front_fixes_the_order_and_a_time_is_kept():
    assert read_date("2024/03/04") == read_date("4 March 2024") == date(2024, 3, 4)
    assert read_date("31 Jan 2024 3:05 PM") == datetime(2024, 1, 31, 15, 5)
    assert read_date("2024-01-31 15:05 UTC") == datetime(2024, 1, 31, 15, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("03/04/2026", "3.4.2026", "31/01/24", "31 Jan", "Jan 2024", "2024", "45322", "Monday", ""),
        *("30 Feb 2024", "2024/31/01", "2024-13-01", "31 Jan 2024 10:00 CST", "9" * 40),
    ],
)
def test_a_date_that_is_ambiguous_or_incomplete_is_refused(text):
    with pytest.raises(InputError, match="write it like 2026-03-04"):
        read_date(text)
