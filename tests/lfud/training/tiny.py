"""A model, and data in each published format, that are small enough to train on in a moment."""

import csv
import json

import pytest

from rebut.cli import main
from rebut.lfud.kinds import TWELVE, name_of

NEEDS = 'needs the train extra: pip install ".[train]"'
TEMPLATE = (
    "{% for m in messages %}<turn>{{ m.role }}\n{{ m.content }}<end>\n{% endfor %}"
    "{% if add_generation_prompt %}<turn>assistant\n{% endif %}"
)


def needs_torch():
    for module in ("torch", "transformers", "peft", "accelerate", "matplotlib"):
        pytest.importorskip(module, reason=NEEDS)


def save_model(folder, family="llama", template=TEMPLATE, **settings):
    """Random weights, with a token for each character."""
    import torch
    import transformers
    from tokenizers import Tokenizer, decoders, models

    characters = ["<text>", "<turn>", "<end>", "\n", *map(chr, range(32, 127))]
    inner = Tokenizer(models.BPE({each: number for number, each in enumerate(characters)}, []))
    inner.decoder = decoders.Fuse()
    inner.add_special_tokens(characters[:3])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=inner, eos_token="<text>")
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "vocab_size": len(characters),
    }
    own = settings if family == "gpt2" else {"intermediate_size": 64, "num_key_value_heads": 2, **settings}
    config = transformers.AutoConfig.for_model(
        family, **sizes, **own, max_position_embeddings=300, bos_token_id=0, eos_token_id=2
    )
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    needs_torch()
    return save_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def rebut(capsys):
    def run(*words):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(word) for word in words])
        return stopped.value.code, *capsys.readouterr()

    return run


def write_rows(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_data(folder):
    """Four propositions of LFUD, and a little of each other set."""
    rows = [["proposition", "sentence", "fallacy_type", *(f"task{task}" for task in range(1, 6))]]
    for topic in ("Ada swims", "Owls hoot", "Tea is hot", "Bo left"):
        for number, kind in enumerate(TWELVE):
            text = f"{topic}, so claim {number} holds."
            choices = [
                {"question": f"Task {task}: {text}", "options": ["This", "That"], "answer": number % 2}
                for task in (2, 3, 4)
            ]
            first, last = {"question": f"{text} Any fallacy?", "label": True}, {"question": f"Mend: {text}"}
            rows.append([topic, text, name_of(kind), first, *choices, last])
    write_rows(folder / "LFUD.csv", rows)
    write_rows(folder / "valid.csv", [["text", "label"], *([f"{n} is {n}.", "negative"] for n in range(80))])
    logic = ([f"Slogan {n} must be so.", name_of(TWELVE[n % 12])] for n in range(60))
    write_rows(folder / "logic.csv", [["source_article", "updated_label"], *logic])
    stories = (
        {
            "premises": [f"Box {n // 2} is red."],
            "conclusion": f"It is {n}.",
            "label": ("True", "False")[n % 2],
        }
        for n in range(20)
    )
    write_lines(folder / "folio.jsonl", stories)
    turns = ([("user", f"Count to {n}."), ("assistant", f"Up to {n}.")] for n in range(10))
    chats = ({"conversation": [{"role": who, "content": text} for who, text in each]} for each in turns)
    write_lines(folder / "chat.jsonl", chats)
    return folder
