import re
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut.documents.blocks import Kind
from rebut.documents.document import Document
from rebut.documents.outline import outline
from rebut.errors import InputError

POLICY = """\
# 4. Refunds

You'll get a refund within 30 days of delivery, unless the item is marked non-refundable. Members of the \
"Friends of the Shop" scheme in England have 60 days.

4.1 These are excluded:
(a) gift cards;
(b) software, if it is:
i. opened, or
ii. registered.

Can I exchange instead?

Postage costs:

| Weight | Price |
| --- | --- |
| Up to 2 kg | £3 |
| Heavier | |
"""


def read(text):
    return outline(Document("policy", text))


def shape(text):
    return [(each.text, each.kind, each.clause, each.stem and each.stem.text) for each in read(text)]


def test_a_sentence_knows_its_clause_stem_and_heading():
    by_text = {each.text: each for each in read(POLICY)}
    item = by_text["registered."]
    assert (item.kind, item.clause) == (Kind.ITEM, ("4", "4.1", "b", "ii"))
    assert (item.stem.text, item.stem.stem.text) == ("software, if it is:", "These are excluded:")
    assert item.heading.text == "Refunds"
    assert by_text["Postage costs:"].heading.text == "Can I exchange instead?"


def test_table_rows_keep_their_cells_and_the_line_that_leads_to_them():
    rows = [each for each in read(POLICY) if each.cells]
    assert [row.kind for row in rows] == [Kind.HEADER_ROW, Kind.ROW, Kind.ROW]
    assert [[cell.text for cell in row.cells] for row in rows[1:]] == [["Up to 2 kg", "£3"], ["Heavier", ""]]
    assert rows[1].stem.text == "Postage costs:"


def test_terse_entries_on_lines_of_their_own_stay_apart():
    lines = ["Time in lieu: unavailable to hourly-paid staff, except for exams", "Cut-off: noon on Friday"]
    assert [each.text for each in read("\n".join(lines))] == lines


@pytest.mark.parametrize("text", ["    No refunds.", "<div>\nNo refunds.\n</div>", "```\nNo refunds.\n```"])
def test_markdown_hides_no_rule(text):
    assert any("No refunds." in each.text for each in read(text))


def test_nesting_past_the_limit_is_an_error_and_not_a_cut():
    with pytest.raises(InputError, match="policy, line 1: nested deeper than the limit of 20"):
        read("- " * 30 + "No refunds.")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("'", "’").replace(' "', " “").replace('" ', "” "),
        lambda text: re.sub(r"(?<=\d) (?=[a-z])", "\u00a0", text),
        lambda text: text.replace(". M", ".  M"),
    ],
    ids=["crlf", "cr", "trailing-space", "curly-quotes", "non-breaking-space", "two-spaces"],
)
def test_the_way_a_text_was_saved_does_not_change_its_outline(save):
    assert shape(save(POLICY)) == shape(POLICY)


@pytest.mark.parametrize("width", range(56, 101, 2))
def test_hard_wrapping_does_not_change_the_outline(width):
    assert shape("\n".join(textwrap.fill(line, width) for line in POLICY.split("\n"))) == shape(POLICY)


PIECES = [
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "\t",
    "# ",
    "#",
    "- ",
    "-",
    "1. ",
    "(a) ",
    "> ",
    "|",
    "\\|",
    "|-|-|",
]
PIECES += [
    "---",
    "===",
    "``` a b ",
    "```\n",
    "__",
    "_",
    ". ",
    "? ",
    ":",
    "\u200b",
    "\u2028",
    "\f",
    "\0",
    "é",
    "WORD",
    "WORD",
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_spans_are_ordered_and_exact_and_no_word_is_lost(pieces):
    text = "".join(pieces)
    sentences = read(text)
    spans = [each.passage.span for each in sentences]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    for each in sentences:
        assert text[slice(*each.passage.span)].count("WORD") == each.text.count("WORD")
    assert sum(each.text.count("WORD") for each in sentences) == text.count("WORD")
