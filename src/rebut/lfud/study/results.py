"""What a finished run leaves behind."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from rebut.lfud.study.plan import Run
from rebut.lfud.training.stored import read_stored
from rebut.storage import write_atomically


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    text: str = Field(description="An option's letter, or task 5's rewrite.")


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["rebut-study-run/1"] = "rebut-study-run/1"
    model: str
    dataset: str
    arm: str
    seed: int
    examples: int
    losses: tuple[float, ...]
    seconds: float = Field(description="Of training and answering.")
    replies: tuple[Reply, ...]


def folder_of(run: Run, output: Path) -> Path:
    return output / "runs" / run.name


def saved(run: Run, output: Path) -> Result | None:
    path = folder_of(run, output) / "result.json"
    return read_stored(Result, path) if path.exists() else None


def save(result: Result, run: Run, output: Path) -> None:
    write_atomically(folder_of(run, output) / "result.json", result.model_dump_json() + "\n", private=False)
