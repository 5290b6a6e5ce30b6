import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.documents.formats.html.reading import read_html
from rebut.documents.outline import outline
from rebut.documents.sources import read_document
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
        (
            "<style>:root{--a:line-through} p{--B:var(--a)} i{text-decoration:var(--B)}"
            "b{display:var(--unset, none)}</style><p>In <i>60</i> <b>45</b> 30 days.",
            ["In 30 days."],
        ),
        (
            "<p style='color:transparent'>Old.<p style='color:transparent;background:url(a.png)'>New.",
            ["New."],
        ),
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


def sentences(html):
    return [each.text for each in outline(read_html("page", html))]


@pytest.mark.parametrize(
    "html",
    [
        "<style>#a > p:first-child { display: none }</style><div id=a><p>Old.</div>",
        "<style>.a { display: none !important } #b { display: block }</style><p class=a id=b>Old.",
        "<style>@media screen and (min-width: 48em) { .a { display: none } }</style><p class=a>Old.",
        "<style>@layer x { .a { & p { display: none } } }</style><div class=a><p>Old.</div>",
        "<div class=table-wrap style='display:none'>Old.</div>",
        "<div class=faq><h3></h3><p></p><p hidden>Old.</p></div>",
        "<p class=d-none>Old.<p class='hidden'>Old.<p class='md:hidden'>Old.<p class=line-through>Old.",
        "<p class=text-decoration-line-through>Old.",
        "<div style='opacity:0'><p>Old.</div><p style='font-size:0'>Old.<p style='color:#fff'>Old.",
        "<div style='height:0;overflow:hidden'><p>Old.</div><p style='position:absolute;left:-9999px'>Old.",
        "<div hidden><main>Old.</main></div><dialog>Old.</dialog><template>Old.</template>",
        "<p>O\u0336l\u0336d\u0336.\u0336",
        "---\ndescription: Old.\n---\n{% comment %}Old.{% endcomment %}",
    ],
)
def test_withdrawn_text_is_not_read(html):
    assert sentences(f"{html}<p>New.") == ["New."]


@pytest.mark.parametrize(
    "html",
    [
        "<style>.a { display: none } p.a { display: block }</style><p class=a>{}",
        "<style>@media print, (max-width: 600px) { p { display: none } }</style><p>{}",
        "<style>.b { display: none } .a.is-open .b { display: block }</style><div class=a><p class=b>{}",
        "<style>.b { display: none } :checked ~ .b { display: block }</style><body><input id=i><p class=b>{}",
        "<style>.collapse:not(.show) { display: none }</style><div class=collapse>{}</div>",
        "<style>del { text-decoration: none }</style><del>{}</del>",
        "<p class='d-none d-md-block'>{}",
        "<p class='hidden md:block'>{}",
        "<div x-show=open style='display:none'>{}</div>",
        "<button aria-expanded=false>Sale</button><div hidden>{}</div>",
        "<a href=#t>Terms</a><div id=t role=dialog hidden>{}</div>",
        "<div style='background:navy'><p style='color:white'>{}</div>",
        "<main><p>Loading</main><div hidden id='S:0'><p>{}</div>",
        "<main><p>Refunds</main><footer><p>{}<p>© Shop Ltd. All rights are ours.</footer>",
        "<head><title>Terms</title><section><p>{}</section>",
        "<div class=plan><footer>{}</footer></div>",
    ],
)
def test_text_that_a_reader_can_see_or_open_is_read(html):
    rule = "Sale items are not refunded."
    assert sentences(html.replace("{}", rule))[-1] == rule


def test_each_tab_heads_its_panel():
    html = """<ul role=tablist><li><button role=tab aria-controls=a>EU</button>
    <li><button role=tab aria-controls=b>US</button></ul>
    <div id=a>14 days.</div><div id=b hidden>30 days.</div>"""
    assert lines(html) == ["#### EU", "14 days.", "#### US", "30 days."]


@pytest.mark.parametrize(
    ("cell", "seen"),
    [
        ("<i class='fa-solid fa-check fa-2x'></i>", "✓"),
        ("<i class='fas fa-times-circle text-success'></i>", "✗"),
        ("<i class='bi bi-x-lg'></i>", "✗"),
        ("<span class=material-icons>close</span>", "✗"),
        ("<svg><use href='sprite.svg#icon-check'/></svg>", "✓"),
        ("<svg class='h-5 text-red-500'><path d=M0/></svg>", "✗"),
        ("<svg aria-hidden=true></svg><span class=sr-only>Not included</span>", "Not included"),
        ("<img src='img/tick.png'>", "✓"),
        ("<img class=emoji alt=❌>", "❌"),
        ("<style>.a::before { content: '\\2718' }</style><span class=a></span>", "✘"),
        ("<input type=checkbox checked disabled>", "☑"),
        ("<font face=Wingdings>ü</font>", "✓"),
    ],
)
def test_an_icon_in_a_cell_is_read(cell, seen):
    assert lines(f"<table><tr><th>Item<th>Refund<tr><td>Sale<td>{cell}</table>")[-1] == f"| Sale | {seen} |"


def test_an_icon_that_cannot_be_read_is_refused():
    with pytest.raises(
        InputError, match="page: a table's cell, in the row 'Sale' under 'Refund', is a picture"
    ):
        lines("<table><tr><th>Item<th>Refund<tr><td>Sale<td><svg><path d=M0/></svg></table>")


