"""What each kind of fallacy covers, and why it fails."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rebut.fallacies.finding import Kind

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Description:
    covers: str
    why: str


@cache
def descriptions() -> dict[Kind, Description]:
    table = tomllib.loads((DATA / "kinds.toml").read_text("utf-8"))
    return {kind: Description(**table[kind]) for kind in Kind}
