from dataclasses import replace

import pytest

from rebut import Policy
from rebut.policy.drafts import is_draft, marked
from rebut.policy.records import Form

RULES = """
outcome refund: "You get a refund"
condition recent: "within 30 days"
number waited: "For “within 30 days”, the case has ___."
  @unit days
condition sale: "Sale items"
route: refund -< recent.
recent -< waited <= 30 days.
"""
QUOTATIONS = """
quotation s1: "Refunds"
  @form heading
quotation s2: "**Sale** items are\\nnot refunded."
  @from "shop.md" at 10..42 under "Refunds"
  @reads "Sale items are not refunded."
  @under "s1"
  @relation exception
  @head "s0"
"""


def drafted(old="", new=""):
    policy = Policy.parse(marked(Policy.parse(RULES)).to_text().replace(old, new))
    return is_draft(policy, policy.predicates[0])


@pytest.mark.parametrize(("old", "new"), [("", ""), ("recent", "in_time"), ("route:", "usual:")])
def test_new_names_leave_a_draft_a_draft(old, new):
    assert drafted(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<= 30 days", "<= 45 days"),
        ("<= 30 days", "< 30 days"),
        ("-< recent.", "-< recent, ~sale."),
        ("-< recent.", "-< recent.\n~refund -< sale."),
        ('"You get a refund"', '"You get a voucher"'),
        ("@draft", "% @draft"),
    ],
)
def test_any_edit_to_what_a_rule_means_ends_its_draft(old, new):
    assert not drafted(old, new)


def test_quotations_are_saved_as_version_2_and_read_back():
    policy = replace(Policy.parse(RULES + QUOTATIONS), layout=())
    assert [(each.form, each.text) for each in policy.quotations] == [
        (Form.HEADING, "Refunds"),
        (Form.SENTENCE, "Sale items are not refunded."),
    ]
    assert policy.to_text().startswith("format rebut-policy 2\n")
    assert Policy.parse(policy.to_text()) == policy
    assert replace(policy, quotations=()).to_text().startswith("format rebut-policy 1\n")
