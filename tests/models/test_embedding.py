import numpy as np
import pytest

from rebut.models.embedding import load_embedder

TEXTS = ["You can return the kettle.", "The appliance may be sent back.", "Penguins live in Antarctica.", ""]


@pytest.fixture(scope="module")
def embedder():
    return load_embedder()


def test_a_paraphrase_is_nearer_than_another_topic(embedder):
    vectors = embedder.embed(TEXTS)
    assert vectors.shape == (4, 384)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.25


def test_a_vector_does_not_depend_on_its_batch(embedder):
    np.testing.assert_array_equal(embedder.embed(TEXTS)[1], embedder.embed(TEXTS[1:2])[0])


def test_the_end_of_a_long_text_counts(embedder):
    start = "You can return the kettle. " * 90
    short, long, topic = embedder.embed([start, start + "Penguins live in Antarctica. " * 90, TEXTS[2]])
    assert long @ topic > short @ topic + 0.25


def test_no_texts(embedder):
    assert embedder.embed([]).shape == (0, 384)
