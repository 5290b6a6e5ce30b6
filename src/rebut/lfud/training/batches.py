"""Which examples make each step, and the loss on them."""

from __future__ import annotations

import inspect
import random
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from rebut.lfud.training.encoding import Encoded
from rebut.lfud.training.settings import Settings

_IGNORED = -100


def schedule(examples: Sequence[Encoded], settings: Settings, seed: int) -> list[list[Encoded]]:
    """Every step's examples. They depend on the seed alone, so a step's number says where a run is."""
    chance, size, steps = random.Random(seed), settings.batch_size, []
    for _ in range(settings.epochs):
        order = chance.sample(list(examples), len(examples))
        steps += [order[start : start + size] for start in range(0, len(order), size)]
        if settings.max_steps and len(steps) >= settings.max_steps:
            break
    return steps[: settings.max_steps]


def passes(step: Sequence[Encoded], budget: int) -> Iterator[list[Encoded]]:
    """A step in groups of like length, each of at most `budget` tokens with its padding, or one example.

    The groups' gradients add up to the step's, so this changes only the time and the memory that it takes.
    """
    group: list[Encoded] = []
    for example in sorted(step, key=lambda each: -len(each.tokens)):
        if group and (len(group) + 1) * len(group[0].tokens) > budget:
            yield group
            group = []
        group.append(example)
    if group:
        yield group


def answer_loss(model: Any, group: Sequence[Encoded]) -> torch.Tensor:
    """The sum of the cross-entropies of the answers' tokens."""
    width = max(len(each.tokens) for each in group) - 1
    inputs = torch.zeros(len(group), width, dtype=torch.long)
    targets = torch.full_like(inputs, _IGNORED)
    for row, each in enumerate(group):
        tokens, end = torch.tensor(each.tokens), len(each.tokens) - 1
        inputs[row, :end] = tokens[:-1]
        targets[row, end - each.answer_size : end] = tokens[-each.answer_size :]
    places = (targets != _IGNORED).any(0).nonzero().flatten().to(model.device)
    inputs, targets = inputs.to(model.device), targets.to(model.device)
    # No token attends to a later one, so padding on the right needs no mask.
    given = {"input_ids": inputs, "attention_mask": torch.ones_like(inputs), "use_cache": False}
    base = model.get_base_model() if hasattr(model, "get_base_model") else model
    if "logits_to_keep" in inspect.signature(base.forward).parameters:
        logits = model(**given, logits_to_keep=places).logits
    else:
        logits = model(**given).logits[:, places]
    return torch.nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), targets[:, places].flatten(), ignore_index=_IGNORED, reduction="sum"
    )
