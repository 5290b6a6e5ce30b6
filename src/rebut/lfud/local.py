"""A Hugging Face model on this machine, with or without an adapter."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from rebut.documents.extras import require
from rebut.errors import InputError, ModelError
from rebut.models.runtime import thread_count

T = TypeVar("T")
LONGEST_REWRITE = 256  # tokens


def prompt_ids(tokenizer: Any, prompt: str) -> list[int]:
    """The tokens up to where the model's reply starts."""
    if not tokenizer.chat_template:
        return list(tokenizer(f"{prompt}\nAnswer:\n", verbose=False)["input_ids"])
    turn = [{"role": "user", "content": prompt}]
    # A model that thinks by default, such as Qwen3, would otherwise be scored where it writes <think>.
    text = tokenizer.apply_chat_template(
        turn, add_generation_prompt=True, tokenize=False, enable_thinking=False
    )
    return list(tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])


def require_libraries(*, adapter: bool) -> None:
    for module in ("torch", "transformers", *(["peft"] if adapter else [])):
        require(module, extra="train", purpose="Scoring a local model")


class LocalModel:
    def __init__(self, model: Any, tokenizer: Any, *, batch_size: int = 4) -> None:
        self.model, self.tokenizer, self.batch_size = model, tokenizer, batch_size
        self.window: int | None = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        inner = model.get_base_model() if hasattr(model, "get_base_model") else model
        self._takes = set(inspect.signature(inner.forward).parameters)

    @classmethod
    def load(
        cls, name: str, adapter: Path | None = None, *, batch_size: int = 4, fp32: bool = False
    ) -> LocalModel:
        """On the GPU if there is one, in the precision that training would use there."""
        require_libraries(adapter=adapter is not None)
        if adapter and not (adapter / "adapter_config.json").is_file():
            raise InputError(f"{adapter}: not an adapter's folder, as it has no adapter_config.json")
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        import torch
        import transformers

        torch.set_num_threads(thread_count())
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        gpu = accelerator is not None
        precision = "fp32" if fp32 else native_precision(accelerator.type if accelerator else "cpu")
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model: Any = transformers.AutoModelForCausalLM.from_pretrained(
                name,
                dtype={"bf16": torch.bfloat16, "fp16": torch.float16, "fp32": torch.float32}[precision],
                device_map="auto" if gpu else None,
                attn_implementation=None if gpu else "eager",  # the default is slow in bf16 on a CPU
                trust_remote_code=False,
            )
            if adapter:
                import peft

                # Not merged: in bf16, that would round a small update away.
                model = peft.PeftModel.from_pretrained(model, str(adapter))
        except Exception as error:  # the libraries' errors share no narrower class
            cause = " ".join(str(error).split())[:300]
            raise ModelError(f"cannot load {name}{f' with {adapter}' if adapter else ''}: {cause}") from error
        return cls(model.eval(), tokenizer, batch_size=batch_size)

    def fits(self, prompt: str, *, reply: int = 0) -> bool:
        """Whether the window holds the prompt, and `reply` tokens more."""
        return self.window is None or len(prompt_ids(self.tokenizer, prompt)) + reply <= self.window

    def choose(self, prompts: Sequence[str], letters: Sequence[str]) -> list[int]:
        """For each prompt, the place among its letters ("ABCD") of the likeliest next token."""
        alphabet = sorted(set("".join(letters)))
        tokens = [self.tokenizer.encode(letter, add_special_tokens=False) for letter in alphabet]
        if any(len(each) != 1 for each in tokens):
            raise ModelError("this tokenizer has no single token for each option's letter")
        scores = self._in_batches(prompts, lambda inputs: self._scores(inputs, [each[0] for each in tokens]))
        return [
            max(range(len(own)), key=[row[alphabet.index(letter)] for letter in own].__getitem__)
            for row, own in zip(scores, letters, strict=True)
        ]

    def write(self, prompts: Sequence[str], *, longest: int = LONGEST_REWRITE) -> list[str]:
        """Greedy replies. One that had not ended after `longest` tokens ends in "…"."""
        ends = self.model.generation_config.eos_token_id
        ends = {*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id} - {None}

        def replies(inputs: dict[str, Any]) -> list[str]:
            settings = {"do_sample": False, "eos_token_id": sorted(ends), "pad_token_id": min(ends)}
            written = self.model.generate(**inputs, **settings, max_new_tokens=longest, use_cache=True)
            return [
                self.tokenizer.decode(row, skip_special_tokens=True).strip()
                + ("" if ends & set(row) else "…")
                for row in written[:, inputs["input_ids"].shape[1] :].tolist()
            ]

        return self._in_batches(prompts, replies)

    def _scores(self, inputs: dict[str, Any], tokens: list[int]) -> list[list[float]]:
        import torch

        positions = (inputs["attention_mask"].cumsum(1) - 1).clamp(min=0)
        # A count is much slower on a CPU. On GPUs, an index would lie on the first and be used on the last.
        last = torch.tensor([positions.shape[1] - 1]) if positions.is_cpu else 1
        wanted = {"position_ids": positions, "logits_to_keep": last, "use_cache": False}
        head, states = self.model.get_output_embeddings(), []
        with head.register_forward_pre_hook(lambda _, given: states.append(given[0][:, -1])):
            output = self.model(**inputs, **{name: wanted[name] for name in self._takes & set(wanted)})
        scores = output.logits[:, -1, tokens]
        if type(head) is torch.nn.Linear and head.bias is None and not head.weight.is_meta:
            # In bf16 two letters often tie, and the first would win. So their logits are redone in fp32.
            scores = states[-1].to(head.weight.device).float() @ head.weight[tokens].float().T
        if not scores.isfinite().all():
            raise ModelError("the model's scores are not numbers; try --fp32, or check its weights")
        return list(scores.tolist())

    def _in_batches(self, prompts: Sequence[str], run: Callable[[dict[str, Any]], list[T]]) -> list[T]:
        """Prompts of like length go together, padded on the left so that all end at the last position."""
        import torch

        encoded = [prompt_ids(self.tokenizer, prompt) for prompt in prompts]
        order, done = sorted(range(len(encoded)), key=lambda place: len(encoded[place])), dict[int, T]()
        if order and self.window and (longest := len(encoded[order[-1]])) > self.window:
            raise InputError(f"a prompt of {longest} tokens is longer than the window of {self.window}")
        for start in range(0, len(order), self.batch_size):
            places = order[start : start + self.batch_size]
            rows = [(len(encoded[places[-1]]) - len(encoded[place]), encoded[place]) for place in places]
            inputs = {
                "input_ids": [[0] * gap + row for gap, row in rows],
                "attention_mask": [[0] * gap + [1] * len(row) for gap, row in rows],
            }
            with torch.no_grad():
                tensors = {
                    name: torch.tensor(each, device=self.model.device) for name, each in inputs.items()
                }
                done |= zip(places, run(tensors), strict=True)
        return [done[place] for place in range(len(encoded))]


def native_precision(device: str) -> Literal["bf16", "fp16", "fp32"]:
    """bf16 only where it is built in. Older NVIDIA cards, such as the T4, have fp16."""
    import torch

    if device == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device == "cpu" and cpu_has_bf16() else "fp32"


def cpu_has_bf16() -> bool:
    """Whether it is built in. Emulated bf16 is slower than fp32."""
    import torch

    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))
