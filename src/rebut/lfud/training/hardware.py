"""The device and the other processes, and what suits them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil
import torch
from accelerate import PartialState

from rebut.errors import InputError
from rebut.lfud.local import native_precision
from rebut.lfud.training.settings import Precision, Settings
from rebut.models.runtime import thread_count

DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16, "fp32": torch.float32}


class Hardware:
    """This process's share: a GPU if there is one. Each process holds the whole model."""

    def __init__(self) -> None:
        for sharding in ("FSDP", "DEEPSPEED", "MEGATRON_LM"):
            if _is_set(f"ACCELERATE_USE_{sharding}"):
                raise InputError(f"accelerate is set to use {sharding}; Rebut needs plain --multi_gpu")
        state = PartialState(cpu=_is_set("ACCELERATE_USE_CPU") or not torch.accelerator.is_available())
        self.device = torch.device(state.device)
        self.processes, self.index = int(state.num_processes), int(state.process_index)
        self.on_cpu = self.device.type == "cpu"
        if self.on_cpu and os.environ.get("REBUT_THREADS"):
            torch.set_num_threads(thread_count())

    @property
    def leads(self) -> bool:
        """Whether this is the process that writes."""
        return self.index == 0

    def precision(self, settings: Settings) -> Precision:
        """`auto` takes bf16 only where it is built in."""
        return native_precision(self.device.type) if settings.precision == "auto" else settings.precision

    def free_memory(self) -> int:
        """Bytes that this process can still take."""
        if self.device.type == "cuda":
            torch.cuda.empty_cache()
            return torch.cuda.mem_get_info(self.device)[0]
        free = min([int(psutil.virtual_memory().available), *_container_room(Path("/sys/fs/cgroup"))])
        return free // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))

    def add_up(self, tensors: Sequence[torch.Tensor]) -> None:
        """Replace each tensor with its sum over the processes."""
        if self.processes > 1:
            for pending in [torch.distributed.all_reduce(each, async_op=True) for each in tensors]:
                pending.wait()

    def agree(self, value: Any) -> list[Any]:
        """Every process's value, the leader's first."""
        values = [value] * self.processes
        if self.processes > 1:
            torch.distributed.all_gather_object(values, value)
        return values

    def close(self) -> None:
        if self.processes > 1:
            torch.distributed.destroy_process_group()


def _is_set(name: str) -> bool:
    return os.environ.get(name, "").lower() in ("1", "true")


def _container_room(cgroup: Path) -> list[int]:
    """In a container, the machine's free memory says nothing of the limit at which a process is killed."""
    try:
        limit = int((cgroup / "memory.max").read_text())
        used = dict(line.split() for line in (cgroup / "memory.stat").read_text().splitlines())
        return [limit - int(used["anon"])]
    except (OSError, ValueError, KeyError):
        return []
