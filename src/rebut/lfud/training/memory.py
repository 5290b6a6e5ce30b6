"""Whether a model will fit, from its configuration alone: before its weights are fetched."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rebut.errors import ModelError
from rebut.lfud.training import packing
from rebut.lfud.training.settings import Precision, Settings

# Tokens in a pass. On a CPU small passes are the fastest, as they stay in the cache and pad little.
_BUDGETS = {True: (384,), False: (8192, 4096, 2048, 1024, 512)}
_PACKED_BUDGETS = (768, 384)  # a packed pass has no padding, and shares more if it is larger
_MARGIN = 1.1


@dataclass(frozen=True)
class Size:
    frozen: int  #: parameters
    trained: int
    layers: int
    hidden: int
    inner: int  #: the feed-forward layer's width
    heads: int
    vocabulary: int
    packs_to: float = 0  #: the longest example that can be packed with others

    @classmethod
    def of(cls, model: Any) -> Size:
        config = model.config.get_text_config()
        trained = sum(each.numel() for each in model.parameters() if each.requires_grad)
        return cls(
            frozen=sum(each.numel() for each in model.parameters()) - trained,
            trained=trained,
            layers=config.num_hidden_layers,
            hidden=config.hidden_size,
            inner=getattr(config, "intermediate_size", None) or 4 * config.hidden_size,
            heads=getattr(config, "num_attention_heads", 0),
            vocabulary=config.vocab_size,
            packs_to=packing.longest_allowed(config),
        )


@dataclass(frozen=True)
class Plan:
    precision: Precision
    pass_tokens: int
    recompute: bool  #: keep only each layer's input, and compute the rest again for the gradient
    on_cpu: bool
    packed: bool = False

    @property
    def attention(self) -> str | None:
        """On a CPU, torch's fused attention takes over twice as long in 16 bits as the plain one."""
        return "eager" if self.on_cpu and self.precision != "fp32" else None

    def needs(self, size: Size, longest: int) -> int:
        """An estimate in bytes. A trained weight is fp32, with a gradient, Adam's two moments and a copy."""
        width = 4 if self.precision == "fp32" else 2
        weights = size.frozen * width + size.trained * (16 + width)
        layer = (10 * size.hidden + 4 * size.inner) * width + 16 * size.hidden
        if self.attention:
            layer += size.heads * longest * (4 + width)
        kept = layer + size.layers * size.hidden * 4 if self.recompute else layer * size.layers
        return round(_MARGIN * (weights + max(self.pass_tokens, longest) * (kept + 12 * size.vocabulary)))


def fit(
    name: str, size: Size, settings: Settings, precision: Precision, *, longest: int, free: int, on_cpu: bool
) -> Plan:
    """The fastest plan that fits in `free` bytes."""
    packed = on_cpu and precision == "fp32" and longest <= size.packs_to
    plans = [
        Plan(precision, min(budget, settings.batch_size * longest), recompute, on_cpu, packed)
        for recompute in (False, True)
        for budget in (_PACKED_BUDGETS if packed else _BUDGETS[on_cpu])
    ]
    for plan in plans:
        if plan.needs(size, longest) <= free:
            return plan
    ways = [
        *(["LoRA"] if settings.method == "full" else []),
        *(["bf16 precision"] if precision == "fp32" else []),
        "a smaller window",
    ]
    raise ModelError(
        f"{name} will not fit: training it needs about {plans[-1].needs(size, longest) / 1e9:.1f} GB, and "
        f"{free / 1e9:.1f} GB of {'main' if on_cpu else 'GPU'} memory is free. "
        f"Try {', '.join(ways)} or a smaller model"
    )
