"""What must hold of a real report, however well the reader read."""

import pytest

import rebut
from rebut.checking.trees import walk
from rebut.checking.verdicts import replay

SOURCE = (
    "# Loans\n\nMembers may borrow a laptop unless they owe a fine.\r\nRefunds are given only within 30 days."
)


@pytest.mark.parametrize(
    ("case", "answer"),
    [
        ("I am a member. I owe a fine.", "Hello! You may borrow a laptop."),
        ("Customer: I bought it 31 days ago.\nAgent: Is it boxed?\nCustomer: Yes.", "You get a refund."),
        ("I am a member.", "The cafe opens at nine."),
    ],
)
def test_a_report_replays_and_its_quotes_are_exact(case, answer):
    report = rebut.check(SOURCE, case=case, answer=answer)
    assert replay(rebut.Report.from_dict(report.to_dict())) == report
    assert report.reader == "local"
    assert report.claims
    texts = {"source": SOURCE, "case": case}
    for claim in report.claims:
        assert answer[slice(*claim.span)] == claim.text
        for quote in (*claim.quotes, *(each for node in walk(claim.tree) for each in node.quotes)):
            assert texts[quote.source][slice(*quote.span)] == quote.text
