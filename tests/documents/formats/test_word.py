import zipfile

import docx
import pytest
from docx.shared import Cm
from PIL import Image

from rebut.documents.sources import read_document
from rebut.errors import InputError

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


@pytest.fixture
def read(tmp_path):
    def read(document, **others):
        with zipfile.ZipFile(tmp_path / "terms.docx", "w") as file:
            for name, xml in {"document": document, **others}.items():
                file.writestr(f"word/{name}.xml", f"<w:{name} {SPACES}>{xml}</w:{name}>")
        return [line for line in read_document(tmp_path / "terms.docx").text.split("\n") if line]

    return read


def test_tracked_changes_are_accepted_and_struck_text_is_left_out(read):
    changed = f"<w:del>{run('60')}</w:del><w:ins>{run('30')}</w:ins>{run('90', '<w:strike/>')}"
    linked = f"<w:hyperlink>{run(' days.', '<w:strike w:val={}/>'.format(repr('0')))}</w:hyperlink>"
    controlled = f"<w:sdt><w:sdtContent>{paragraph(run('Within '), changed, linked)}</w:sdtContent></w:sdt>"
    assert read(controlled) == ["Within 30 days."]


def test_footnotes_and_text_boxes_follow_their_paragraph_once(read):
    box = f"<w:txbxContent>{paragraph(run('Boxed.'))}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawn = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"
    raised = run("2", '<w:vertAlign w:val="superscript"/>')
    first = paragraph(run("£5 a m"), raised, '<w:r><w:footnoteReference w:id="2"/></w:r>', drawn)
    notes = f'<w:footnote w:id="2">{paragraph(run("Not on Sundays."))}</w:footnote>'
    assert read(first + paragraph(run("Next.")), footnotes=notes) == [
        "£5 a m² ¹",
        "¹ Not on Sundays.",
        "Boxed.",
        "Next.",
    ]


def test_automatic_numbers_are_the_ones_that_word_shows(read):
    levels = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    scheme = "".join(
        f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (style, text) in enumerate(levels)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{scheme}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{name}"><w:abstractNumId w:val="0"/>{extra}</w:num>'
        for name, extra in ((1, ""), (2, restart))
    )
    body = "".join(
        paragraph(
            run("Text."), properties=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{name}"/></w:numPr>'
        )
        for name, level in [(1, 0), (1, 1), (1, 2), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)]
    )
    markers = [line.removesuffix(" Text.") for line in read(body, numbering=numbering)]
    assert markers == ["1.", "  1.1", "    (a)", "    (b)", "2.", "  2.1", "7.", "8."]


def test_merged_cells_and_nested_list_styles(tmp_path):
    file = docx.Document()
    file.add_paragraph("Excluded:", "List Number")
    file.add_paragraph("software", "List Bullet 2")
    table = file.add_table(3, 3)
    for row, texts in zip(
        table.rows, [("Zone", "Adult", "Child"), ("A", "£3", ""), ("", "£4", "£2")], strict=True
    ):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(1, 1).merge(table.cell(1, 2))
    file.save(tmp_path / "terms.docx")
    text = read_document(tmp_path / "terms.docx").text
    assert text.startswith("1. Excluded:\n\n  - software\n")
    assert text.endswith("| A | £3 | £3 |\n| A | £4 | £2 |\n")


@pytest.mark.parametrize(
    ("xml", "message"),
    [("<w:p>", "a damaged Word file"), ("<w:altChunk/>", "imported content"), ("<w:p/>", "holds no text")],
)
def test_a_file_whose_text_cannot_be_had_says_why(read, xml, message):
    with pytest.raises(InputError, match=message):
        read(xml)


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def plain(text):
    return paragraph(run(text))


def picture(description):
    inline = (
        f'<wp:inline><wp:extent cy="200000"/><wp:docPr name="Graphic 1" descr="{description}"/></wp:inline>'
    )
    return f"<w:r><w:drawing>{inline}</w:drawing></w:r>"


