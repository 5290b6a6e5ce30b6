"""The judges' network, and storing trained networks where the local reader loads them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from rebut.readers.local.network import FOLDER, members


class Judge(nn.Module):
    def __init__(self, states: torch.Tensor, hints: int, hidden: int) -> None:
        super().__init__()
        self.register_buffer("centre", states.mean(0))
        self.register_buffer("spread", states.std(0) + 0.05)
        self.register_buffer("temperature", torch.ones(1))
        self.read = nn.Linear(states.shape[1], hidden)
        self.hint = nn.Linear(hints, hidden, bias=False)
        self.direct = nn.Linear(hints, 3, bias=False)
        self.out = nn.Linear(hidden, 3)
        self.drop = nn.Dropout(0.4)

    def standardised(self, states: torch.Tensor) -> torch.Tensor:
        return (states - self.centre) / self.spread

    def forward(self, standardised: torch.Tensor, hints: torch.Tensor) -> torch.Tensor:
        hidden = self.read(standardised) + self.hint(hints)
        return (self.out(self.drop(hidden.relu())) + self.direct(hints)) / self.temperature


def save(name: str, networks: Sequence[nn.Module]) -> None:
    arrays = {
        f"{index}/{key}": value.detach().numpy().astype(np.float16)
        for index, network in enumerate(networks)
        for key, value in network.state_dict().items()
    }
    np.savez(FOLDER / f"{name}.npz", **arrays)
    members.cache_clear()
