"""From what passages do to a claim to a verdict, with the model's findings and the case's facts given."""

from types import SimpleNamespace

import numpy as np
import pytest

from rebut import Policy
from rebut.checking.sources import extended
from rebut.checking.verdicts import decide
from rebut.discourse.tree import Act
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.drafts import marked
from rebut.policy.quantity import Quantity
from rebut.readers.tuned.answer.arguments import Arguments
from rebut.readers.tuned.answer.findings import Findings
from rebut.readers.tuned.answer.parts import Part
from rebut.readers.tuned.case.facts import Facts
from rebut.readers.tuned.questions import Effect, Outlook, Wording
from rebut.readers.tuned.source.catalogue import Catalogue

BESIDE, SUPPORTS, REFUTES, WAITS, IDLE = Effect
POLICY = marked(
    Policy.parse("""
outcome refunded: "Items are refunded"
outcome excluded: "are excluded"
condition recent: "within 30 days"
number waited: "For “within 30 days”, the case has ___."
  @unit days
condition sale: "Sale items"
refunded -< recent.
  @quote "Items are refunded within 30 days."
recent -< waited <= 30 days.
excluded -< sale.
  @quote "Sale items are excluded."
quotation s1: "Items are refunded within 30 days."
quotation s2: "Sale items are excluded."
""")
)
MODELS = SimpleNamespace(
    tokenizer=SimpleNamespace(head=lambda text, _: text, count=lambda text: len(text.split())),
    embed=lambda texts: np.zeros((len(texts), 4), np.float32),
    read=lambda questions: [],
)


def checked(effects, *, days=None, sale=None, denial=False, sure=True, outlook=Outlook.CONFIRMED):
    catalogue = Catalogue(POLICY, MODELS)
    facts = Facts(catalogue, SimpleNamespace(known={}), MODELS)
    values = {"waited": days and Quantity(days, "days"), "sale": sale, "recent": None}
    facts.found = {name: None if value is None else Fact(name, value) for name, value in values.items()}
    text = "You get no refund." if denial else "You get a refund."
    part = Part((0, len(text)), Wording(text), tuple(float(act is Act.DECISION) for act in Act))
    against = np.array([denial, not denial], np.float32)
    found = Findings(part, [0, 1], np.eye(len(Effect))[effects], against, np.eye(len(Outlook))[outlook])
    arguments = Arguments(catalogue, facts)
    claim = arguments.argue(Claim(text, part.span), found, sure=sure)
    policy = extended(POLICY, arguments.extra) if arguments.extra else POLICY
    return decide(
        CaseProgram(policy, tuple(filter(None, facts.found.values())), (claim,)), flips=True
    ).claims[0]


def test_a_passage_that_applies_confirms_and_an_unmentioned_exception_is_assumed_away():
    claim = checked([SUPPORTS, IDLE], days=10)
    assert (claim.verdict, claim.assumed) == ("confirmed", ("It is not true that sale items",))
    assert {"sale": True} in [each.facts for each in claim.flips]


def test_an_exception_outranks_the_rule_that_it_overrides():
    claim = checked([IDLE, REFUTES], days=10, sale=True)
    assert (claim.verdict, claim.instead) == ("defeated", "Sale items are excluded.")
    assert {"sale": False} in [each.facts for each in claim.flips]


@pytest.mark.parametrize(
    ("denial", "effect", "verdict"), [(False, REFUTES, "defeated"), (True, SUPPORTS, "confirmed")]
)
def test_a_condition_that_fails_decides_by_a_closing_rule(denial, effect, verdict):
    claim = checked([effect, BESIDE], days=45, denial=denial)
    assert claim.verdict == verdict
    assert "closing" in {each.kind for each in claim.tree.children}


@pytest.mark.parametrize(("effect", "days"), [(SUPPORTS, 45), (REFUTES, 10)])
def test_a_figure_that_contradicts_the_model_leaves_the_claim_unclear(effect, days):
    assert checked([effect, BESIDE], days=days).reason == "unclear"


def test_a_reading_that_the_gate_doubts_shows_the_passages_and_no_verdict():
    claim = checked([SUPPORTS, BESIDE], days=10, sure=False)
    assert claim.reason == "unclear"
    assert [each.text for each in claim.quotes] == ["Items are refunded within 30 days."]


def test_a_passage_that_waits_on_a_fact_asks_for_it():
    claim = checked([WAITS, BESIDE], sure=False, outlook=Outlook.MISSING_FACT)
    assert claim.reason == "missing_fact"
    assert "within 30 days" in claim.questions[0]
