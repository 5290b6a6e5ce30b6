import importlib.util
import json

import pytest

from rebut.lfud.items import prompt_of
from rebut.lfud.loading import load
from rebut.lfud.local import LocalModel, prompt_ids
from tests.integrations.tools import TOOLS, run
from tests.lfud.made import as_json, lfud, lines_of, published_rows, refusal, save_bigbench, save_csv

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch", reason="needs the train extra")


@pytest.fixture(scope="module")
def tiny(torch, tmp_path_factory):
    """A random GPT-2 that reads bytes. Its positions are absolute, so wrong padding would show."""
    import tokenizers
    import transformers

    alphabet = ["<end>", *sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())]
    bytewise = tokenizers.Tokenizer(tokenizers.models.BPE({each: n for n, each in enumerate(alphabet)}, []))
    bytewise.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    bytewise.decoder = tokenizers.decoders.ByteLevel()
    folder = tmp_path_factory.mktemp("tiny")
    transformers.PreTrainedTokenizerFast(tokenizer_object=bytewise, eos_token="<end>").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"vocab_size": len(alphabet), "n_positions": 400, "n_embd": 16, "n_layer": 1, "n_head": 2}
    config = transformers.GPT2Config(**sizes, initializer_range=1.0, bos_token_id=0, eos_token_id=0)
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return folder


def test_a_batch_picks_and_writes_as_plain_passes_do(torch, tiny):
    local = LocalModel.load(str(tiny), batch_size=5, fp32=True)
    prompts = [f"{'Which? ' * (n * 7 % 12)}{n}" for n in range(12)]
    letters = local.tokenizer.convert_tokens_to_ids(list("ABCD"))
    plain = [
        local.model(torch.tensor([prompt_ids(local.tokenizer, p)])).logits[0, -1, letters] for p in prompts
    ]
    assert len({int(row.argmax()) for row in plain}) > 1
    assert local.choose(prompts, ["ABCD"] * 12) == [int(row.argmax()) for row in plain]
    assert local.choose(prompts, ["AB"] * 12) == [int(row[:2].argmax()) for row in plain]
    written = local.write(prompts[:3], longest=4)
    assert written == [local.write([prompt], longest=4)[0] for prompt in prompts[:3]]
    assert all(text.endswith("…") for text in written)


def test_a_model_that_can_think_is_scored_with_thinking_off(tiny):
    tokenizer = LocalModel.load(str(tiny)).tokenizer
    tokenizer.chat_template = "{{ messages[0].content }}{{ '' if enable_thinking is false else '<think>' }}"
    assert tokenizer.decode(prompt_ids(tokenizer, "Which?")) == "Which?"


def test_off_the_cpu_the_last_position_is_a_count_and_no_tensor(torch, tiny):
    local = LocalModel.load(str(tiny))

    def stop(_, __, given):
        raise LookupError(repr(given["logits_to_keep"]))

    local.model.register_forward_pre_hook(stop, with_kwargs=True)
    local.model.to("meta")
    with pytest.raises(LookupError, match=r"^1$"):
        local.choose(["Which?"], ["AB"])


def test_a_question_longer_than_the_window_is_counted_and_not_cut(tiny, tmp_path):
    rows = published_rows()
    rows[0]["task3"]["question"] += " Think." * 60
    found = as_json("bench", "--data", save_csv(tmp_path / "rows.csv", rows), "--model", tiny, "--tasks", 3)
    score = found["metrics"]["task3"]
    assert (score["questions"], score["too_long"], score["unparsed"]) == (7, 1, 0)
    assert "longer than the model's window" in found["notes"][-1]


