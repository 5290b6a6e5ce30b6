import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.documents.formats.html import read_html
from rebut.documents.outline import outline
from rebut.errors import InputError


def lines(html):
    return [line for line in read_html("page", html).text.split("\n") if line]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<div>Sale!</div><main><p>Rule.</p><aside>Except this.</aside></main>", ["Rule.", "Except this."]),
        (
            "<header><h1>Terms</h1>Log in</header><article>A.<footer>B.</footer></article>",
            ["# Terms", "A.", "B."],
        ),
        ("<body class='sidebar'><div class='has-sidebar'>Rule.</div><div class=sidebar>Ad</div>", ["Rule."]),
        ("<p>Excluded:</p><ul><li><a href=/g>gift cards</a></ul>", ["Excluded:", "- gift cards"]),
        ("<p hidden>Old.</p><p style='display: none'>Old.</p><p>In <del>60</del> 30 days.", ["In 30 days."]),
        (
            "<div class=faq><button>Can I?</button><div hidden>No.</div></div><button>Buy</button>",
            ["Can I?", "No."],
        ),
        ("<details><summary>Can I?</summary>No.</details>", ["Can I?", "No."]),
        ("<p>One.</p></body></html><p>Two.</p>", ["One.", "Two."]),
        ("<p>It costs £50<sup>1</sup> for re<i>fund</i>s.", ["It costs £50¹ for refunds."]),
        (
            "<p>Free for<br>members<br>Guests: £2<br>(a) adults",
            ["Free for members", "Guests: £2", "(a) adults"],
        ),
        ("<meta charset=windows-1252><p>£5 for a café", ["£5 for a café"]),
    ],
)
def test_the_content_is_kept_and_the_site_around_it_is_not(html, expected):
    assert lines(html) == expected


def test_numbered_lists_keep_the_numbers_that_clauses_are_cited_by():
    html = "<ol start=4><li>Free if:<ol type=A><li>small<ol style='list-style:lower-roman'><li>a<li>b"
    assert [each.clause for each in outline(read_html("page", html))][-1] == ("4", "A", "ii")


def test_merged_cells_fill_each_place_that_they_cover():
    html = """<table><caption>Fares</caption><tr><th rowspan=2>Zone<th colspan=2>Price<tr><th>Adult<th>Child
    <tr><td rowspan=2>A|B<td colspan=2>£3<tr><td>£4<td><img alt=Free></table>"""
    assert lines(html) == [
        "Fares",
        "| Zone | Price Adult | Price Child |",
        "| --- | --- | --- |",
        "| A\\|B | £3 | £3 |",
        "| A\\|B | £4 | Free |",
    ]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<table><tr><td>Adult<td>£5<tr><td>Child<td>£2</table>", ["Adult: £5", "Child: £2"]),
        ("<table><tr><td>4.1<td>No refunds.<tr><td>4.2<td>Ask.</table>", ["4.1 No refunds.", "4.2 Ask."]),
        ("<table><tr><td><h2>Terms</h2><p>No refunds.<td>Ask.</table>", ["## Terms", "No refunds.", "Ask."]),
    ],
)
def test_a_table_without_a_header_loses_no_row_to_one(html, expected):
    assert lines(html) == expected


def test_text_that_looks_like_markdown_stays_text():
    assert [each.text for each in outline(read_html("page", "<p>&gt; 30 kg is not carried."))] == [
        "> 30 kg is not carried."
    ]


@pytest.mark.parametrize(
    ("html", "message"),
    [
        ("<div>" * 5000 + "No refunds.", "too deeply nested"),
        ("<table>" + "<tr><td colspan=999999>a<td>b" * 99, "limit of 1,000,000 cells"),
    ],
    ids=["deep", "wide"],
)
def test_a_page_past_a_limit_is_refused(html, message):
    with pytest.raises(InputError, match=message):
        read_html("page", html)


TAGS = ["p", "div", "ul", "ol", "li", "table", "tr", "td", "th", "h2", "b", "br", "sup", "pre", "caption"]


@given(st.lists(st.sampled_from([*(f"<{t}>" for t in TAGS), *(f"</{t}>" for t in TAGS), *[None] * 12])))
def test_no_word_is_lost_however_the_tags_nest(pieces):
    words = [f"word{'x' * at}y" for at in range(len(pieces))]
    html = " ".join(piece or word for piece, word in zip(pieces, words, strict=True))
    read = " ".join(each.text for each in outline(read_html("page", html)))
    assert [word for word in words if word in html and word not in read] == []
