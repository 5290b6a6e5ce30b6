import pytest
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfgen.canvas import Canvas

from rebut.documents.outline import outline
from rebut.documents.sources import read_document
from rebut.errors import InputError
from tests.documents.samples import MARKDOWN, REFUNDS, save_pdf

BODY = ParagraphStyle("body", spaceAfter=6, alignment=4)  # justified


@pytest.fixture
def path(tmp_path):
    return tmp_path / "terms.pdf"


def typed(path, *pages):
    """Each page is lines of text, or a function that draws on it."""
    canvas = Canvas(str(path))
    for page in pages:
        for at, line in enumerate(page):
            line(canvas) if callable(line) else canvas.drawString(72, 720 - 14 * at, line)
        canvas.showPage()
    canvas.save()
    return read_document(path)


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)


def test_a_table_needs_no_rules(path):
    save_pdf(path, ruled=False)
    assert read_document(path).text == MARKDOWN


def test_line_end_hyphens_go_and_real_ones_stay(path):
    lines = [
        "Members may claim reim-",
        "bursement of any non-",
        "refundable fee at the check-",
        "in desk. Check-in is free.",
    ]
    assert typed(path, lines).text == (
        "Members may claim reimbursement of any non-refundable fee at the check-in desk. Check-in is free.\n"
    )


def test_a_sentence_runs_over_a_page_break_and_its_footer(path):
    def footer(number):
        return lambda canvas: canvas.drawString(280, 40, f"Page {number} of 2")

    document = typed(path, ["Refunds are given unless the item", footer(1)], ["was used. Ask us.", footer(2)])
    quotes = [document.quote(*each.passage.span) for each in outline(document)]
    assert [(each.text, each.page) for each in quotes] == [
        ("Refunds are given unless the item was used.", 1),
        ("Ask us.", 2),
    ]


def test_small_print_stays_while_a_watermark_and_a_lone_header_go(path):
    def marks(canvas):
        canvas.setFontSize(8)
        canvas.drawString(72, 810, "Shop Ltd | Internal")
        canvas.drawString(72, 30, "Not for sale items.")
        canvas.rotate(45)
        canvas.drawString(400, 100, "DRAFT")

    assert typed(path, [REFUNDS[:90], marks]).text.split("\n\n") == [REFUNDS[:90], "Not for sale items.\n"]


def test_markers_that_line_up_on_their_right_are_one_list(path):
    def items(canvas):
        for at, marker in enumerate(["vii.", "viii.", "ix."]):
            canvas.drawRightString(100, 700 - 14 * at, marker)
            canvas.drawString(110, 700 - 14 * at, "A rule.")

    assert [each.clause for each in outline(typed(path, [items]))] == [("vii",), ("viii",), ("ix",)]


def test_a_footnote_mark_does_not_change_an_amount(path):
    text = platypus.Paragraph("The fee is £50<super size=6>1</super> a <b>year</b>.", BODY)
    platypus.SimpleDocTemplate(str(path)).build([text])
    assert read_document(path).text == "The fee is £50¹ a year.\n"


def test_justified_columns_are_read_one_after_the_other(path):
    paragraphs = [f"{REFUNDS} This is rule {number}." for number in range(40)]
    columns = platypus.PageTemplate(frames=[platypus.Frame(left, 60, 230, 730) for left in (50, 300)])
    platypus.BaseDocTemplate(str(path), pageTemplates=columns).build(
        [platypus.Paragraph(p, BODY) for p in paragraphs]
    )
    assert [each.text for each in outline(read_document(path))] == [
        sentence.strip() + "." for text in paragraphs for sentence in text.split(".")[:-1]
    ]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_with_wrapped_cells_runs_over_pages_as_one(path, ruled):
    rows = [
        ["Item", "Fee"],
        *([f"A parcel of class {n} that is sent abroad by air", f"£{n}"] for n in range(30)),
    ]
    style = [("VALIGN", (0, 0), (-1, -1), "TOP"), *[("GRID", (0, 0), (-1, -1), 0.5, "black")] * ruled]
    cells = [[platypus.Paragraph(text) for text in row] for row in rows]
    platypus.SimpleDocTemplate(str(path)).build([platypus.Table(cells, [150, 60], style=style, repeatRows=1)])
    document = read_document(path)
    read = outline(document)
    assert [[cell.text for cell in row.cells] for row in read] == rows
    assert document.quote(*read[-1].cells[1].span).page == 2


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ([[scan]], "has no text, as when it is scanned; run OCR"),
        ([["Refunds are given."], [scan]], "page 2: a scanned page"),
        ([[]] * 2001, "has 2001 pages, more than the limit of 2000"),
    ],
)
def test_pages_that_cannot_be_read_are_an_error(path, pages, message):
    with pytest.raises(InputError, match=message):
        typed(path, *pages)


