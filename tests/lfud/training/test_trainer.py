# ruff: noqa: E402
import json
import os
import signal
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lfud.training.tiny import needs_torch, save_model

needs_torch()

import torch
from peft import AutoPeftModelForCausalLM
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModelForCausalLM

from rebut.errors import InputError, ModelError
from rebut.lfud.local import LocalModel
from rebut.lfud.training import hardware, memory, network
from rebut.lfud.training.batches import answer_loss, passes, schedule
from rebut.lfud.training.encoding import Encoded
from rebut.lfud.training.examples import Example
from rebut.lfud.training.learner import Learner
from rebut.lfud.training.record import claimed
from rebut.lfud.training.settings import Settings
from rebut.lfud.training.trainer import train

EXAMPLES = [Example(str(n), "?" * n + "xy"[n % 2] * 6, "AB"[n % 2]) for n in range(12)]
QUICK = Settings(learning_rate=1e-2, batch_size=4, epochs=2, precision="fp32", save_every=2)
CPU = torch.device("cpu")


def changed(**changes):
    return QUICK.model_copy(update=changes)


def weights(folder):
    return load_file(next(folder.glob("*.safetensors")))


def test_the_answer_is_its_text_and_the_template_s_end_of_turn(tiny):
    encoder = network.encoder_for(tiny, QUICK)
    each = encoder.encode(Example("1", "Why?", "So<end>"))
    assert encoder.tokenizer.decode(each.tokens) == "<turn>user\nWhy?<end>\n<turn>assistant\nSo<end><end>"
    assert each.answer_size == len("So<end>") + 1


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_the_loss_is_that_of_transformers_on_the_answer_alone(tmp_path, family):
    name = save_model(tmp_path, family)
    model, encoder = AutoModelForCausalLM.from_pretrained(name).eval(), network.encoder_for(name, QUICK)
    group = [encoder.encode(each) for each in (EXAMPLES[0], EXAMPLES[9], Example("", "Hm", "A long one"))]
    expected = 0
    for each in group:
        tokens = torch.tensor([each.tokens])
        labels = tokens.clone()
        labels[:, : -each.answer_size] = -100
        expected += model(input_ids=tokens, labels=labels).loss * each.answer_size
    torch.testing.assert_close(answer_loss(model, group), expected)


@given(st.lists(st.integers(2, 50), min_size=1, max_size=30), st.integers(1, 9), st.integers(1, 200))
def test_each_epoch_and_each_step_s_passes_hold_every_example_once(sizes, batch_size, budget):
    examples = [Encoded((number,) * size, 1) for number, size in enumerate(sizes)]
    groups = [
        group
        for step in schedule(examples, changed(batch_size=batch_size), 0)
        for group in passes(step, budget)
    ]
    assert sorted(each.tokens for group in groups for each in group) == sorted(
        each.tokens for each in examples * 2
    )
    assert all(
        len(group) == 1 or len(group) * max(len(e.tokens) for e in group) <= budget for group in groups
    )


def test_small_passes_recomputing_and_a_rehearsal_leave_the_gradient_as_it_is(tiny):
    step, found = [network.encoder_for(tiny, QUICK).encode(each) for each in EXAMPLES[:5]], []
    for budget, recompute in ((10_000, False), (1, True)):
        plan = memory.Plan("fp32", budget, recompute, on_cpu=True)
        torch.manual_seed(0)
        learner = Learner(network.load(tiny, QUICK, plan, CPU), plan, hardware.Hardware())
        if recompute:
            learner.rehearse(step)
        learner.step(step, 0.0)
        found.append([each.grad for each in learner.weights.values()])
    assert any(each.any() for each in found[0])
    torch.testing.assert_close(*found)


@pytest.mark.parametrize(
    ("method", "precision"), [("lora", "fp32"), ("lora", "bf16"), ("lora", "fp16"), ("full", "bf16")]
)
def test_what_is_saved_has_learnt(tiny, tmp_path, method, precision):
    done = train(tiny, EXAMPLES, tmp_path, changed(method=method, precision=precision, epochs=15))
    model = LocalModel.load(tiny, tmp_path) if method == "lora" else LocalModel.load(str(tmp_path))
    assert model.choose([each.prompt for each in EXAMPLES], ["AB"] * 12) == [0, 1] * 6
    assert done.losses[-1] < done.losses[0]
    assert not (tmp_path / "checkpoint.pt").exists()


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_top_layers_alone_get_an_adapter_which_peft_loads(tmp_path, family):
    name = save_model(tmp_path / "base", family, template=None)
    train(name, EXAMPLES, tmp_path / "out", changed(top_layers=1, max_steps=1))
    model = AutoPeftModelForCausalLM.from_pretrained(tmp_path / "out")
    learnt = [name for name, each in model.named_parameters() if "lora_B" in name and each.any()]
    assert len(learnt) == {"llama": 7, "gpt2": 4}[family]
    assert all(".1." in name for name in weights(tmp_path / "out"))


