"""A tiny random DeBERTa through the real build, where long inputs cost nothing."""

import json

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from rebut.errors import ModelError
from rebut.models.deberta.build import build
from rebut.models.nli import NEUTRAL, NLI, ROOM
from rebut.models.tokens import parts

WIDTH = 64
LETTERS = "abcdefgh"
CONFIG = {
    "hidden_size": WIDTH,
    "num_hidden_layers": 24,
    "num_attention_heads": 2,
    "max_position_embeddings": 512,
    "position_buckets": 256,
    "layer_norm_eps": 1e-7,
}


def random_tensors():
    random = np.random.default_rng(0)
    linear = {"pooler.dense": (WIDTH, WIDTH), "classifier": (3, WIDTH)}
    norms = ["deberta.embeddings.LayerNorm", "deberta.encoder.LayerNorm"]
    for layer in (f"deberta.encoder.layer.{index}" for index in range(24)):
        for name in ("self.query_proj", "self.key_proj", "self.value_proj", "output.dense"):
            linear[f"{layer}.attention.{name}"] = (WIDTH, WIDTH)
        linear[f"{layer}.intermediate.dense"] = (2 * WIDTH, WIDTH)
        linear[f"{layer}.output.dense"] = (WIDTH, 2 * WIDTH)
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
    yield "deberta.embeddings.word_embeddings.weight", random.normal(size=(4 + len(LETTERS), WIDTH))
    yield "deberta.encoder.rel_embeddings.weight", random.normal(size=(512, WIDTH))
    for name, shape in linear.items():
        yield f"{name}.weight", random.normal(scale=0.06, size=shape)
        yield f"{name}.bias", random.normal(scale=0.01, size=shape[0])
    for name in norms:
        yield f"{name}.weight", np.ones(WIDTH)
        yield f"{name}.bias", np.zeros(WIDTH)


def write_checkpoint(folder):
    header, data = {}, bytearray()
    for name, tensor in random_tensors():
        span = [len(data), len(data) + 2 * tensor.size]
        header[name] = {"dtype": "F16", "shape": tensor.shape, "data_offsets": span}
        data += tensor.astype("<f2").tobytes()
    encoded = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(encoded).to_bytes(8, "little") + encoded + data)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", *(f"▁{letter}" for letter in LETTERS)]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.enable_truncation(512)  # as the published one does
    tokenizer.save(str(folder / "tokenizer.json"))


def words(count, seed=0):
    return " ".join(np.random.default_rng(seed).choice(list(LETTERS), count))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    downloads, folder = tmp_path_factory.mktemp("downloads"), tmp_path_factory.mktemp("model")
    write_checkpoint(downloads)
    build(downloads, folder)
    return folder


@pytest.fixture(scope="module")
def nli(folder):
    return NLI(folder, "tiny@0")


@pytest.mark.parametrize("threads", ["1", "2", "5"])
def test_no_bit_depends_on_the_batch_or_the_threads(nli, folder, monkeypatch, threads):
    monkeypatch.setenv("REBUT_THREADS", threads)
    other = NLI(folder, "tiny@0")
    pairs = [(words(count, count), words(count % 7)) for count in (0, 1, 140, 9, 33, 200, 64, 5, 17)]
    logits, vectors = other.features(pairs)
    assert np.isfinite(vectors).all()
    for pair, row, row_vectors, states in zip(pairs, logits, vectors, other.states(pairs), strict=True):
        (alone,), (alone_vectors,) = nli.features([pair])
        np.testing.assert_array_equal(row, alone)
        np.testing.assert_array_equal(row_vectors, alone_vectors)
        np.testing.assert_array_equal(states.vectors, nli.states([pair])[0].vectors)


def test_a_long_premise_is_its_parts_combined(nli):
    premise, hypothesis = words(700), "a b"
    slices = parts(700, ROOM - 2, overlap=(ROOM - 2) // 4)
    pieces = [(" ".join(premise.split()[part]), hypothesis) for part in slices]
    by_part = nli.judge(pieces)
    expected = np.array([by_part[:, 0].max(), by_part[:, 1].min(), by_part[:, 2].max()])
    np.testing.assert_allclose(nli.judge([(premise, hypothesis)])[0], expected / expected.sum(), rtol=1e-5)
    least_neutral = pieces[by_part[:, NEUTRAL].argmin()]
    np.testing.assert_array_equal(nli.features([(premise, hypothesis)])[1], nli.features([least_neutral])[1])


@pytest.mark.parametrize(("context", "length"), [(0, 509), (3, 600), (600, 3), (300, 300), (0, 0)])
def test_every_token_of_a_long_text_gets_a_state(nli, context, length):
    (states,) = nli.states([(words(context), words(length))])
    assert states.offsets.tolist() == [[2 * index, 2 * index + 1] for index in range(length)]
    assert states.vectors.shape == (length, 2, WIDTH)
    assert (np.linalg.norm(states.vectors, axis=2) > 1).all()


def test_the_end_of_a_long_context_counts(nli):
    first, second = nli.states([(words(600) + " a" * 9, "c"), (words(600) + " b" * 9, "c")])
    assert not np.array_equal(first.vectors, second.vectors)


def test_no_pairs(nli):
    assert nli.judge([]).shape == (0, 3)
    assert [array.shape for array in nli.features([])] == [(0, 3), (0, 4, WIDTH)]
    assert nli.states([]) == []


@pytest.mark.parametrize("name", ["tokenizer.json", "words.npy", "upper.onnx", "lower.weights"])
def test_a_damaged_file_is_an_error(folder, tmp_path, name):
    for path in folder.iterdir():
        (tmp_path / path.name).write_bytes(
            path.read_bytes()[: 200 if path.name.replace("-signed", "") == name else None]
        )
    with pytest.raises(ModelError, match=r"cannot load .*Delete .* to fetch the model again"):
        NLI(tmp_path, "tiny@0")
