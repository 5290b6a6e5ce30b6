from datetime import date

import pytest

from rebut.readers.local.numbers import derived
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.limits import limits


@pytest.mark.parametrize(
    ("case", "today", "words"),
    [
        ("It came on 3 March 2025 and I sent it back on 2 April 2025.", None, "30 days apart"),
        ("It came on 20 December and I sent it back on 4 January.", None, "15 days apart"),
        ("It came on 1 June 2025. Today is 20 June 2025.", None, "19 days ago"),
        ("It came on 1 June and today is 20 June.", None, "19 days ago"),
        ("It came on 20 December. Today is 4 January.", None, "15 days ago"),
        ("It came on 1 June. Today is 20 June 2025.", None, "19 days ago"),
        ("It came on 1 June 2025.", date(2025, 7, 1), "30 days ago"),
        ("I was born on 2 July 1960.", date(2025, 7, 1), "aged 64 years"),
        ("I told you on Monday and we left on Thursday.", None, "3 days apart"),
        ("It came yesterday.", None, "1 day ago"),
    ],
)
def test_a_span_of_time_is_worked_out(case, today, words):
    assert [each.words for each in derived.asides(case, limits("within 9 days")[0], today)] == [words]


def test_one_date_gives_no_span_when_today_is_unknown():
    assert derived.asides("It came on 1 June 2025.", limits("within 9 days")[0], None) == []


@pytest.mark.parametrize(
    ("case", "condition", "whole"),
    [
        ("It costs £200 a month for two years.", "The value is over £900.", 4800),
        ("It costs £200 a month.", "The value is over £900.", None),
        ("They are 3 kg each and I have four.", "They total under 10 kg.", 12),
        ("They are 3 kg each.", "They total under 10 kg.", None),
        ("It weighs 3 kg.", "It is under 10 kg.", 3),
    ],
)
def test_a_total_needs_its_count(case, condition, whole):
    assert derived.total(case, condition, figures(case)[0], limits(condition)[0]) == whole