def test_a_locked_or_damaged_file_says_so(path):
    save_pdf(path, encrypt="secret")
    with pytest.raises(InputError, match=r"terms\.pdf: this PDF is locked with a password"):
        read_document(path)
    path.write_bytes(path.read_bytes()[:400])
    with pytest.raises(InputError, match="a damaged PDF"):
        read_document(path)


def sentences(document):
    return [each.text for each in outline(document)]


def set_in(path, *story):
    platypus.SimpleDocTemplate(str(path)).build(list(story))
    return read_document(path)


@pytest.mark.parametrize(
    ("marked", "seen"),
    [
        ("Give 50 µg, or ≤ 23 kg.", "Give 50 µg, or ≤ 23 kg."),
        ('Give 50 <font face="Symbol">µ</font>g.', "Give 50 µg."),
        ("Within <strike>60</strike> <u>30</u> days for <strike>£6</strike>£4.", "Within 30 days for £4."),
        (f"Guests come <strike>{REFUNDS * 2}</strike> on Sundays.", "Guests come on Sundays."),
        ('It is <font color="white">never</font> free.', "It is free."),
        ('It is <font color="white" backColor="black">never</font> free.', "It is never free."),
    ],
)
def test_a_paragraph_gives_what_it_shows(path, marked, seen):
    assert set_in(path, platypus.Paragraph(marked)).text == f"{seen}\n"


def test_text_that_is_struck_by_a_bar_or_a_reviewer_is_left_out(path):
    def marks(canvas):
        canvas.rect(72, 723, 50, 0.6, stroke=0, fill=1)
        box = PDFArray([72, 703, 140, 717])
        canvas._addAnnotation(PDFDictionary({"Subtype": PDFName("StrikeOut"), "Rect": box}))

    assert sentences(typed(path, ["Old rule.", "Older rule.", "New rule.", marks])) == ["New rule."]


