import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import jsonschema
import pytest

from rebut.lfud.loading import load
from rebut.lfud.splits import split
from rebut.lfud.training.examples import teachable
from rebut.lfud.training.record import Training
from rebut.lfud.training.settings import Settings
from rebut.lfud.training.stored import read_stored
from tests.lfud.training.tiny import needs_torch, write_data

ROOT = Path(__file__).parents[3]
REAL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# torch's launcher would listen on every interface. It joins a store that is already on its port instead.
LAUNCH = """
import socket, sys, torch.distributed, accelerate.commands.accelerate_cli as cli
listener = socket.create_server(("127.0.0.1", 0))
port = listener.getsockname()[1]
store = torch.distributed.TCPStore(
    "127.0.0.1", port, is_master=True, wait_for_workers=False, multi_tenant=True,
    master_listen_fd=listener.detach(),
)
sys.modules["accelerate.utils.launch"].is_port_in_use = lambda _: False
sys.argv[1:1] = ["launch", "--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
cli.main()
"""


@pytest.fixture
def data(tmp_path):
    return write_data(tmp_path) / "LFUD.csv"


def test_a_real_model_trains_and_peft_and_bench_load_its_adapter(rebut, data, tmp_path, monkeypatch):
    needs_torch()
    import torch
    from peft import AutoPeftModelForCausalLM

    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / "cache"))
    out, quick = tmp_path / "out", ["--limit", "1", "--epochs", "3", "--learning-rate", "5e-4", "--json"]
    code, text, _ = rebut("lfud", "train", "--data", data, "--model", REAL, "-o", out, *quick)
    losses = json.loads(text)["losses"]
    assert (code, len(losses)) == (0, 3)
    assert losses[2] < losses[0]
    model, tokens = AutoPeftModelForCausalLM.from_pretrained(out), torch.tensor([[1, 500, 600]])
    with torch.no_grad():
        adapted = model(tokens).logits
        with model.disable_adapter():
            assert not torch.equal(adapted, model(tokens).logits)
    few = ["--split", "test", "--tasks", "3", "--limit", "2", "--orders", "1", "--json"]
    code, text, _ = rebut("lfud", "bench", "--data", data, "--adapter", out, *few)
    assert code == 0
    assert json.loads(text)["metrics"]["task3"]["accuracy"] in (0, 0.5, 1)


def test_the_defaults_are_the_paper_s_and_the_record_follows_its_schema(rebut, tiny, data, tmp_path):
    out = tmp_path / "new" / "out"
    code, text, said = rebut("lfud", "train", "--data", data, "--model", tiny, "-o", out, "--limit", 9)
    record = read_stored(Training, out / "training.json")
    assert (code, record.settings, record.steps) == (0, Settings(), 2)
    assert (record.settings.learning_rate, record.settings.batch_size) == (2.5e-5, 8)
    assert "trained on 9 examples in 2 steps" in text
    assert "task 1 is left out" in said
    schema = json.loads((ROOT / "docs" / "training.schema.json").read_text())
    assert schema == Training.model_json_schema()
    jsonschema.validate(json.loads((out / "training.json").read_text()), schema)


def test_a_stored_record_still_loads():
    assert read_stored(Training, Path(__file__).with_name("training.json")).finished


def test_task_1_is_balanced_and_task_5_is_never_taught(data):
    train = split(load(data, negatives=[data.with_name("valid.csv")]).items).train
    counts = Counter((item.task, item.valid) for item in teachable(train, (1, 3, 5), print))
    assert counts == {(1, False): 36, (1, True): 36, (3, False): 36}


def test_no_test_proposition_is_trained_on(rebut, tiny, data, tmp_path, monkeypatch):
    from rebut.lfud.training import trainer

    seen, real = [], trainer.train

    def watched(name, examples, *others, **options):
        seen.extend(each.prompt for each in examples)
        return real(name, examples, *others, **options)

    monkeypatch.setattr(trainer, "train", watched)
    words = ["--model", tiny, "-o", tmp_path / "out", "--split-seed", 3, "--max-steps", 1]
    assert rebut("lfud", "train", "--data", data, *words)[0] == 0
    (held,) = {item.proposition for item in split(load(data).items, seed=3).test}
    assert len(seen) == 108
    assert not any(held in prompt for prompt in seen)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--tasks 4,5", "task 5 has no fixed answer"),
        ("--tasks 1", "nothing to train on in task 1"),
        ("--learning-rate 0", "`learning_rate` is 0.0: input should be greater than 0"),
        ("--learning-rate nan", "`learning_rate` is nan"),
        ("--method full --top-layers 2", "`top_layers` is for LoRA"),
        ("-o .", "it holds other files"),
        ("-o LFUD.csv", "it is a file"),
    ],
)
def test_bad_options_are_refused(rebut, data, monkeypatch, words, message):
    monkeypatch.chdir(data.parent)
    code, _, said = rebut("lfud", "train", "--data", data, "--model", ".", "-o", "out", *words.split())
    assert (code, message in said) == (2, True), said
    assert not Path("out").exists()


def test_a_folder_that_is_no_model_is_named(rebut, tiny, data, tmp_path):
    code, _, said = rebut("lfud", "train", "--data", data, "--model", tmp_path, "-o", tmp_path / "out")
    assert (code, f"cannot load {tmp_path} as a causal language model" in said) == (4, True), said


def test_a_missing_extra_names_its_install_command(rebut, data, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    code, _, said = rebut("lfud", "train", "--data", data, "--model", tmp_path, "-o", tmp_path / "out")
    assert (code, 'pip install ".[train]"' in said) == (4, True)


@pytest.mark.full
def test_two_processes_under_accelerate_learn_what_one_does(rebut, tiny, data, tmp_path):
    import torch
    from safetensors.torch import load_file

    # The last step has one example, so one process has no share of it.
    options = [
        "--limit",
        "17",
        "--learning-rate",
        "1e-3",
        "--precision",
        "fp32",
        "--save-every",
        "1",
        "--json",
    ]
    words = ["lfud", "train", "--data", str(data), "--model", tiny, *options]
    one = json.loads(rebut(*words, "-o", tmp_path / "one")[1])
    launch = [sys.executable, "-c", LAUNCH, "--multi_gpu", "--num_processes", "2", "-m", "rebut.cli"]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    done = subprocess.run(
        [*launch, *words, "-o", str(tmp_path / "two")],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": loopback, "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    two = json.loads(done.stdout)
    assert (two["processes"], two["device"], two["steps"]) == (2, "cpu", 3)
    assert two["losses"] == pytest.approx(one["losses"], rel=1e-5)
    saved = (load_file(tmp_path / each / "adapter_model.safetensors") for each in ("one", "two"))
    torch.testing.assert_close(*saved, atol=1e-4, rtol=0)
