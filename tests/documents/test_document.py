import pytest

from rebut.documents.document import Document, Quote


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_quote_names_the_heading_above_it(end):
    text = "Hello.\n\n## Refunds ##\nNone.\n\nDelivery\n--------\nFree.\n".replace("\n", end)
    document = Document("terms.md", text)
    headings = [document.quote(text.index(word), len(text)).heading for word in ("Hello", "None", "Free")]
    assert headings == [None, "Refunds", "Delivery"]


def test_a_quote_names_the_page_it_starts_on_past_any_empty_one():
    document = Document("terms.pdf", "One. Three.", pages=(0, 5, 5))
    assert document.quote(0, 11).page == 1
    assert document.quote(5, 11) == Quote("terms.pdf", (5, 11), "Three.", page=3)
    assert Document("terms.txt", "One.").quote(0, 4).page is None
