"""A pass as one row of tokens, with no padding, in which examples that open alike share their opening.

A token's states depend only on the tokens before it, so the loss and gradient are those of a padded batch.
Attention alone looks across tokens, and for it the row is spread out into that batch again.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import AttentionInterface

from rebut.lfud.training.encoding import Encoded

ATTENTION = "rebut_packed"
# Those in which nothing but plain causal attention joins the tokens.
FAMILIES = ("llama", "mistral", "qwen2", "qwen3")


@dataclass(frozen=True)
class Row:
    tokens: torch.Tensor
    positions: torch.Tensor  #: each token's place in its examples
    owners: torch.Tensor  #: the first example that has each token
    paths: torch.Tensor  #: for each example, the places of its tokens in the row, padded on the right

    @classmethod
    def of(cls, group: Sequence[Encoded]) -> Row:
        """An example's last token is only ever predicted, so it is left out."""
        places: dict[tuple[int, int], int] = {}
        columns: list[tuple[int, int, int]] = []
        paths = []
        for owner, each in enumerate(group):
            place, path = -1, []
            for position, token in enumerate(each.tokens[:-1]):
                place = places.setdefault((place, token), len(places))
                if place == len(columns):
                    columns.append((token, position, owner))
                path.append(place)
            paths.append(torch.tensor(path))
        tokens, positions, owners = torch.tensor(columns).T
        return cls(tokens, positions, owners, torch.nn.utils.rnn.pad_sequence(paths, batch_first=True))


def longest_allowed(config: Any) -> float:
    """The most tokens in an example to which the model's attention is plain."""
    return (getattr(config, "sliding_window", None) or math.inf) if config.model_type in FAMILIES else 0


def enable(model: Any) -> None:
    AttentionInterface.register(ATTENTION, _attend)
    model.set_attn_implementation(ATTENTION)


def packed_loss(model: Any, group: Sequence[Encoded]) -> torch.Tensor:
    """The sum of the cross-entropies of the answers' tokens."""
    row = Row.of(group)
    places = [
        path[: len(each.tokens) - 1][-each.answer_size :] for path, each in zip(row.paths, group, strict=True)
    ]
    targets = [token for each in group for token in each.tokens[-each.answer_size :]]
    logits = model(
        input_ids=row.tokens[None],
        position_ids=row.positions[None],
        logits_to_keep=torch.cat(places),
        use_cache=False,
        row=row,
    ).logits
    return torch.nn.functional.cross_entropy(logits[0], torch.tensor(targets), reduction="sum")


def _attend(
    _module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: None = None,
    *,
    row: Row,
    scaling: float,
    dropout: float = 0.0,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """The states come as [1, head, token, width], and go back as [1, token, head, width]."""

    def spread(states: torch.Tensor) -> torch.Tensor:
        by_token = states.squeeze(0).transpose(0, 1).index_select(0, row.paths.flatten())
        return by_token.view(*row.paths.shape, *by_token.shape[1:]).transpose(1, 2)

    mixed = torch.nn.functional.scaled_dot_product_attention(
        spread(query), spread(key), spread(value), None, dropout, True, scale=scaling, enable_gqa=True
    )
    own = row.owners * row.paths.shape[1] + row.positions
    return mixed.transpose(1, 2).flatten(0, 1).index_select(0, own)[None], None
