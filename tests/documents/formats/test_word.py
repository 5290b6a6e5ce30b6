import zipfile

import docx
import pytest

from rebut.documents.sources import read_document
from rebut.errors import InputError

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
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
        "£5 a m²",
        "Not on Sundays.",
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
