"""The instructions, which are data files, and the material that goes with them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files


@cache
def instructions(*names: str) -> str:
    folder = files(__package__) / "prompts"
    return "\n\n".join((folder / f"{name}.md").read_text("utf-8").strip() for name in names)


def line(**fields: object) -> str:
    """One JSON line. Users' text is only ever a string in one, so it cannot pose as the prompt's own."""
    kept = {name: value for name, value in fields.items() if value not in (None, "", [], ())}
    return json.dumps(kept, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()


def material(sections: Mapping[str, Iterable[str]]) -> str:
    """The sections that have any lines, each under its title."""
    bodies = {title: "\n".join(lines) for title, lines in sections.items()}
    return "\n\n".join(f"# {title}\n{body}" for title, body in bodies.items() if body)
