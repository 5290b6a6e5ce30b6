"""The trained weights that ship with the local reader, and the few functions needed to run them."""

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


def sigmoid(scores: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))


def standardise(vectors: Array) -> Array:
    return np.asarray((vectors - vectors.mean(-1, keepdims=True)) / (vectors.std(-1, keepdims=True) + 1e-6))