@pytest.mark.parametrize(
    ("drawn", "seen"),
    [
        (run("\uf0b3", '<w:rFonts w:ascii="Symbol"/>'), "≥"),
        (run("üû", '<w:rFonts w:ascii="Wingdings"/>'), "✓✗"),
        (run("PO", '<w:rFonts w:ascii="Wingdings 2"/>'), "✓✗"),
        (run("m", '<w:rFonts w:ascii="Segoe UI Symbol"/>'), "m"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F04F"/></w:r>', "✗"),
        ('<w:r><w:sym w:font="Webdings" w:char="F061"/></w:r>', "✓"),
        (picture("Checkmark with solid fill"), "✓"),
        (picture("Close with solid fill"), "✗"),
        (picture("A close up of a logo") + run("ours"), "ours"),
        ("<w:r><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>", "☑"),
        (
            "<m:oMath><m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
            "(a+b)/2",
        ),
        (run("old", '<w:color w:val="FFFFFF"/>') + run("new"), "new"),
        (run("new", '<w:color w:val="FFFFFF"/><w:shd w:fill="000000"/>'), "new"),
    ],
)
def test_a_run_gives_what_word_draws(read, drawn, seen):
    assert read(paragraph(run("It is "), drawn)) == [f"It is {seen}"]


def test_a_cell_with_an_unknown_picture_is_refused(read):
    with pytest.raises(InputError, match="in the row 'Sale' under 'Refund', is a picture"):
        read(table([plain("Item"), plain("Refund")], [plain("Sale"), paragraph(picture(""))]))


def test_a_run_can_undo_the_strike_of_its_paragraphs_style(read):
    styles = '<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
    styles += '<w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>'
    body = paragraph(
        run("Old."), run("New.", '<w:strike w:val="0"/>'), properties='<w:pStyle w:val="Older"/>'
    )
    assert read(body, styles=styles) == ["New."]


def test_a_table_inside_a_cell_leaves_the_outer_one_whole(read):
    inner = table([plain("Adult"), plain("£5")], [plain("Child"), plain("£2")])
    assert (
        read(table([plain("Zone"), plain("Fare")], [plain("A"), inner]))[-1] == "| A | Adult: £5; Child: £2 |"
    )


def test_a_level_may_name_its_style_and_a_bullet_may_be_a_cross(read):
    levels = '<w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl>'
    levels += '<w:lvl w:ilvl="1"><w:pStyle w:val="Sub"/><w:lvlText w:val="%1.%2"/></w:lvl>'
    levels += '<w:lvl w:ilvl="2"><w:numFmt w:val="bullet"/><w:lvlText w:val="\uf0fb"/>'
    levels += '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    listed = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    body = paragraph(run("One."), properties=listed) + paragraph(
        run("Two."), properties='<w:pStyle w:val="Sub"/>'
    )
    body += paragraph(run("Pets"), properties='<w:numPr><w:ilvl w:val="2"/><w:numId w:val="1"/></w:numPr>')
    styles = f'<w:style w:styleId="Sub"><w:pPr>{listed}</w:pPr></w:style>'
    assert read(body, numbering=numbering, styles=styles) == ["1. One.", "  1.1 Two.", "    - ✗ Pets"]


def test_a_rule_in_the_footer_is_read_once(tmp_path):
    file = docx.Document()
    file.add_paragraph("You get a refund.")
    for text in ("Sale items are not refunded.", "Page 1", "© Shop Ltd. All rights reserved."):
        file.sections[0].footer.add_paragraph(text)
    file.add_section()
    file.save(tmp_path / "terms.docx")
    assert (
        read_document(tmp_path / "terms.docx").text == "You get a refund.\n\nSale items are not refunded.\n"
    )


def pictured(path, *content):
    """Each piece is a paragraph's text, or the width and height of a picture in centimetres."""
    document = docx.Document()
    Image.new("L", (8, 8)).save(png := path.with_suffix(".png"))
    for each in content:
        if isinstance(each, str):
            document.add_paragraph(each)
        else:
            document.add_picture(str(png), *map(Cm, each))
    document.save(path)
    return read_document(path).text


@pytest.mark.parametrize(
    ("content", "place"),
    [(["Returns policy", (15, 9)], "after 'Returns policy'"), (["Rule.", (16, 22), "End."], "after 'Rule.'")],
)
def test_a_picture_in_the_place_of_the_body_or_a_page_is_refused(tmp_path, content, place):
    with pytest.raises(InputError, match=f"{place}: a picture stands in the place of the text"):
        pictured(tmp_path / "terms.docx", *content)


def test_a_cover_a_logo_and_a_screenshot_are_let_pass(tmp_path):
    assert pictured(tmp_path / "terms.docx", (16, 22), (4, 2), "Rule.", (16, 12)) == "Rule.\n"
