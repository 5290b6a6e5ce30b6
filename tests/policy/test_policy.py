from rebut.policy.policy import Policy
from rebut.policy.records import Closing, Kind


def test_the_inputs_of_an_outcome_reach_through_switches(sample):
    assert [each.name for each in sample.inputs_for("refund")] == [
        "returned",
        "delivered",
        "sale_item",
        "faulty",
    ]
    assert [rule.label for rule in sample.rules_for("fee")] == ["r4", "r5"]


def test_a_plain_program_is_worded_after_its_names_and_left_open():
    vocabulary = Policy.parse("can_fly -< is_bird.").vocabulary
    assert [(each.meaning, each.kind, each.closing) for each in vocabulary.values()] == [
        ("Can fly.", Kind.OUTCOME, Closing.OPEN),
        ("Is bird.", Kind.CONDITION, Closing.OPEN),
    ]


def test_a_priority_between_predicates_ties_them_and_its_condition_together():
    policy = Policy.parse(
        "gout -< acid. arthritis -< swelling. prefer arthritis over gout if fever. other -< x."
    )
    assert set(policy.reach("gout")) == {"gout", "acid", "arthritis", "swelling", "fever"}


def test_an_attack_on_a_strict_conclusion_reaches_its_premises():
    policy = Policy.parse("wet -< rain. slippery <- wet. ~slippery -< gritted.")
    assert "gritted" in policy.reach("wet")
