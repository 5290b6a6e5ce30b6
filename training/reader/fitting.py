"""Store trained networks where the local reader loads them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from torch import nn

from rebut.readers.local.network import FOLDER, members


def save(name: str, networks: Sequence[nn.Module]) -> None:
    arrays = {
        f"{index}/{key}": value.detach().numpy().astype(np.float16)
        for index, network in enumerate(networks)
        for key, value in network.state_dict().items()
    }
    np.savez(FOLDER / f"{name}.npz", **arrays)
    members.cache_clear()
