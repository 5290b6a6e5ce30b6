"""Strength of advice, and the duties that an answer leaves out."""

import pytest

from rebut.checking.verdicts import decide
from rebut.policy.records import Modality
from tests.checking.cases import claim, outcome, program

MAY, SHOULD, MUST, MUST_NOT = Modality.PERMITTED, Modality.RECOMMENDED, Modality.REQUIRED, Modality.FORBIDDEN
YES, NO, OPEN = "confirmed", "defeated", "not_covered"
ANSWERS = [("p", MAY), ("p", SHOULD), ("p", MUST), ("~p", MUST), ("~p", MUST_NOT)]
GUIDELINE = """
outcome antibiotics: "Offer antibiotics."
  @modality recommended
outcome penicillin: "Give penicillin."
  @modality permitted
outcome hospital: "Send the patient to hospital the same day."
  @modality required
condition strep: "The strep test is positive."
condition drooling: "The patient cannot swallow."
antibiotics -< strep.
penicillin -< antibiotics.
hospital -< drooling.
  @quote "A patient who cannot swallow must be sent to hospital the same day."
"""


def verdicts(modality, rule, fact, closing="closed"):
    policy = f'outcome p: "P."\n  @modality {modality}\n  @closing {closing}\ncondition a: "A."\n{rule}'
    return [outcome(policy, claim(text, modality=force), a=fact) for text, force in ANSWERS]


@pytest.mark.parametrize(
    ("modality", "rule", "fact", "closing", "expected"),
    [
        # The answers are: may, should, must, need not, must not.
        (MAY, "p -< a.", True, "closed", [YES, OPEN, OPEN, OPEN, NO]),
        (SHOULD, "p -< a.", True, "closed", [YES, YES, OPEN, OPEN, NO]),
        (MUST, "p -< a.", True, "closed", [YES, YES, YES, NO, NO]),
        (MAY, "p -< a.", False, "closed", [NO, NO, NO, YES, YES]),
        (SHOULD, "p -< a.", False, "closed", [OPEN, NO, NO, YES, OPEN]),
        (SHOULD, "p -< a.", False, "complete", [NO, NO, NO, YES, YES]),
        (SHOULD, "p -< a.", False, "open", [OPEN] * 5),
        (MUST, "p -< a.", False, "closed", [OPEN, OPEN, NO, YES, OPEN]),
        (MUST, "~p -< a.", True, "closed", [OPEN, OPEN, NO, YES, OPEN]),
        (MUST, "~p -< a.\n  @modality forbidden", True, "closed", [NO, NO, NO, YES, YES]),
    ],
)
def test_modalities_stay_apart(modality, rule, fact, closing, expected):
    assert verdicts(modality, rule, fact, closing) == expected


def test_a_stronger_rule_that_waits_on_a_fact_is_asked_about():
    rule = 'condition b: "B."\np -< a.\np -< b.\n  @modality required'
    assert verdicts(MAY, rule, True)[:3] == [YES, "missing_fact", "missing_fact"]


def test_a_warranted_duty_that_the_answer_leaves_out_is_listed_with_its_quote():
    decision = decide(program(GUIDELINE, "antibiotics", strep=True, drooling=True))
    (omitted,) = decision.omitted
    assert (decision.verdict, omitted.text) == ("confirmed", "Send the patient to hospital the same day.")
    assert omitted.quotes[0].text.startswith("A patient who cannot swallow")


@pytest.mark.parametrize(
    ("claims", "drooling", "expected"),
    [
        (["antibiotics"], True, ("undecided", "incomplete")),
        ([], True, ("undecided", "incomplete")),
        (["antibiotics", "hospital"], True, ("confirmed", None)),
        (["antibiotics"], None, ("confirmed", None)),
        (["penicillin"], False, ("confirmed", None)),
        (["~antibiotics"], True, ("defeated", None)),
    ],
)
def test_requiring_a_complete_answer(claims, drooling, expected):
    case = program(GUIDELINE, claims, settings={"require_complete": True}, strep=True, drooling=drooling)
    decision = decide(case)
    assert (decision.verdict, decision.reason) == expected