def test_a_cross_before_an_item_is_read_and_other_icons_are_not():
    html = (
        "<ul><li><i class='fa fa-times'></i>Pets<li><i class='fa fa-car'></i>Cars<div class=clear></div></ul>"
    )
    assert lines(html) == ["- ✗ Pets", "- Cars"]


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ("<sup id=r><a href=#n>1</a></sup>", "<ol><li id=n><p>{} <a href=#r>↩</a></ol>"),
        ("<sup><a href=#n id=r>[1]</a></sup>", "<div><p><a href=#r id=n>[1]</a><span> {}</span></div>"),
        (
            "<a href=#_ftn1 name=_ftnref1>[1]</a>",
            "<div id=ftn1><p><a href=#_ftnref1 name=_ftn1>[1]</a> {}</div>",
        ),
        ("<a href=#n role=doc-noteref>a</a>", "</main><footer><p id=n hidden>{}</footer>"),
        ("<sup>1</sup>", "<hr><ol><li>{}</ol>"),
        ("<sup>1</sup>", "</main><footer><p><sup>1</sup>{}</footer>"),
        ("<span style='vertical-align:super'>2</span>", "<p>2 {}"),
        ("*", "<p><small>* {}</small>"),
    ],
)
def test_a_footnote_follows_its_sentence(mark, note):
    html = f"<main><p>Use the sauna.{mark} Use the pool.<p>Bring a towel.</p>{note.format('Not off-peak.')}"
    assert sentences(html) == ["Use the sauna.", "Not off-peak.", "Use the pool.", "Bring a towel."]


def test_a_span_of_rows_ends_with_the_tables_head():
    html = "<table><thead><tr><th rowspan=2>Zone<th>Fare</thead><tbody><tr><td>A<td>£3</table>"
    assert lines(html)[-1] == "| A | £3 |"


def test_symbol_fonts_entities_and_typed_markup_are_read_as_shown():
    html = "<p>50 <span style='font-family:Symbol'>m</span>g &leq; ~~a~~ &lt;!-- b --&gt; &amp;amp;"
    assert sentences(html) == ["50 µg ≤ ~~a~~ <!-- b --> &amp;"]


def test_a_saved_pages_stylesheet_counts_but_none_outside_its_folder(tmp_path):
    (tmp_path / "site" / "a b_files").mkdir(parents=True)
    (tmp_path / "site" / "a b_files" / "s.css").write_text(".a { display: none }")
    (tmp_path / "s.css").write_text(".b { display: none }")
    links = "<link rel=stylesheet href='./a%20b_files/s.css?v=2'><link rel=stylesheet href=../s.css>"
    (tmp_path / "site" / "a b.html").write_text(f"{links}<p class=a>Old.<p class=b>New.")
    assert read_document(tmp_path / "site" / "a b.html").text == "New.\n"


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        ("<meta http-equiv=Content-Type content='text/html; charset=windows-1250'>", "cp1250"),
        ("<!-- <meta charset=koi8-r> --><meta charset=utf-16>", "utf-8"),
        ("<meta charset=windows-1252>", "utf-16"),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(tmp_path, declared, encoding):
    (tmp_path / "terms.html").write_bytes(f"{declared}<p>15 zł".encode(encoding))
    assert read_document(tmp_path / "terms.html").text == "15 zł\n"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<div class=h>Old.<p>Older.</p><p class=v>New <b>rule</b>.</p>Oldest.</div>", ["New rule."]),
        ("<div class=h><p>In 60 <i class=v>30 days<b class=h> or 90</b>.</i></div>", ["30 days."]),
        ("<div class=invisible><p>Old.<p class=visible>New.</div>", ["New."]),
        ("<main class=h><h2>Old</h2><h2 class=v>New</h2></main>", ["## New"]),
        ("<table class=h><tr><td>Old<td>£1<tr class=v><td>New<td>£2</table>", ["New: £2"]),
        ("<div class=h hidden><p class=v>Old.</div><s class=h><b class=v>Old.</b></s>New.", ["New."]),
        ("<div class='h accordion'><p>Folded.<p class=v>New.</div>", ["Folded.", "New."]),
        ("<style>b::after{content:'30 days';visibility:visible}</style>In <b class=h>60</b>", ["In 30 days"]),
    ],
)
def test_a_child_can_undo_its_parents_visibility(html, expected):
    assert lines("<style>.h{visibility:hidden} .v{visibility:visible}</style>" + html) == expected


@pytest.mark.parametrize(
    ("html", "message"),
    [
        ("<p>See below.\n<iframe src='/a/returns.html'></iframe>", "line 2: the page embeds '/a/returns"),
        ("<p>See below.<object data='a.pdf#page=2'></object>", "line 1: the page embeds 'a.pdf"),
        ("<p>See below.<iframe srcdoc='<p>Sale items are final.</p>'></iframe>", "embeds another document"),
        ("<h1>Returns</h1>\n<img src=scan.png>", "line 2: a picture stands in the place of the text"),
    ],
)
def test_text_in_a_frame_or_in_place_of_the_body_is_refused(html, message):
    with pytest.raises(InputError, match=message):
        lines(html)


def test_logos_videos_and_hidden_frames_are_no_obstacle():
    frames = "<iframe src='https://video.example/embed/1'></iframe><iframe hidden src=a.pdf></iframe>"
    assert lines(f"<img src=logo.png><p>Rule.</p>{frames}") == ["Rule."]


@pytest.mark.parametrize("style", ["color:white", "color:transparent", "font-size:0"])
def test_emphasis_inherits_what_hides_its_parent(style):
    own = "<b style='color:red;font-size:12px'>New.</b>"
    assert lines(f"<p style='{style}'>In <b>60</b><br>days.<p style='{style}'>{own}") == ["New."]
