import pytest

from rebut.policy.records import Modality
from rebut.readers.local import wording
from rebut.readers.local.modality import modality


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ("Can I bring my dog?", "I can bring my dog.", "I cannot bring my dog."),
        ("It broke. Is the repair free?", "The repair is free.", "The repair is not free."),
        ("Do I need a visa?", "I need a visa.", "I do not need a visa."),
    ],
)
def test_yes_and_no_become_statements(question, yes, no):
    assert (wording.statement(question), wording.statement(question, affirmed=False)) == (yes, no)


def test_the_policys_you_is_whoever_the_case_is_about():
    condition = "You have your receipt."
    assert wording.in_voice_of("I lost it.", condition) == "I have my receipt."
    assert wording.in_voice_of("A customer lost it.", condition) == "They have their receipt."


@pytest.mark.parametrize(
    ("text", "force"),
    [
        ("You must sign.", Modality.REQUIRED),
        ("Screening is recommended.", Modality.RECOMMENDED),
        ("You may sign.", Modality.PERMITTED),
        ("You must not sign.", Modality.FORBIDDEN),
        ("You don't need to sign.", Modality.REQUIRED),
        ("You should be able to sign.", None),
        ("It is free.", None),
    ],
)
def test_modality(text, force):
    assert modality(text) is force