@pytest.mark.parametrize("method", ["lora", "full"])
@pytest.mark.parametrize(("stop", "kept"), [(signal.SIGINT, 3), (signal.SIGTERM, 3), ("crash", 2)])
def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, monkeypatch, method, stop, kept):
    name, settings = save_model(tmp_path / "base", "gpt2"), changed(method=method)  # which has dropout
    whole, step, said = train(name, EXAMPLES, tmp_path / "whole", settings), Learner.step, []

    def disturbed(self, *given):
        step(self, *given)
        if len(self.losses) == 3:
            if stop == "crash":
                raise SystemError
            os.kill(os.getpid(), stop)

    with monkeypatch.context() as patch, pytest.raises(SystemError if stop == "crash" else KeyboardInterrupt):
        patch.setattr(Learner, "step", disturbed)
        train(name, EXAMPLES, tmp_path / "parts", settings)
    resumed = train(name, EXAMPLES, tmp_path / "parts", settings, say=said.append)
    assert f"Resuming after step {kept}" in said
    assert resumed.losses == whole.losses
    torch.testing.assert_close(weights(tmp_path / "parts"), weights(tmp_path / "whole"), rtol=0, atol=0)


def test_a_finished_run_is_kept_and_another_may_not_replace_it(tiny, tmp_path, monkeypatch):
    done = train(tiny, EXAMPLES, tmp_path, QUICK)
    monkeypatch.delattr(network, "load")
    assert train(tiny, EXAMPLES, tmp_path, changed(save_every=9)) == done
    with pytest.raises(InputError, match=r"another run \(other examples; epochs 2, not 3\)"):
        train(tiny, EXAMPLES[1:], tmp_path, changed(epochs=3))
    with claimed(tmp_path), pytest.raises(InputError, match="another run is writing"):
        train(tiny, EXAMPLES, tmp_path, QUICK)


def test_a_damaged_checkpoint_is_named(tiny, tmp_path):
    train(tiny, EXAMPLES, tmp_path, QUICK).model_copy(update={"finished": False}).save(tmp_path)
    (tmp_path / "checkpoint.pt").write_bytes(b"PK half")
    with pytest.raises(InputError, match=r"checkpoint\.pt: damaged"):
        train(tiny, EXAMPLES, tmp_path, QUICK)


def test_an_example_longer_than_the_window_is_counted_and_not_cut(tiny, tmp_path):
    said = []
    done = train(tiny, [*EXAMPLES, Example("long", "z" * 400, "A")], tmp_path / "a", QUICK, say=said.append)
    assert (done.examples, done.too_long) == (12, ("long",))
    assert said[0] == "warning: left out 1 of 13 examples, longer than the window of 300 tokens: long"
    with pytest.raises(InputError, match="none of the 12 examples fits the window of 5 tokens"):
        train(tiny, EXAMPLES, tmp_path / "b", changed(window=5))


def test_a_run_that_diverges_saves_no_model(tiny, tmp_path):
    with pytest.raises(ModelError, match="diverged"):
        train(tiny, EXAMPLES, tmp_path, changed(learning_rate=1e30))
    assert not list(tmp_path.glob("*.safetensors"))


def test_a_model_that_will_not_fit_says_so_before_its_weights_are_read(tmp_path):
    name = save_model(tmp_path / "huge")
    (tmp_path / "huge" / "model.safetensors").unlink()
    config = tmp_path / "huge" / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"intermediate_size": 10**10}))
    with pytest.raises(ModelError, match=r"will not fit: training it needs about \d+\.\d GB.* Try LoRA"):
        train(name, EXAMPLES, tmp_path / "out", changed(method="full"))


def test_running_out_of_memory_is_a_plain_error(tiny, tmp_path, monkeypatch):
    def full(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Learner, "step", full)
    with pytest.raises(ModelError, match="does not fit: the memory ran out"):
        train(tiny, EXAMPLES, tmp_path, QUICK)


def test_a_smaller_gpu_gets_smaller_passes_then_recomputes_then_is_refused():
    size = memory.Size(
        13 * 10**9, 31 * 10**6, layers=40, hidden=5120, inner=13824, heads=40, vocabulary=32000
    )

    def plan(gigabytes):
        return memory.fit("13B", size, Settings(), "bf16", longest=600, free=gigabytes * 10**9, on_cpu=False)

    assert plan(140) == memory.Plan("bf16", 4800, recompute=False, on_cpu=False)
    assert plan(48) == replace(plan(140), pass_tokens=1024)
    assert plan(32).recompute
    with pytest.raises(ModelError, match=r"24\.0 GB of GPU memory is free"):
        plan(24)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_the_estimate_covers_what_a_pass_keeps(tmp_path, precision):
    config = AutoConfig.from_pretrained(save_model(tmp_path), hidden_size=128, intermediate_size=384)
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    plan, kept = memory.Plan(precision, 400, recompute=False, on_cpu=True), {}
    learner = Learner(network.load(str(tmp_path), QUICK, plan, CPU), plan, hardware.Hardware())

    def keep(tensor):
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        learner.rehearse([Encoded(tuple(range(5, 85)), 2)] * 5)
    assert 1 <= plan.needs(network.size_of(str(tmp_path), QUICK), 80) / sum(kept.values()) <= 3


def test_a_container_s_limit_counts(tmp_path):
    (tmp_path / "memory.stat").write_text("anon 300\nfile 600\n")
    (tmp_path / "memory.max").write_text("1000\n")
    assert hardware._container_room(tmp_path) == [700]
    (tmp_path / "memory.max").write_text("max\n")
    assert hardware._container_room(tmp_path) == []
