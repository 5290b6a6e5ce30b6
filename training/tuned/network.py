"""DeBERTa-v3 with a low-rank adapter and linear heads, written for training fast.

transformers gathers each attention score from a table of positions. Here the scores for all distances are
made by one product and then skewed into place (Huang et al., 2018), which has a much cheaper gradient.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

LINEARS = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_HEAD_WIDTH, _BUCKETS, _WINDOW, _EPSILON, _DROPOUT = 64, 256, 512, 1e-7, 0.1


def _buckets(length: int, device: torch.device) -> Tensor:
    """The row of the relative embeddings for each distance from `-length` to `length - 1`."""
    offset, near = torch.arange(-length, length, device=device), _BUCKETS // 2
    far = torch.log(offset.abs().clamp(min=near).double() / near) / math.log((_WINDOW - 1) / near)
    bucket = torch.where(offset.abs() <= near, offset, offset.sign() * (torch.ceil(far * (near - 1)) + near))
    return (bucket.long() + _BUCKETS).clamp(0, 2 * _BUCKETS - 1)


def _skewed(scores: Tensor) -> Tensor:
    """From [..., n, 2n], the [..., n, n] whose (i, j) is the input's (i, n + j - i)."""
    length = scores.shape[-2]
    flat = scores.flatten(-2)[..., length:]
    return flat.unflatten(-1, (length, 2 * length - 1))[..., :length]


class Network(nn.Module):
    """The first `fixed` layers get no adapter, which makes training faster."""

    def __init__(self, pretrained: Mapping[str, Tensor], rank: int, outputs: int, fixed: int = 0) -> None:
        super().__init__()
        self.dtype = torch.bfloat16
        self.frozen = {
            name.removeprefix("deberta."): weight.float()
            if "LayerNorm" in name or "embed" in name
            else weight.to(self.dtype)
            for name, weight in pretrained.items()
        }
        self.depth = sum(name.endswith("intermediate.dense.weight") for name in pretrained)
        self.names = [f"encoder.layer.{at}.{each}" for at in range(fixed, self.depth) for each in LINEARS]
        shapes = [self.frozen[f"{name}.weight"].shape for name in self.names]
        self.ups = nn.ParameterList(torch.zeros(rows, rank) for rows, _ in shapes)
        self.downs = nn.ParameterList(
            torch.randn(rank, columns) / math.sqrt(columns) for _, columns in shapes
        )
        self.heads = nn.Linear(shapes[0][0], outputs)

    def adapter(self) -> dict[str, Tensor]:
        """Under the names that `rebut.models.deberta.checkpoint.Adapted` looks for."""
        found = {"heads.weight": self.heads.weight, "heads.bias": self.heads.bias}
        for name, up, down in zip(self.names, self.ups, self.downs, strict=True):
            found |= {f"deberta.{name}.up": up, f"deberta.{name}.down": down}
        return found

    def forward(self, ids: Tensor) -> Tensor:
        """[batch, tokens] to [batch, tokens, outputs]. Token 0 is padding."""
        padding = torch.where(ids == 0, -1e4, 0.0).to(self.dtype)[:, None, None, :]
        states = self._norm(self.frozen["embeddings.word_embeddings.weight"][ids], "embeddings.LayerNorm")
        relative = self._norm(self.frozen["encoder.rel_embeddings.weight"], "encoder.LayerNorm").to(
            self.dtype
        )
        rows = _buckets(ids.shape[1], ids.device)
        # A query at i and a key at j use the row for i - j, whichever of the two supplies the content.
        by_query, by_key = relative[rows.flip(0).roll(1)], relative[rows]
        states = self._drop(states)
        for at in range(self.depth):
            states = self._layer(at, states, by_query, by_key, padding)
        return self.heads(self._drop(states))

    def _layer(self, at: int, states: Tensor, by_query: Tensor, by_key: Tensor, padding: Tensor) -> Tensor:
        query, key, value, mix, widen, narrow = (self._linear(at, each) for each in LINEARS)
        name, scale = f"encoder.layer.{at}", (3 * _HEAD_WIDTH) ** -0.5

        def split(rows: Tensor) -> Tensor:
            return rows.unflatten(-1, (-1, _HEAD_WIDTH)).transpose(-3, -2)

        narrowed = states.to(self.dtype)
        queries, keys, values = split(query(narrowed) * scale), split(key(narrowed)), split(value(narrowed))
        to_position = _skewed(queries @ split(key(by_query)).mT)
        bias = to_position + _skewed(keys @ split(query(by_key) * scale).mT).mT + padding
        attended = F.scaled_dot_product_attention(queries, keys, values, bias.contiguous(), scale=1.0)
        attended = mix(attended.transpose(1, 2).flatten(2))
        states = self._norm(states + self._drop(attended), f"{name}.attention.output.LayerNorm")
        inner = narrow(F.gelu(widen(states.to(self.dtype))))
        return self._norm(states + self._drop(inner), f"{name}.output.LayerNorm")

    def _linear(self, at: int, part: str) -> Callable[[Tensor], Tensor]:
        name = f"encoder.layer.{at}.{part}"
        weight, bias = self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
        if name not in self.names:
            return lambda rows: F.linear(rows, weight, bias)
        up, down = (each[self.names.index(name)].to(self.dtype) for each in (self.ups, self.downs))
        if weight.is_cuda:  # a GPU prefers one large product, and a CPU the fewest operations
            merged = torch.addmm(weight, up, down)
            return lambda rows: F.linear(rows, merged, bias)
        return lambda rows: F.linear(rows, weight, bias) + F.linear(F.linear(rows, down), up)

    def _norm(self, states: Tensor, name: str) -> Tensor:
        gain, shift = self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
        return F.layer_norm(states, gain.shape, gain, shift, _EPSILON)

    def _drop(self, states: Tensor) -> Tensor:
        return F.dropout(states, _DROPOUT, self.training and states.is_cuda)  # a CPU never gets to overfit
