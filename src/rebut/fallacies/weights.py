"""The trained weights of the local finder, which `training/fallacies` rebuilds."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from functools import cache
from typing import TypeAlias

import numpy as np

from rebut.fallacies.kinds import DATA
from rebut.models.runtime import Floats

Weights: TypeAlias = Mapping[str, Floats]
FILE = DATA / "finder.npz"


@cache
def shipped() -> Weights:
    with np.load(FILE) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


@cache
def revision() -> str:
    return hashlib.sha256(FILE.read_bytes()).hexdigest()[:12]
