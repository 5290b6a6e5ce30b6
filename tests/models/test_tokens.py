from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from rebut.models.tokens import parts


@given(length=st.integers(0, 5000), room=st.integers(1, 512), divisor=st.sampled_from([4, 1000]))
def test_parts_fit_overlap_and_leave_nothing_out(length, room, divisor):
    slices = parts(length, room, overlap=room // divisor)
    assert (slices[0].start, slices[-1].stop) == (0, length)
    assert all(part.stop - part.start <= room for part in slices)
    assert all(left.stop - right.start >= room // divisor for left, right in pairwise(slices))
    assert (len(slices) == 1) == (length <= room)
