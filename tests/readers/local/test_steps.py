"""Formal faults from plain text, with the real models."""

from dataclasses import replace

import pytest

import rebut
from rebut.checking.correction import correction
from rebut.checking.verdicts import replay
from rebut.rendering.terminal import as_text

SOURCE = (
    "You may borrow a laptop if you are a student. "
    "You may also borrow a laptop if you are a member of staff. "
    "You may not borrow a laptop if you owe a fine."
)
STAFF = "I am a member of staff, not a student."


@pytest.fixture(scope="module")
def checker():
    return rebut.Checker(SOURCE)


@pytest.mark.parametrize(
    ("case", "answer", "forms"),
    [
        (
            "I was lent a laptop.",
            "You may borrow a laptop, so you are a student.",
            ["affirming_the_consequent"],
        ),
        (STAFF, "You are not a student, so you may not borrow a laptop.", ["denying_the_antecedent"]),
        (STAFF, "You may borrow a laptop because you are allowed to borrow one.", ["circular_support"]),
        (
            "I am a student and I owe a fine.",
            "As you are a student, you may borrow a laptop.",
            ["ignored_exception"],
        ),
        (STAFF, "Either you become a student or you cannot borrow a laptop.", ["false_either_or"]),
        (STAFF, "You may borrow a laptop because you are a student.", ["unsupported_premise"]),
        (STAFF, "You may borrow a laptop because you are a member of staff.", []),
        (STAFF, "Staff may borrow laptops, so you may borrow one.", []),
    ],
)
def test_a_fault_is_named_and_leaves_the_verdict_alone(checker, case, answer, forms):
    report = checker.check(case=case, answer=answer)
    formal = [each for each in report.fallacies if each.form]
    assert [each.form for each in formal] == forms
    assert all(answer[slice(*each.span)] == each.text and each.quotes for each in formal)
    assert replay(rebut.Report.from_dict(report.to_dict())) == report
    plain = rebut.Checker(checker.policy, fallacies=False).check(case=case, answer=answer)
    assert replace(report, fallacies=(), steps=(), step_facts=None, models=plain.models) == plain


def test_both_sorts_of_finding_reach_every_view_and_the_correction(checker):
    answer = "As you are a student, you may borrow a laptop. Everybody else accepts this, so it must be fair."
    asked = {"case": "I am a student and I owe a fine.", "answer": answer}
    report = checker.check(**asked)
    assert [each["form"] or each["kind"] for each in report.to_dict()["fallacies"]] == [
        "ignored_exception",
        "ad_populum",
    ]
    for view in (as_text(report, width=200), report._repr_html_(), correction(report)):
        assert "ignored exception" in view
        assert "ad populum" in view
    assert report.claims == rebut.Checker(checker.policy, fallacies=False).check(**asked).claims
