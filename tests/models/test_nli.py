"""Against the real model, which the first run fetches."""

import subprocess
import sys

import numpy as np
import pytest

from rebut.errors import InputError
from rebut.models.nli import CONTRADICTION, ENTAILMENT, load_nli

# Logits from transformers 5.27 in fp32.
RECORDED = {
    ("I bought the kettle last week and it is still sealed in its box.", "The item is unopened."): (
        3.710,
        -0.525,
        -3.372,
    ),
    ("The patient has no known allergies.", "The patient is allergic to penicillin."): (
        -2.763,
        -1.427,
        4.248,
    ),
    ("I have worked here since March.", "The employee is a manager."): (-3.573, 5.141, -2.870),
    # Long enough to reach the logarithmic position buckets.
    ("The parcel arrived late. " * 30 + "The lamp inside was broken.", "The item was damaged."): (
        4.157,
        -1.146,
        -3.062,
    ),
}
PAIRS = list(RECORDED)[:3]


@pytest.fixture(scope="module")
def nli():
    return load_nli()


def test_logits_match_transformers(nli):
    logits, vectors = nli.features(list(RECORDED))
    np.testing.assert_allclose(logits, list(RECORDED.values()), atol=0.25)
    assert vectors.shape == (4, 4, 1024)


def test_scores_have_the_same_bits_in_any_batch(nli):
    together = nli.judge(PAIRS)
    assert together.argmax(axis=1).tolist() == [0, 2, 1]
    np.testing.assert_allclose(together.sum(axis=1), 1, atol=1e-6)
    np.testing.assert_array_equal(together, np.concatenate([nli.judge([pair]) for pair in PAIRS]))


@pytest.mark.full
def test_the_end_of_a_long_premise_is_read(nli):
    premise = "The parcel arrived late. " * 110 + "The lamp inside was broken."
    assert nli.count(premise) > nli.window
    scores = nli.judge([(premise, "The lamp was broken."), (premise, "The lamp was intact.")])
    assert scores.argmax(axis=1).tolist() == [ENTAILMENT, CONTRADICTION]


def test_states_cover_the_text_and_not_the_context(nli):
    text = "  Refunds (café 😀)\ntake 30 days."
    alone, placed = nli.states([("", text), ("Returns policy", text)])
    assert "".join(text[start:end] for start, end in placed.offsets) == "".join(text.split())
    assert alone.vectors.shape == placed.vectors.shape == (nli.count(text), 2, 1024)
    assert not np.allclose(alone.vectors, placed.vectors)


@pytest.mark.parametrize("name", ["[SEP]", "[CLS]", "[PAD]", "[MASK]", "[UNK]"])
def test_the_name_of_a_control_token_is_plain_text(nli, name):
    (states,) = nli.states([("", f"a{name}b")])
    assert [1, 1 + len(name)] not in states.offsets.tolist()


def test_a_hypothesis_that_cannot_fit_is_refused(nli):
    with pytest.raises(InputError, match=r"starting 'word word.* has 600 tokens, and the model takes 507"):
        nli.judge([("Yes.", "word " * 600)])


def test_broken_unicode_is_refused(nli):
    with pytest.raises(InputError, match="not valid Unicode: character 3 is a lone surrogate"):
        nli.count("caf\udce9")


def test_a_later_run_imports_neither_the_hub_nor_the_builder(nli):
    script = (
        "import sys; from rebut.models.nli import load_nli; print(load_nli().revision);"
        "print(sorted({'huggingface_hub', 'onnx', 'torch'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (run.stdout.splitlines(), run.stderr) == ([nli.revision, "[]"], "")
