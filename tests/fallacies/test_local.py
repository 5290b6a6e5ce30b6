"""The shipped weights, on the real model. None of these texts trained them."""

import pytest

import rebut
from rebut.fallacies import weights
from rebut.fallacies.finder import finder_for
from tests.fallacies.replies import STEP, TEXT

SOUND = [
    "Yes.",
    "You can swap the kettle, because it broke within a year and the warranty lasts for two.",
    "If the oven were on, the light would be red. The light is not red, so the oven is off.",
    "Rinse the rice twice. Add two cups of water, bring it to the boil, and simmer for twelve minutes.",
]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("ad_hominem", "Don't listen to Marta's budget plan. She is a fool who never finished school."),
        ("false_dilemma", "Either you back the new stadium or you hate this city."),
        (
            "false_causality",
            "I moved my desk on Monday and it rained on Tuesday, so moving it caused the rain.",
        ),
        ("faulty_generalization", "Both plumbers I hired were late, so all plumbers are unreliable."),
        ("circular_reasoning", "The manual is correct because it says that it is correct."),
    ],
)
def test_plain_fallacies_are_named(kind, text):
    assert [each.kind for each in rebut.find_fallacies(text)] == [kind]


@pytest.mark.parametrize("text", SOUND)
def test_sound_texts_have_no_finding(text):
    assert rebut.find_fallacies(text) == []


def test_a_finding_shows_the_step_its_premise_and_its_conclusion():
    (found,) = rebut.find_fallacies(TEXT)
    assert (found.kind, found.text, TEXT[slice(*found.span)]) == ("ad_populum", STEP, STEP)
    assert (found.premise, found.conclusion) == ("Everyone I know buys this phone", "it must be the best")
    assert "How many people" in found.why
    assert (found.form, found.rewrite) == (None, None)


def test_a_threshold_of_zero_always_gives_the_surest_kind():
    (found,) = rebut.find_fallacies(SOUND[1], threshold=0)
    assert 0 <= found.confidence < 0.5


def test_a_fallacy_at_the_far_end_of_a_long_text_is_found():
    text = "\n\n".join([" ".join(SOUND[1:])] * 9 + [TEXT])
    found = rebut.find_fallacies(text)[0]
    assert (found.kind, text[slice(*found.span)]) == ("ad_populum", STEP)


def test_a_check_screens_with_the_same_model():
    screened = finder_for(None).screen(TEXT)
    assert list(screened.fallacies) == rebut.find_fallacies(TEXT)
    assert screened.models[-1] == ("rebut-fallacies", weights.revision())


@pytest.mark.parametrize("text", ["?", "\U0001f600", "7 " * 300 + "§" * 300])
def test_a_text_without_words_has_no_finding(text):
    assert rebut.find_fallacies(text) == []


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "the text is empty"),
        (" \n\u200b", {}, "the text is empty"),
        (None, {}, "must be a str, not NoneType"),
        (TEXT, {"threshold": 50}, "from 0 to 1, not 50"),
        (TEXT, {"threshold": float("nan")}, "from 0 to 1, not nan"),
        (TEXT, {"llm_url": "http://127.0.0.1:1/v1"}, "needs an LLM"),
        ("Todo el mundo lo compra, así que es el mejor de todos.", {}, "not in English.*--llm"),
    ],
)
def test_bad_input(text, options, message):
    with pytest.raises(rebut.InputError, match=message):
        rebut.find_fallacies(text, **options)


def test_the_weights_are_small_enough_to_ship():
    assert weights.FILE.stat().st_size < 25_000_000