def test_text_that_is_painted_over_is_left_out(path):
    def corrected(canvas):
        canvas.setFillGray(1)
        canvas.rect(106, 702, 19, 28, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.drawString(110, 720, "30")

    assert (
        typed(path, ["Within 60 days, or", "within 90  weeks.", corrected]).text
        == "Within 30 days, or within weeks.\n"
    )


def test_invisible_text_counts_only_over_a_scan_of_it(path):
    def layers(canvas):
        stripes = Image.frombytes("L", (60, 1), b"\0\xff" * 30)
        canvas.drawImage(ImageReader(stripes), 72, 715, 120, 16)
        canvas.drawString(72, 720, "Scanned rule.", mode=3)
        canvas.drawString(72, 600, "Hidden rule.", mode=3)

    assert typed(path, [layers]).text == "Scanned rule.\n"


def test_what_was_typed_into_a_form_or_onto_the_page_is_read_in_place(path):
    def form(canvas):
        canvas.drawString(72, 720, "Return it within")
        canvas.drawString(190, 720, "days.")
        canvas.acroForm.textfield(name="days", value="30", x=158, y=716, width=28, height=16)
        canvas.freeTextAnnotation("Not sale items.", "/Helv 10 Tf", Rect=(72, 660, 300, 675))

    assert sentences(typed(path, [form])) == ["Return it within 30 days.", "Not sale items."]


def test_the_order_of_drawing_does_not_change_the_order_of_reading(path):
    def scattered(canvas):
        canvas.drawString(72, 706, "unless it was used.")
        canvas.drawString(72, 720, "The fee of £50")
        canvas.drawString(162, 720, "is refunded")
        canvas.drawString(72, 670, "Ask us.")
        canvas.setFontSize(7)
        canvas.drawString(149.5, 725, "1")

    assert sentences(typed(path, [scattered])) == [
        "The fee of £50¹ is refunded unless it was used.",
        "Ask us.",
    ]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_table_is_read_beside_upright_text(path, angle):
    def turned(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        table = platypus.Table(
            [["Item", "Fee"], ["Sale", "£4"]], style=[("GRID", (0, 0), (-1, -1), 1, "black")]
        )
        table.wrapOn(canvas, 200, 200)
        table.drawOn(canvas, 0, 0)

    read = sentences(typed(path, ["The fees are as the table says.", turned]))
    assert read == ["The fees are as the table says.", "| Item | Fee |", "| Sale | £4 |"]


def test_three_columns_drawn_line_by_line_are_read_in_turn(path):
    def columns(canvas):
        for row, text in enumerate(
            ["Members of club {} may", "use the pool unless they", "are under age {}."]
        ):
            for column in range(3):
                canvas.drawString(50 + 170 * column, 720 - 14 * row, text.format(column))

    assert sentences(typed(path, [columns])) == [
        f"Members of club {n} may use the pool unless they are under age {n}." for n in range(3)
    ]


def test_wrapped_cells_drawn_line_by_line_stay_a_table(path):
    rows = [
        ("Case", "Rule"),
        ("The item was sold in", "You get no refund but"),
        ("the sale.", "may swap it."),
    ]
    rows += [("The item was broken", "You get a refund if"), ("on arrival.", "you ask at once.")]

    def table(canvas):
        for top, (left, right) in zip((720, 695, 681, 656, 642), rows, strict=True):
            canvas.drawString(72, top, left)
            canvas.drawString(250, top, right)

    assert (
        sentences(typed(path, [table]))[1]
        == "| The item was sold in the sale. | You get no refund but may swap it. |"
    )


def icons(*strokes):
    def table(canvas):
        canvas.drawString(72, 720, "Item")
        canvas.drawString(200, 720, "Refund")
        for at, lines in enumerate(strokes):
            top = 695 - 25 * at
            canvas.drawString(72, top, f"Class {at}")
            canvas.lines([(200 + a, top + b, 200 + c, top + d) for a, b, c, d in lines])

    return table


def test_drawn_ticks_and_crosses_are_read_and_other_drawings_in_a_cell_are_refused(path):
    tick, cross = [(0, 4, 3, 0), (3, 0, 10, 9)], [(0, 0, 9, 9), (0, 9, 9, 0)]
    assert sentences(typed(path, [icons(tick, cross)]))[1:] == ["| Class 0 | ✓ |", "| Class 1 | ✗ |"]
    with pytest.raises(InputError, match="in the row 'Class 1' under 'Refund', is a picture"):
        typed(path, [icons(tick, [(0, 0, 5, 9), (5, 9, 10, 0), (0, 0, 10, 0)])])


def test_a_footnote_does_not_cut_a_sentence_that_runs_to_the_next_page(path):
    def small(canvas):
        canvas.setFontSize(8)
        canvas.drawString(72 + canvas.stringWidth("Use the sauna.", "Helvetica", 12), 725, "1")
        canvas.drawString(72, 50, "1 Not for anyone who is on")
        canvas.drawString(72, 40, "the off-peak plan.")

    document = typed(path, ["Use the sauna.", "", "Use the pool unless it", small], ["is closed."])
    quotes = [document.quote(*each.passage.span) for each in outline(document)]
    assert [(each.text, each.page) for each in quotes[1:]] == [
        ("Not for anyone who is on the off-peak plan.", 1),
        ("Use the pool unless it is closed.", 1),
    ]


def test_a_rule_in_the_running_footer_is_read_once(path):
    def footer(canvas):
        canvas.drawString(72, 40, "Sale items are not refunded.")

    read = sentences(typed(path, ["One rule.", footer], ["Another rule.", footer]))
    assert read == ["One rule.", "Another rule.", "Sale items are not refunded."]


def test_a_table_of_sentences_without_rules_is_not_taken_for_columns(path):
    rows = [["Case", "Rule"]]
    rows += [
        [f"Item {n} was bought from us in the winter sale.", f"You may swap item {n} but you get no refund."]
        for n in range(3)
    ]
    cells = [[platypus.Paragraph(text) for text in row] for row in rows]
    table = platypus.Table(cells, [150, 150], style=[("VALIGN", (0, 0), (-1, -1), "TOP")])
    assert [[cell.text for cell in row.cells] for row in outline(set_in(path, table))] == rows


def test_a_row_that_a_pages_end_cuts_through_is_one_row(path):
    ruled = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
    first = platypus.Table([["Item", "Rule"], ["Boots", "Refunded"]], style=ruled)
    rest = platypus.Table([["", "unless worn"], ["Hats", "Refunded"]], style=ruled)
    read = sentences(set_in(path, first, platypus.PageBreak(), rest))
    assert read[1:] == ["| Boots | Refunded unless worn |", "| Hats | Refunded |"]


def half_page(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 72, 300, 450, 250)


def stamp(canvas):
    canvas.drawString(72, 20, "Envelope 0123456789ABCDEF0123456789ABCDEF, signed and sealed on 4 March 2026")


@pytest.mark.parametrize("page", [[half_page], [scan, stamp]])
def test_a_page_that_is_only_a_picture_is_refused_whatever_its_margins_say(path, page):
    with pytest.raises(InputError, match="page 2: a scanned page or a picture"):
        typed(path, ["Refunds are given."], page)


def test_a_screenshot_among_words_is_let_pass(path):
    assert typed(path, ["Press Refund.", half_page]).text == "Press Refund.\n"
