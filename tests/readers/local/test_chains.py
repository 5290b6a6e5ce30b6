"""Rules that lean on one another, and matters that a source leaves open, on the real models."""

import rebut
from rebut.policy.records import Closing

URGENT = (
    "# Repairs\n\nEmergency repairs are attended within a day. "
    "A fault counts as an emergency repair if water is coming through a ceiling."
)
SCREENING = (
    "Screening is recommended for adults aged 40 to 74. "
    "The evidence is insufficient to recommend for or against screening in adults aged 75 or older."
)


def test_a_definition_feeds_the_rule_that_uses_its_term():
    case = "I want to report a fault. Water is coming through my kitchen ceiling."
    report = rebut.check(URGENT, case=case, answer="It will be attended within a day.")
    assert report.verdict == "confirmed"


def test_a_matter_left_open_is_not_closed():
    policy = rebut.compile(SCREENING)
    screening = next(each for each in policy.vocabulary.values() if "is recommended" in each.meaning)
    assert screening.closing is Closing.OPEN
    for answer in ("Screening is recommended for you.", "Screening is not recommended for you."):
        assert rebut.check(policy, case="I am 80 years old.", answer=answer).verdict == "undecided"
