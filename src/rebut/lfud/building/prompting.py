"""The instructions and demonstrations, which are data files."""

from __future__ import annotations

import tomllib
from functools import cache
from importlib.resources import files

from rebut.lfud.kinds import Kind


@cache
def instructions(*names: str) -> str:
    folder = files(__package__) / "prompts"
    return "\n\n".join((folder / f"{name}.md").read_text("utf-8").strip() for name in names)


@cache
def demonstrations(kind: Kind) -> list[list[str]]:
    """Each is a proposition, a fallacy and a valid argument."""
    return list(tomllib.loads((files(__package__) / "examples.toml").read_text("utf-8"))[kind.value])
