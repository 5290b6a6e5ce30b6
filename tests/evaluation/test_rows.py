import pytest

from rebut.errors import InputError
from rebut.evaluation.rows import Label, Part, Row, Selection

ROWS = [Row(str(n), f"s{n % 10}", "S", "C", "A", Label.CONFIRMED, (f"t{n % 3}",)) for n in range(100)]


def sources(rows):
    return {row.source_id for row in rows}


def test_the_parts_halve_the_sources_whatever_the_seed():
    tuning, heldout = Selection(Part.TUNING, seed=1).of(ROWS), Selection(Part.HELDOUT, seed=2).of(ROWS)
    assert len(tuning) == len(heldout) == 50
    assert not sources(tuning) & sources(heldout)
    assert sources(Selection(Part.TUNING, only=("t1",), limit=9).of(ROWS)) <= sources(tuning)


def test_a_larger_sample_starts_with_the_smaller_one_in_any_order_of_the_file():
    assert Selection(limit=30).of(ROWS)[:10] == Selection(limit=10).of(ROWS[::-1])
    assert Selection(limit=10, seed=1).of(ROWS) != Selection(limit=10).of(ROWS)


def test_sources_are_taken_whole():
    chosen = Selection(sources=3).of(ROWS)
    assert (len(chosen), len(sources(chosen))) == (30, 3)


def test_an_empty_choice_is_explained():
    with pytest.raises(InputError, match="no row has the tag 't9'; the tags are: t0, t1, t2"):
        Selection(only=("t9",)).of(ROWS)
    with pytest.raises(InputError, match="no row is in the part all and tagged t0 and tagged t1"):
        Selection(only=("t0", "t1")).of(ROWS)
