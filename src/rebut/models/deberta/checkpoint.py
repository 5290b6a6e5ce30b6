"""A safetensors file, read one tensor at a time. Mapping it would count all of it towards peak memory."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rebut.models.runtime import Floats

_TYPES = {"F16": "<f2", "F32": "<f4"}


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            self._header = json.loads(file.read(header_size))
        self._data_start = 8 + header_size

    def stored(self, name: str) -> NDArray[Any]:
        """The tensor in the precision that the file has."""
        entry = self._header[name]
        start, end = entry["data_offsets"]
        dtype = np.dtype(_TYPES[entry["dtype"]])
        count = (end - start) // dtype.itemsize
        return np.fromfile(self._path, dtype, count, offset=self._data_start + start).reshape(entry["shape"])

    def affine(self, name: str) -> tuple[Floats, Floats]:
        """The weight and bias of a linear or normalising layer."""
        return self.stored(f"{name}.weight").astype(np.float32), self.stored(f"{name}.bias").astype(
            np.float32
        )


class Adapted(Checkpoint):
    """A checkpoint with a low-rank adapter added to its linear layers (Hu et al., 2021, "LoRA")."""

    def __init__(self, path: Path, adapter: Mapping[str, NDArray[Any]]) -> None:
        super().__init__(path)
        self._adapter = adapter

    def affine(self, name: str) -> tuple[Floats, Floats]:
        weight, bias = super().affine(name)
        if f"{name}.up" not in self._adapter:
            return weight, bias
        # In 64 bits, so that the CPU's order of summing cannot tip the rounding of a weight.
        up, down = (self._adapter[f"{name}.{half}"].astype(np.float64) for half in ("up", "down"))
        return (weight + up @ down).astype(np.float32), bias
