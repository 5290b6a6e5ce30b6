"""Small files with the faults that real ones have, and real policies where they are at hand."""

import json
import re
from pathlib import Path

import pytest

from rebut.documents.blocks import blocks
from rebut.documents.outline import outline
from rebut.documents.sources import read_document
from rebut.errors import InputError

FILES = Path(__file__).parent / "files"
REAL = Path(__file__).parents[3] / "shared" / "data" / "real_policies"
TEXTS = [json.loads(line) for line in (FILES / "texts.jsonl").read_text("utf-8").splitlines()]


def sentences(path):
    return [each.text for each in outline(read_document(path))]


@pytest.mark.parametrize("row", TEXTS, ids=lambda row: row["file"])
def test_a_file_gives_the_text_that_its_reader_sees(row):
    text = " ".join(sentences(FILES / row["file"]))
    assert [each for each in row["has"] if each not in text] == []
    assert [each for each in row["lacks"] if each in text] == []


@pytest.mark.parametrize("path", sorted(FILES.glob("strike_*")), ids=lambda path: path.name)
def test_a_struck_rule_is_not_read(path):
    assert sentences(path) == ["Gym terms", "Members may use the pool."]


@pytest.mark.parametrize("name", ["footnote_html_1.html", "footnote_pdf_1.pdf"])
def test_a_footnote_follows_its_sentence(name):
    assert sentences(FILES / name)[1:4] == [
        "Members may use the sauna.",
        "This does not apply to anyone on the off-peak plan.",
        "Lockers are emptied every night.",
    ]


def test_columns_that_are_drawn_line_by_line_are_read_in_turn():
    assert sentences(FILES / "columns_byrow_1.pdf")[1:4] == [
        "Employees may work from home on Fridays unless they are still in their probation period.",
        "Laptops must be locked when they are left unattended.",
        "Visitors must sign in at the front desk and wear a badge at all times.",
    ]


def test_an_undeclared_code_page_is_not_guessed():
    with pytest.raises(InputError, match="line 1: unreadable characters; save the file as UTF-8"):
        read_document(FILES / "windows_1250.txt")


@pytest.mark.skipif(not REAL.is_dir(), reason="needs the real policies in ../shared")
def test_real_policies_are_read_without_their_markup():
    markup = re.compile(r"\{[{%:]|<!--|</\w+>|&[a-z]+;|\]\(|^(?:layout|title):|:::|!!!")
    for path in sorted(REAL.glob("*labelled/*")):
        texts = [block.passage.text for block in blocks(read_document(path))]
        assert texts, path.name
        assert [text for text in texts if markup.search(text)] == [], path.name
