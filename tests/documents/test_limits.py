"""Small files that unpack to gigabytes are refused, in a process whose memory is capped."""

import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does"),
]

CHILD = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (1_200_000_000, 1_200_000_000))
from rebut.documents.sources import read_document
from rebut.errors import InputError
try:
    read_document(Path(sys.argv[1]))
except InputError as error:
    print(error)
"""


def refusal(path):
    return subprocess.run(
        [sys.executable, "-c", CHILD, path], capture_output=True, text=True, timeout=60
    ).stdout


def test_a_pdf_that_unpacks_to_two_gigabytes(tmp_path):
    packer = zlib.compressobj()
    first, block = (packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    stream = first + block * 200
    (tmp_path / "terms.pdf").write_bytes(
        b"%%PDF-1.4\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n"
        b"2 0 obj\n<</Type/Pages/Kids[3 0 R]>>\nendobj\n"
        b"3 0 obj\n<</Type/Page/MediaBox[0 0 595 842]/Contents 4 0 R>>\nendobj\n"
        b"4 0 obj\n<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream\nendobj\n"
        b"trailer\n<</Root 1 0 R>>\n" % (len(stream), stream)
    )
    assert "unpacks to more than the limit of 1000 MB" in refusal(tmp_path / "terms.pdf")


@pytest.mark.parametrize(("honest", "message"), [(True, "more than the limit of 50 MB"), (False, "damaged")])
def test_a_word_file_that_unpacks_past_the_limit(tmp_path, honest, message):
    path = tmp_path / "terms.docx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("word/document.xml", b" " * 60_000_000)
    if not honest:
        path.write_bytes(path.read_bytes().replace(struct.pack("<I", 60_000_000), struct.pack("<I", 600)))
    assert message in refusal(path)


def test_a_huge_file(tmp_path):
    with (tmp_path / "terms.txt").open("wb") as file:
        file.truncate(5_000_000_000)
    assert "larger than the limit of 100 MB" in refusal(tmp_path / "terms.txt")
