"""ONNX Runtime sessions, set up for a machine that other programs use too."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from rebut.errors import InputError, ModelError

Floats = NDArray[np.float32]
T = TypeVar("T")

MOST_DEFAULT_THREADS = 8  # short inputs do not have the work to feed more


def thread_count() -> int:
    """`REBUT_THREADS`, else the cores that this process may use."""
    if chosen := os.environ.get("REBUT_THREADS", "").strip():
        if not (chosen.isdecimal() and 1 <= int(chosen) <= 1024):
            raise InputError(f"REBUT_THREADS must be a whole number from 1 to 1024, not {chosen!r}")
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_THREADS)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def standardise(vectors: Floats) -> Floats:
    return np.asarray((vectors - vectors.mean(-1, keepdims=True)) / (vectors.std(-1, keepdims=True) + 1e-6))


def damaged(path: Path, error: Exception) -> ModelError:
    cause = str(error).strip().partition("\n")[0]
    return ModelError(f"cannot load {path}: {cause}. Delete {path.parent} to fetch the model again")


class Session:
    """One graph, ready to run from any thread."""

    def __init__(self, path: Path, *, threads: int, optimize: bool) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
        try:
            import onnxruntime as ort
        except ImportError as error:
            raise ModelError(
                f"the local reader needs onnxruntime ({error}). On an Intel Mac it exists only up to "
                "Python 3.13: install Rebut there, or read with --llm"
            ) from error

        ort.disable_telemetry_events()
        options = ort.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # it would keep a plan for every input length
        options.log_severity_level = 4  # faults arrive as exceptions
        if not optimize:
            options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._path = path
        try:
            self._session = ort.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # the library's errors share no narrower class
            raise damaged(path, error) from error

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> list[Floats]:
        try:
            return list(self._session.run(None, inputs))
        except Exception as error:
            raise ModelError(f"the model {self._path} failed: {error}") from error


class Once(Generic[T]):
    """A value that is made on first use, by one thread. A failure is not remembered."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self._value: T | None = None

    def get(self) -> T:
        with self._lock:
            if self._value is None:
                self._value = self._make()
            return self._value
