"""How to train. The learning rate and the batch size are the paper's; it gives no others."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Method = Literal["lora", "full"]
Precision = Literal["bf16", "fp16", "fp32"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    method: Method = "lora"
    learning_rate: float = Field(default=2.5e-5, gt=0, description="At the first step. It falls evenly to 0.")
    batch_size: int = Field(default=8, ge=1, description="Examples in a step, over all processes.")
    epochs: int = Field(default=1, ge=1)
    max_steps: int | None = Field(default=None, ge=1, description="End here, if the epochs have more steps.")
    rank: int = Field(default=8, ge=1, description="LoRA's, on every linear layer but the output.")
    top_layers: int | None = Field(default=None, ge=1, description="Put LoRA on only so many last layers.")
    window: int = Field(default=2048, ge=1, description="Tokens in an example, if the model allows as many.")
    precision: Literal["auto"] | Precision = "auto"
    save_every: int = Field(default=25, ge=1, description="Steps between checkpoints.")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.top_layers and self.method == "full":
            raise ValueError("`top_layers` is for LoRA, and `method` is full")
        return self

    def essentials(self) -> dict[str, object]:
        """Those that make it another run if they change. A run may resume on other hardware."""
        return self.model_dump(exclude={"precision", "save_every"})
