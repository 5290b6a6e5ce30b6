import shutil
import subprocess

import pytest

from rebut.documents.outline import outline
from rebut.documents.sources import read_document, read_documents
from rebut.errors import InputError
from tests.documents.samples import MARKDOWN, SAVERS


def shape(path):
    return [(each.text, each.kind, each.stem and each.stem.text) for each in outline(read_document(path))]


@pytest.mark.parametrize("suffix", SAVERS)
def test_every_format_gives_the_same_text_and_quotes_know_their_place(tmp_path, suffix):
    path = tmp_path / f"Terms.{suffix.upper()}"
    SAVERS[suffix](path)
    (document,) = read_documents(path)
    assert document.text == MARKDOWN
    quote = document.quote(MARKDOWN.index("£7"), MARKDOWN.index("£7") + 2)
    assert (quote.source, quote.heading, quote.page) == (str(path), "Postage", 2 if suffix == "pdf" else None)


@pytest.mark.parametrize("suffix", ["html", "docx", "pdf"])
def test_a_file_is_known_by_its_content(tmp_path, suffix):
    SAVERS[suffix](tmp_path / "download")
    assert read_document(tmp_path / "download").text == MARKDOWN


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", ["pdf", "docx", "html"])
def test_files_that_libreoffice_saves_read_the_same(tmp_path, suffix):
    SAVERS["docx"](tmp_path / "terms.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", "out", "terms.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    # A header that is a sentence is kept where nothing shows it to be a header, as on a single page.
    saved = [each for each in shape(tmp_path / "out" / f"terms.{suffix}") if "Staff" not in each[0]]
    assert saved == shape(tmp_path / "terms.docx")


def test_a_folder_gives_its_documents_in_order_and_names_what_it_leaves(tmp_path, caplog):
    names = ["b.txt", "a/z.md", "page.html", "page_files/ad.html", ".git/x.txt", "~$b.docx", "logo.png"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("No refunds.")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert [each.name for each in read_documents(tmp_path)] == [
        str(tmp_path / name) for name in ("a/z.md", "b.txt", "page.html")
    ]
    assert "not documents, so not read: logo.png" in caplog.text


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("logo.png", b"\x89PNG", "the folder holds no text, Markdown, HTML, PDF or Word file"),
        ("old.doc", b"\xd0\xcf\x11\xe0", r"old\.doc: \.doc files cannot be read; save it as \.docx"),
        ("locked.docx", b"\xd0\xcf\x11\xe0", "locked with a password"),
        ("cut.docx", b"PK\x03\x04 and no more", "damaged, or not an Office file"),
        ("empty.pdf", b"", r"damaged, or not a \.pdf file"),
        ("app.html", b"<div id=root></div><script>draw()</script>", "holds no text"),
    ],
)
def test_a_folder_with_a_document_that_cannot_be_read_is_an_error(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_documents(tmp_path)