def test_an_adapter_is_used_and_so_is_its_replacement(torch, tiny, published, tmp_path):
    import peft

    def accuracy_after_teaching(letter):
        local = LocalModel.load(str(tiny), fp32=True)
        settings = peft.LoraConfig(target_modules=["c_proj"], fan_in_fan_out=True, task_type="CAUSAL_LM")
        model = peft.get_peft_model(local.model, settings)
        optimizer = torch.optim.Adam([each for each in model.parameters() if each.requires_grad], 0.05)
        for item in [item for item in load(published).items if item.task == 3] * 8:
            logits = model(torch.tensor([prompt_ids(local.tokenizer, prompt_of(item))])).logits[0, -1]
            (-logits.log_softmax(0)[local.tokenizer.convert_tokens_to_ids(letter)]).backward()
            optimizer.step()
            optimizer.zero_grad()
        model.save_pretrained(tmp_path / "adapter")
        found = as_json("bench", "--data", published, "--adapter", tmp_path / "adapter", "--tasks", 3)
        assert "Use --split test" in found["notes"][-1]
        return found["metrics"]["task3"]["accuracy"]

    assert (accuracy_after_teaching("B"), accuracy_after_teaching("A")) == (1, 0)


def test_a_folder_that_is_no_model_or_adapter_is_named(tiny, published, tmp_path):
    assert "not an adapter's folder" in refusal(
        "bench", "--data", published, "--model", tiny, "--adapter", tmp_path
    )
    done = lfud("bench", "--data", published, "--model", tmp_path)
    assert done.exit_code == 4 and f"cannot load {tmp_path}" in done.stderr


def test_a_missing_extra_names_its_install_command(published, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name, *rest: None if name == "torch" else find(name, *rest)
    )
    done = lfud("bench", "--data", published, "--model", "any")
    assert done.exit_code == 4 and 'pip install ".[train]"' in done.stderr


@pytest.mark.full
def test_lm_evaluation_harness_runs_the_tasks_and_a_real_model_picks_the_same_there(torch, tmp_path):
    from huggingface_hub import snapshot_download

    if not (harness := TOOLS / "lm-eval/bin/lm_eval").exists():
        pytest.skip(f"needs {harness}, which .ci/full.d/lfud.sh installs")
    model = snapshot_download(
        SMALL, allow_patterns=["config.json", "generation_config.json", "token*", "model.safetensors"]
    )
    data = save_csv(tmp_path / "rows.csv", published_rows(["The sign says {{ 7 * 7 }}."]))
    chosen = ("bench", "--data", data, "--negatives", save_bigbench(tmp_path / "big.csv"), "--limit", 3)
    as_json(*chosen, "--export", tmp_path / "tasks")
    command = [
        harness,
        "--model",
        "hf",
        "--model_args",
        f"pretrained={model},dtype=float32",
        "--device",
        "cpu",
    ]
    command += ["--include_path", "tasks", "--tasks", "rebut_lfud", "--apply_chat_template", "--log_samples"]
    command += ["--gen_kwargs", "max_gen_toks=8", "--output_path", "out"]
    done = run(command, tmp_path, HF_HUB_OFFLINE="1", HF_DATASETS_CACHE=str(tmp_path / "datasets"))
    assert done.returncode == 0, done.stderr[-3000:]
    theirs = json.loads(next((tmp_path / "out").rglob("results*.json")).read_text())["results"]
    own = ("--model", model, "--fp32", "--tasks", "1,2,3,4", "--orders", 1, "-o", tmp_path / "ours.jsonl")
    for name, score in as_json(*chosen, *own)["metrics"].items():
        assert theirs[f"rebut_lfud_{name}"]["acc,none"] == pytest.approx(score["accuracy"])
    samples = {
        row["doc"]["id"]: row for file in (tmp_path / "out").rglob("samples*") for row in lines_of(file)
    }
    for result in lines_of(tmp_path / "ours.jsonl"):
        sample = samples.pop(result["id"])
        scores = [float(each[0]) for each in sample["filtered_resps"]]
        assert [scores.index(max(scores))] == result["choices"]
        assert result["prompt"] in sample["arguments"]["gen_args_0"]["arg_0"]
    assert len(samples) == 3 and all(row["filtered_resps"][0] for row in samples.values())
