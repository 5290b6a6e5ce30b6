"""The model to train, with the weights that learn in fp32 and the others as small as the plan allows."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer
from transformers.pytorch_utils import Conv1D

from rebut.errors import ModelError
from rebut.lfud.training import packing
from rebut.lfud.training.encoding import Encoder
from rebut.lfud.training.hardware import DTYPES
from rebut.lfud.training.memory import Plan, Size
from rebut.lfud.training.settings import Settings


def encoder_for(name: str, settings: Settings) -> Encoder:
    with _loading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    return Encoder(tokenizer, config, settings.window)


def size_of(name: str, settings: Settings) -> Size:
    with _loading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        with torch.device("meta"):
            build: Any = AutoModelForCausalLM.from_config
            return Size.of(adapted(build(config, trust_remote_code=False), settings))


def load(name: str, settings: Settings, plan: Plan, device: torch.device) -> Any:
    with _loading(name):
        model: Any = AutoModelForCausalLM.from_pretrained(
            name,
            dtype=DTYPES[plan.precision if settings.method == "lora" else "fp32"],
            attn_implementation=plan.attention,
            device_map={"": device},
            trust_remote_code=False,
        )
    if plan.packed:
        packing.enable(model)
    if plan.recompute:
        model.activation_checkpointing_enable({"use_reentrant": False})
    return adapted(model, settings).train()


def adapted(model: Any, settings: Settings) -> Any:
    """The model with its adapter. No gradient is computed for the layers under those that learn."""
    if settings.method == "full":
        return model
    count = model.config.get_text_config().num_hidden_layers
    top = list(range(count))[-settings.top_layers :] if settings.top_layers else None
    head = model.get_output_embeddings()
    linear = {
        name.rpartition(".")[2]
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear | Conv1D) and module is not head
    }
    config = LoraConfig(
        task_type="CAUSAL_LM",
        r=settings.rank,
        lora_alpha=2 * settings.rank,
        target_modules=sorted(linear) if top else "all-linear",
        layers_to_transform=top,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "fan_in_fan_out")  # peft sets it right for GPT-2's layers
        return get_peft_model(model, config)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load {name} as a causal language model: {cause}") from error
