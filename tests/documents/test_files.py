import pytest

from rebut.documents.files import MAX_FILE_BYTES, read_text
from rebut.errors import InputError

TEXT = "Café cards don’t cost £5.\r\nAsk.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "terms.txt").write_bytes(TEXT.encode(encoding))
    assert read_text(tmp_path / "terms.txt") == TEXT


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.encode() + b"\xa3 and more", "terms.txt, line 3: unreadable characters"),
        ("Ask.\nIt costs 15 zł.".encode("cp1250"), "line 2: unreadable characters; save the file as UTF-8"),
        (TEXT.encode("cp1252"), "line 1: unreadable characters; save the file as UTF-8"),
        (TEXT.encode("utf-16")[:-1], "unreadable characters"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a binary file"),
        (TEXT.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (b"%PDF-1.7", "this is a PDF, not text"),
        (b"{\\rtf1 No refunds.}", "an RTF file"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, data, message):
    (tmp_path / "terms.txt").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "terms.txt")


def test_a_missing_unreadable_or_huge_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"terms\.txt: no such file"):
        read_text(tmp_path / "terms.txt")
    with pytest.raises(InputError, match="cannot be read"):
        read_text(tmp_path)
    (tmp_path / "terms.txt").write_bytes(b"a" * (MAX_FILE_BYTES + 1))
    with pytest.raises(InputError, match="larger than the limit of 20 MB"):
        read_text(tmp_path / "terms.txt")
