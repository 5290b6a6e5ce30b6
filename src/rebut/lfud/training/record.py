"""`training.json`: what a folder's weights were trained on, and how it went."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field

from rebut.errors import InputError
from rebut.lfud.training.settings import Precision, Settings
from rebut.lfud.training.stored import read_stored
from rebut.storage import write_atomically

NAME, CHECKPOINT, _LOCK = "training.json", "checkpoint.pt", ".lock"


class Training(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["rebut-training/1"] = "rebut-training/1"
    model: str
    settings: Settings
    seed: int
    data: str = Field(description="A digest of the examples.")
    source: dict[str, str] = Field(description="The options that chose them.")
    examples: int = Field(description="Those that fit the window.")
    too_long: tuple[str, ...] = Field(description="The ids of the others.")
    steps: int
    device: str
    processes: int
    precision: Precision
    losses: tuple[float, ...] = Field(default=(), description="Each step's mean over its answers' tokens.")
    seconds: float = 0
    finished: bool = False

    def identity(self) -> dict[str, object]:
        return {"model": self.model, "data": self.data, "seed": self.seed, **self.settings.essentials()}

    def save(self, folder: Path) -> None:
        write_atomically(folder / NAME, self.model_dump_json(indent=2) + "\n", private=False)


def require_usable(folder: Path, own: str = NAME) -> None:
    """Refuse a folder whose files training could overwrite. One that holds `own` is from an earlier run."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"cannot write to {folder}: it is a file, not a folder")
    if not (folder / own).exists() and any(not each.name.startswith(".") for each in folder.glob("*")):
        raise InputError(f"cannot write to {folder}: it holds other files; name a new or an empty folder")


def earlier(folder: Path, wanted: Training) -> Training | None:
    """The record of the same run, if `folder` has any of its work."""
    if not (folder / NAME).exists():
        return None
    found = read_stored(Training, folder / NAME)
    if not found.finished and not (folder / CHECKPOINT).exists():
        return None
    old, new = found.identity(), wanted.identity()
    changes = [
        "other examples" if name == "data" else f"{name.replace('_', ' ')} {old[name]}, not {new[name]}"
        for name in old
        if old[name] != new[name]
    ]
    if changes:
        raise InputError(
            f"{folder} holds another run ({'; '.join(changes)}): name a new folder, or delete it"
        )
    return found


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {folder}") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    with lock:
        yield
