import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.documents.passage import Passage


def passage(text):
    return Passage.of(text, [(0, len(text))])


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("  two\u00a0 \twords\r\n", "two words"),
        ("may\u200b not, re\u00adfund", "may not, refund"),
        ("“It’s free”", '"It\'s free"'),
        ("**Never** on _sale_ or `gift` items", "Never on sale or gift items"),
        ("See [the form](https://example.org/a_b_c).", "See the form."),
        ("2 * 3 * 4 and snake_case_name", "2 * 3 * 4 and snake_case_name"),
        ("non-\r\n  refundable", "non-refundable"),
        ("pre-\nand post-sale", "pre- and post-sale"),
        ("free -\nalways", "free - always"),
    ],
)
def test_a_passage_is_the_text_as_a_person_sees_it(written, read):
    assert passage(written).text == read


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is free.", "Is it?", "Yes!"],
        ["Dr. Lee charges £3.50, e.g. for a call.", "Others do not."],
        ["Pay by Jan. 5 at desk No. 4.", "Then leave."],
        ["Pens, paper etc. are free.", 'We say "no."', "Ask."],
        ["Return it in 30 days.¹", "Keep the receipt."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert [each.text for each in passage(" ".join(sentences)).sentences()] == sentences


@given(st.text(st.sampled_from("aB1 .?!-*_`[]()\n\t\u200b’。") | st.characters(), max_size=60))
def test_every_character_knows_its_place_and_sentences_lose_none(text):
    whole = passage(text)
    assert list(whole.places) == sorted(set(whole.places))
    for letter, place in zip(whole.text, whole.places, strict=True):
        assert letter == text[place] or letter in " '\"-"
    parts = list(whole.sentences())
    assert all(part.text and part.text == part.text.strip() for part in parts)
    assert "".join(part.text for part in parts).replace(" ", "") == whole.text.replace(" ", "")
