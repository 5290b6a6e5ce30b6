# ruff: noqa: E402
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lfud.training.tiny import needs_torch, save_model

needs_torch()

import torch

from rebut.lfud.training import memory, network, packing
from rebut.lfud.training.encoding import Encoded
from rebut.lfud.training.hardware import Hardware
from rebut.lfud.training.learner import Learner
from rebut.lfud.training.settings import Settings

# Two part in the prompt and two in the answer, one comes twice, one opens another, and one shares nothing.
STEP = [
    Encoded((5, 6, 7, 8, 9, 10, 2), 2),
    Encoded((5, 6, 11, 8, 9, 12, 13, 2), 3),
    Encoded((5, 6, 11, 8, 9, 14, 2), 2),
    Encoded((5, 6, 7, 8, 9, 10, 2), 2),
    Encoded((5, 6, 7), 1),
    Encoded((6, 6, 7, 2), 2),
]


def plan_for(name, longest=8, precision="fp32", on_cpu=True):
    size = network.size_of(name, Settings())
    return memory.fit(name, size, Settings(), precision, longest=longest, free=10**9, on_cpu=on_cpu)


@given(st.lists(st.lists(st.integers(0, 2), min_size=2, max_size=6), min_size=1, max_size=8))
def test_a_row_holds_each_opening_once_and_gives_every_example_back(texts):
    row = packing.Row.of([Encoded(tuple(text), 1) for text in texts])
    assert len(row.tokens) == len({tuple(text[:end]) for text in texts for end in range(1, len(text))})
    for text, path in zip(texts, row.paths, strict=True):
        assert row.tokens[path[: len(text) - 1]].tolist() == text[:-1]
    assert row.paths[row.owners, row.positions].tolist() == list(range(len(row.tokens)))


@pytest.mark.parametrize(
    ("family", "method", "recompute"),
    [*((family, "full", False) for family in packing.FAMILIES), ("llama", "lora", True)],
)
def test_packing_changes_neither_the_loss_nor_the_gradient(tmp_path, family, method, recompute):
    sizes = {"num_key_value_heads": 1, "head_dim": 16, "initializer_range": 0.2}
    name, found = save_model(tmp_path, family, **sizes), []
    packed = replace(plan_for(name), recompute=recompute)
    assert packed.packed
    for plan in (packed, replace(packed, packed=False)):
        torch.manual_seed(0)
        model = network.load(name, Settings(method=method), plan, torch.device("cpu"))
        learner = Learner(model, plan, Hardware())
        learner.step(STEP, 0.0)
        found.append([torch.tensor(learner.losses), *(each.grad for each in learner.weights.values())])
    assert any(each.any() for each in found[0][1:])
    torch.testing.assert_close(*found)


def test_nothing_is_packed_where_attention_is_not_plain_or_off_the_fp32_cpu(tmp_path):
    sliding = save_model(tmp_path / "sliding", "mistral", sliding_window=8)
    assert plan_for(sliding, longest=8).packed
    assert not plan_for(sliding, longest=9).packed
    assert not plan_for(sliding, precision="bf16").packed
    assert not plan_for(sliding, on_cpu=False).packed
    assert not plan_for(save_model(tmp_path / "other", "gpt2")).packed
