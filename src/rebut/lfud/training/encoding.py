"""Examples as tokens. One that is longer than the window is left out and counted, never cut."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rebut.errors import ModelError
from rebut.lfud.local import prompt_ids
from rebut.lfud.training.examples import Example, Say


@dataclass(frozen=True)
class Encoded:
    tokens: tuple[int, ...]
    answer_size: int  #: the last tokens, which alone count in the loss


class Encoder:
    def __init__(self, tokenizer: Any, config: Any, window: int) -> None:
        self.tokenizer = tokenizer
        self.window = min(window, getattr(config.get_text_config(), "max_position_embeddings", 0) or window)
        self._end = _end_of_turn(tokenizer)

    def encode(self, example: Example) -> Encoded:
        """The prompt has the very tokens that `bench` will give the model."""
        words = self.tokenizer(example.answer, add_special_tokens=False, split_special_tokens=True)
        answer = (*words["input_ids"], self._end)
        return Encoded((*prompt_ids(self.tokenizer, example.prompt), *answer), len(answer))

    def fitting(self, examples: Sequence[Example], what: str, say: Say) -> list[tuple[Example, Encoded]]:
        """Those that fit the window, with their tokens. `what` names the examples in the warning."""
        encoded = [(example, self.encode(example)) for example in examples]
        if ids := [example.id for example, each in encoded if len(each.tokens) > self.window]:
            some = ", ".join(ids[:3]) + (", ..." if len(ids) > 3 else "")
            say(
                f"warning: left out {len(ids)} of {len(examples)} {what}, "
                f"longer than the window of {self.window} tokens: {some}"
            )
        return [(example, each) for example, each in encoded if len(each.tokens) <= self.window]


def _end_of_turn(tokenizer: Any) -> int:
    """What the chat template puts after an answer, which is not always the end-of-text token."""
    if tokenizer.chat_template:
        mark = "ANSWER_ENDS_HERE"
        turns = [{"role": "user", "content": "?"}, {"role": "assistant", "content": mark}]
        after = tokenizer.apply_chat_template(turns, tokenize=False).rpartition(mark)[2].strip()
        for token in tokenizer(after, add_special_tokens=False)["input_ids"][:1]:
            if token in tokenizer.added_tokens_decoder:
                return int(token)
    if tokenizer.eos_token_id is None:
        raise ModelError(f"the tokenizer of {tokenizer.name_or_path} has no token that ends an answer")
    return int(tokenizer.eos_token_id)
