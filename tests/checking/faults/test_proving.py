"""The six faults, from steps that are written out, with no model."""

from dataclasses import replace

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rebut
from rebut.checking.correction import correction
from rebut.checking.faults.proving import formal_faults
from rebut.checking.verdicts import replay
from rebut.fallacies import Fallacy
from rebut.policy.case import Fact
from rebut.readers.reader import Statement, Step
from rebut.rendering.terminal import as_text
from tests.checking.cases import LAPTOPS, REFUNDS, FormalReader, program
from tests.checking.test_flips import random_program

SHIPPING = """
outcome free: "It ships free."
  @opposite "You pay for shipping."
amount cost: "Shipping costs ___."
  @unit USD
condition member: "You are a member."
  @opposite "You are no member."
number total: "The order comes to ___."
  @unit USD
condition sofa: "It is a sofa."
club: free -< member.
  @quote "Members get free shipping."
large: free -< total > $50.
  @quote "So do orders over $50."
bulky: ~free -< sofa.
  @quote "Sofas never ship free."
  @relation exception
usual: cost = $4 -< .
waived: cost = $0 -< at least 1 of (member, total > $50).
  @relation exception
"""
LABEL = 'outcome red: "It is red."\n{}condition glass: "It is glass."\nonly: red -< glass.'
PAYING = """
outcome card: "You may pay by card."
outcome cash: "You may pay in cash."
outcome cheque: "You may pay by cheque."
condition abroad: "You are abroad."
a: card -< .
  @quote "Pay by card, cash or cheque."
b: cash -< .
  @quote "Pay by card, cash or cheque."
c: cheque -< .
  @quote "Pay by card, cash or cheque."
d: ~cheque -< abroad.
  @relation exception
"""


def step(text):
    """`a, b => c` is an inference and `a | b` an either-or.

    `?a` is only brought up, and "words" match nothing.
    """

    def said(words, asserted=True):
        words = words.strip()
        span = (text.index(words), text.index(words) + len(words))
        literal = None if words.startswith('"') else words.lstrip("?")
        return Statement(words, span, literal, asserted and not words.startswith("?"))

    if "|" in text:
        return Step(text, (0, len(text)), options=tuple(said(each, False) for each in text.split("|")))
    premises, conclusion = text.split("=>")
    return Step(text, (0, len(text)), tuple(map(said, premises.split(","))), said(conclusion))


def faults(policy, steps, *facts, settings=None, **record):
    case = program(policy, [], *facts, settings=settings, **record)
    return formal_faults(case, [step(each) for each in steps.split(";")])


@pytest.mark.parametrize(
    ("policy", "steps", "facts", "form", "rule", "counterexample"),
    [
        (
            SHIPPING,
            "free => member",
            {},
            "affirming_the_consequent",
            "club",
            "Suppose: You are no member. The order comes to more than $50. Result: It ships free.",
        ),
        (SHIPPING, "free => total > $50", {}, "affirming_the_consequent", "large", "You are a member."),
        (LABEL.format(""), "red => glass", {}, "affirming_the_consequent", "only", "Nothing in the source"),
        (
            SHIPPING,
            "~member => ~free",
            {"member": False, "total": 80},
            "denying_the_antecedent",
            "club",
            "This very case: You are no member. The order comes to more than $50. Result: It ships free.",
        ),
        (SHIPPING, "~member => ~free", {"member": False}, "denying_the_antecedent", "club", "Suppose:"),
        (
            SHIPPING,
            "~member => ~free",  # the right conclusion, for a wrong reason
            {"member": False, "total": 80, "sofa": True},
            "denying_the_antecedent",
            "club",
            "Suppose:",
        ),
        (
            SHIPPING,
            "~member => cost = $4",
            {"member": False, "total": 80},
            "denying_the_antecedent",
            "waived",
            "$4",
        ),
        (
            REFUNDS,
            "~sale => refund",
            {"sale": False, "days": 45},
            "denying_the_antecedent",
            "r2",
            "no refund",
        ),
        (SHIPPING, "free => free", {"member": True}, "circular_support", "club", "Result: You pay"),
        (SHIPPING, '"x" => free; free => "x"', {}, "circular_support", "club", "Result: You pay"),
        (
            SHIPPING,
            "member => free",
            {"member": True, "sofa": True},
            "ignored_exception",
            "club",
            "This very case: You are a member. It is a sofa. Result: You pay for shipping.",
        ),
        (
            REFUNDS,
            "sale => ~refund",
            {"sale": True, "faulty": True, "days": 3},
            "ignored_exception",
            "r2",
            "faulty",
        ),
        (SHIPPING, '"usually" => cost = $4', {"member": True}, "ignored_exception", "usual", "a member"),
        (SHIPPING, "member | free", {}, "false_either_or", "club", "more than $50. Result: It ships free."),
        (PAYING, "card | cash", {}, "false_either_or", "a", "A third way: You may pay by cheque."),
        (
            'outcome pay: "You may pay by card, in cash or by cheque."\nways: pay -< .',
            '"by card" | "in cash"',
            {},
            "false_either_or",
            "ways",
            "by cheque",
        ),
        (
            SHIPPING,
            "member => free",
            {"total": 20},
            "unsupported_premise",
            "club",
            "Suppose: You are no member.",
        ),
        (SHIPPING, "total > $50 => free", {"total": 20}, "unsupported_premise", "large", "at most $50"),
        (
            LAPTOPS,
            "member, ~fine => borrow",
            {"member": True, "fine": True},
            "unsupported_premise",
            "r2",
            "a fine",
        ),
    ],
)
def test_a_fault_names_its_rule_and_a_counterexample(policy, steps, facts, form, rule, counterexample):
    [found] = faults(policy, steps, **facts)
    assert (found.form, found.rule) == (form, rule)
    assert counterexample in found.counterexample
    assert found.why and found.premise and found.text in steps


