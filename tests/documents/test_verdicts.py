"""Files whose withdrawn or displaced text would change the verdict, through the real reader."""

from pathlib import Path

import pytest

import rebut

pytestmark = pytest.mark.model
FILES = Path(__file__).parent / "files"
SAUNA = ("I am a member on the off-peak plan.", "You may use the sauna.")
HOME = ("I am an employee, and I am still in my probation period.", "You may work from home on Fridays.")


@pytest.mark.parametrize(
    "name", ["strike_inline_1.html", "strike_class_1.html", "strike_md_1.md", "strike_pdf_1.pdf"]
)
def test_a_struck_rule_confirms_nothing(name):
    report = rebut.check(FILES / name, case="I am a member.", answer="You may bring a guest for free.")
    assert report.verdict in ("defeated", "undecided")


@pytest.mark.parametrize(
    ("name", "said"),
    [("footnote_pdf_1.pdf", SAUNA), ("footnote_html_1.html", SAUNA), ("columns_byrow_1.pdf", HOME)],
)
def test_an_exception_in_a_footnote_or_a_column_defeats(name, said):
    assert rebut.check(FILES / name, case=said[0], answer=said[1]).verdict == "defeated"
