"""The trained weights that ship with the local reader."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Parameters = Mapping[str, Array]
FOLDER = Path(__file__).parent / "data"


@cache
def members(name: str) -> tuple[Parameters, ...]:
    """The networks of an ensemble, stored under keys of the form "member/parameter"."""
    found: dict[str, dict[str, Array]] = {}
    with np.load(FOLDER / f"{name}.npz") as stored:
        for key in stored.files:
            member, parameter = key.split("/")
            found.setdefault(member, {})[parameter] = stored[key].astype(np.float32)
    return tuple(found.values())