@pytest.mark.parametrize(
    ("policy", "steps", "facts"),
    [
        (SHIPPING, "member => free", {"member": True}),
        (SHIPPING, "?member => free", {"member": True}),
        (SHIPPING, "?member => free", {}),
        (SHIPPING, "sofa => ~free", {"member": True, "sofa": True}),
        (SHIPPING, "~member => ~free", {"member": False, "total": 20}),
        (SHIPPING, "~free => ~member", {}),
        (SHIPPING, "free => ~sofa", {}),
        (SHIPPING, "free => member", {"total": 20}),
        (SHIPPING, "member => free; free => free", {"member": True}),
        (SHIPPING, "member | total", {}),
        (SHIPPING, "member | free", {"total": 20}),
        (SHIPPING, 'member | "spend more" | free', {}),
        (LABEL.format("  @closing complete\n"), "red => glass", {}),
        (LABEL.format(""), "~glass => ~red", {"glass": False}),
        (LAPTOPS, "member, ~fine => borrow", {"member": True}),
        (LAPTOPS, "staff => borrow", {"staff": True, "fine": True}),
        (REFUNDS, "faulty => refund", {"sale": True, "faulty": True, "days": 3}),
        (REFUNDS, "days = 45 days => ~refund", {"days": 45}),
        (PAYING, "card | cash", {"abroad": True}),
        (PAYING, "card | cash | cheque", {}),
    ],
)
def test_sound_reasoning_has_no_finding(policy, steps, facts):
    assert faults(policy, steps, **facts) == ()


def test_an_unsure_reading_of_the_case_is_no_fault_of_the_answer():
    assert faults(SHIPPING, "member => free", Fact("member", None)) == ()


def test_an_exception_that_must_be_asked_about_cannot_be_denied():
    [found] = faults(LAPTOPS, "member, ~fine => borrow", settings={"assume": "none"}, member=True)
    assert (found.form, found.premise) == ("unsupported_premise", "~fine")


@given(st.integers(0, 300), st.data())
def test_any_steps_on_any_program_give_whole_findings(seed, data):
    case = random_program(seed)
    terms = [name for name, each in case.policy.vocabulary.items() if each.kind.is_yes_no]
    said = st.sampled_from([sign + name for name in terms for sign in ("", "~")])
    steps = [step(f"{data.draw(said)} {joint} {data.draw(said)}") for joint in ("=>", "=>", "|")]
    for found in formal_faults(case, steps):
        assert found.form and found.why and found.counterexample


class Reasoner(FormalReader):
    """Reads an answer that is one step."""

    def read(self, policy, case, answer):
        return super().read(policy, case, answer.split("=>")[-1].strip())

    def read_with_steps(self, policy, case, answer):
        return replace(self.read(policy, case, answer), steps=(step(answer),))


def check(case, answer="member => free", **options):
    return rebut.check(SHIPPING, case=case, answer=answer, reader=Reasoner(), **options)


def test_a_finding_changes_nothing_else_in_the_report():
    report = check("total = $80")
    assert (report.verdict, [each.form for each in report.fallacies]) == (
        "confirmed",
        ["unsupported_premise"],
    )
    plain = check("total = $80", fallacies=False)
    assert replace(report, fallacies=(), steps=(), models=plain.models) == plain


def test_a_stored_report_keeps_its_findings_and_proves_them_again():
    report = check("member; sofa")
    jsonschema.validate(report.to_dict(), rebut.Report.schema())
    loaded = rebut.Report.from_dict(report.to_dict())
    assert loaded == report == replay(replace(loaded, fallacies=()))


def test_a_contest_proves_the_faults_anew_and_keeps_informal_ones():
    report = check("member; sofa")
    insult = Fallacy("ad_hominem", (0, 6), 0.9)
    report = replace(report, fallacies=(replace(report.fallacies[0], rewrite="~free"), insult))
    assert rebut.contest(report).fallacies == report.fallacies
    assert rebut.contest(report, facts={"sofa": False}).fallacies == (insult,)
    changed = rebut.contest(report, retract="member").fallacies[0]
    assert (changed.form, changed.rewrite) == ("unsupported_premise", None)


def test_a_contested_fact_outranks_the_second_look_at_the_case():
    report = check("total = $20")
    [said] = report.steps
    report = replace(report, steps=(replace(said, premises=(replace(said.premises[0], given=True),)),))
    assert replay(report).fallacies == ()
    assert rebut.contest(report, facts={"member": False}).fallacies[0].form == "unsupported_premise"


def test_a_damaged_step_is_an_error_that_names_it():
    stored = check("member").to_dict()
    stored["steps"][0]["premises"][0]["literal"] = "member >"
    with pytest.raises(rebut.InputError, match="the step 'member'"):
        rebut.contest(stored)


def test_the_terminal_and_the_correction_explain_a_finding():
    report = check("total = $80")
    for text in (as_text(report, width=200), correction(report)):
        for part in (
            "unsupported premise",
            "member => free",
            "Members get free shipping.",
            "You are no member.",
        ):
            assert part in text
