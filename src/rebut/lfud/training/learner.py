"""A model with its optimiser: one step, and the checkpoint of where it is."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from peft.helpers import disable_input_dtype_casting

from rebut.errors import InputError, ModelError, RebutError
from rebut.lfud.training.batches import answer_loss, passes
from rebut.lfud.training.encoding import Encoded
from rebut.lfud.training.hardware import DTYPES, Hardware
from rebut.lfud.training.memory import Plan
from rebut.lfud.training.packing import packed_loss

_FORMAT = "rebut-checkpoint/1"


class Learner:
    """AdamW with no weight decay, and gradients clipped to a norm of 1, as in transformers' `Trainer`."""

    def __init__(self, model: Any, plan: Plan, hardware: Hardware) -> None:
        self.model, self.plan, self.hardware = model, plan, hardware
        self.weights = {name: each for name, each in model.named_parameters() if each.requires_grad}
        self.optimizer = torch.optim.AdamW(
            self.weights.values(), weight_decay=0, fused=hardware.device.type in ("cpu", "cuda")
        )
        self.scaler = torch.amp.GradScaler(hardware.device.type, enabled=plan.precision == "fp16")
        self.losses: list[float] = []
        self.seconds = 0.0

    def step(self, examples: Sequence[Encoded], rate: float) -> None:
        """Every process is given the whole step, and computes its share."""
        started, hardware = time.monotonic(), self.hardware
        share = sorted(examples, key=lambda each: len(each.tokens))[hardware.index :: hardware.processes]
        loss = self._gradients(share, sum(each.answer_size for each in examples))
        hardware.add_up([loss, *(each.grad for each in self.weights.values())])
        if not math.isfinite(loss.item()):
            raise ModelError(
                f"training diverged: the loss at step {len(self.losses) + 1} is {loss.item()}. "
                "Try a lower learning rate, or fp32 precision"
            )
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.losses.append(loss.item())
        self.seconds += time.monotonic() - started

    def rehearse(self, examples: Sequence[Encoded]) -> None:
        """Take the memory of the largest pass now, and learn nothing from it."""
        self._gradients(next(passes(examples, self.plan.pass_tokens)), 1)

    def _gradients(self, examples: Sequence[Encoded], answer_tokens: int) -> torch.Tensor:
        device, precision = self.hardware.device, self.plan.precision
        loss_of = packed_loss if self.plan.packed else answer_loss
        for each in self.weights.values():  # zeros, since a process may have no share of a short step
            each.grad = torch.zeros_like(each) if each.grad is None else each.grad.zero_()
        total = torch.zeros((), device=device)
        self.scaler.scale(total)  # which starts the scaler, share or no share
        # Under autocast, peft would copy each layer's input to fp32 only for it to be copied back.
        with disable_input_dtype_casting(self.model, active=precision != "fp32"):
            for group in passes(examples, self.plan.pass_tokens):
                with nullcontext() if precision == "fp32" else torch.autocast(device.type, DTYPES[precision]):
                    loss = loss_of(self.model, group) / answer_tokens
                torch.autograd.backward(self.scaler.scale(loss))
                total += loss.detach()
        return total

    def save(self, path: Path) -> None:
        """In one step, so that a kill leaves the checkpoint before."""
        state = {
            "format": _FORMAT,
            "weights": {name: each.detach() for name, each in self.weights.items()},
            "moments": self.optimizer.state_dict()["state"],
            "scaler": self.scaler.state_dict(),
            "losses": self.losses,
            "seconds": self.seconds,
        }
        draft = path.with_name(f".{path.name}.tmp")
        try:
            with draft.open("wb") as file:
                torch.save(state, file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except (OSError, RuntimeError) as error:
            raise RebutError(f"cannot write {path}: {error}") from error
        finally:
            draft.unlink(missing_ok=True)

    def restore(self, path: Path) -> None:
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
            if state["format"] != _FORMAT:
                raise ValueError(state["format"])
            with torch.no_grad():
                for name, each in self.weights.items():
                    each.copy_(state["weights"][name])
        except Exception as error:  # a damaged archive fails in many ways
            raise InputError(f"{path}: damaged, or from another version; delete it to start again") from error
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state["moments"]})
        if state["scaler"]:
            self.scaler.load_state_dict(state["scaler"])
        self.losses, self.seconds = state["losses"], state["seconds"]
