"""A few rows through the real local reader."""

import textwrap

import pytest

import rebut
from tests.documents.samples import SAVERS

pytestmark = pytest.mark.full

ROWS = [
    {"case": "I'm returning a lamp. It was delivered 12 days ago.", "answer": "You can have a refund."},
    {"case": "My parcel weighs 5 kg.", "answer": "The price is £3."},
]


def outcomes(rows, source):
    return [
        (each.report.verdict, each.report.reason) for each in rebut.check_many(rows, source=source).results
    ]


def test_the_same_policy_in_each_format_gives_the_same_verdicts(tmp_path):
    found = []
    for suffix, save in SAVERS.items():
        save(tmp_path / f"terms.{suffix}")
        found.append(outcomes(ROWS, tmp_path / f"terms.{suffix}"))
    assert found == [[("confirmed", None), ("defeated", None)]] * len(SAVERS)


def test_the_way_a_row_was_typed_does_not_change_its_verdict(tmp_path):
    SAVERS["md"](tmp_path / "terms.md")
    typings = [
        lambda text: text.replace(" ", "\u00a0").replace("'", "’"),
        lambda text: textwrap.fill(text, 16).replace("\n", "\r\n"),
    ]
    rows = [{name: typed(text) for name, text in row.items()} for typed in typings for row in ROWS]
    assert outcomes(rows, tmp_path / "terms.md") == outcomes(ROWS, tmp_path / "terms.md") * len(typings)
