import pytest
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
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
