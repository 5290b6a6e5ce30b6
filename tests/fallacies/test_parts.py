import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.fallacies.parts import parts_of, readings_of

PIECES = [
    "Cats purr",
    "so",
    "café",
    "1.",
    "- ",
    ". ",
    "? ",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "x" * 700,
    "\u200b",
    "“",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_every_letter_is_in_some_part(text):
    parts = parts_of(text)
    held = {place for part in parts for place in part.passage.places}
    assert {at for at, letter in enumerate(text) if letter.isalnum()} <= held
    assert all(start < end <= len(part.text) for part in parts for start, end in part.sentences)


def test_short_turns_stay_together_and_long_paragraphs_apart():
    assert len(parts_of("Ann: We should walk more.\n\nBo: So you want to ban cars?")) == 1
    assert len(parts_of("\n\n".join(["The shop opens at nine. " * 6] * 3))) == 3


def test_neighbouring_parts_of_a_long_paragraph_share_a_sentence():
    first, second, *_ = parts_of(" ".join(f"Room {number} is on the left." for number in range(100)))
    assert first.place(first.sentences[-1]) == second.place(second.sentences[0])


@pytest.mark.parametrize("text", ["word " * 5000, "x" * 20_000])
def test_a_sentence_that_never_ends_is_read_in_pieces(text):
    assert max(len(part.text) for part in parts_of(text)) < 3100


def test_a_span_counts_the_characters_as_they_were_given():
    text = "  Hello.\r\nIt is **very**\r\n  good."
    (part,) = parts_of(text)
    assert part.text == "Hello. It is very good."
    assert text[slice(*part.place(part.sentences[1]))] == "It is **very**\r\n  good."


def test_a_short_ending_is_read_with_the_sentence_before_it_and_without():
    *_, joined, alone = readings_of("The shop opens at nine. " * 6 + "\n\nSo it never shuts.")
    assert (joined.text, alone.text) == ("The shop opens at nine. So it never shuts.", "So it never shuts.")
