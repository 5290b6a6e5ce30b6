"""The kinds of fallacy, under the names that the data sets give them."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from importlib.resources import files

from rebut.fallacies import Kind

__all__ = ["TWELVE", "Kind", "definition_of", "kind_named", "name_of"]

#: The paper leaves out equivocation, which its model could not write.
TWELVE: tuple[Kind, ...] = tuple(kind for kind in Kind if kind is not Kind.EQUIVOCATION)
_LOGIC_NAMES = {"fallacy_of_logic": Kind.DEDUCTIVE_FALLACY, "intentional": Kind.INTENTIONAL_FALLACY}


def kind_named(name: str) -> Kind:
    """The kind that LFUD or LOGIC calls `name`. Any other name raises `ValueError`."""
    key = re.sub(r"[\s_-]+", "_", name.strip().lower())
    if key not in (*Kind, *_LOGIC_NAMES):
        raise ValueError(f"not a kind of fallacy; the kinds are {', '.join(map(name_of, Kind))}")
    return _LOGIC_NAMES.get(key) or Kind(key)


def name_of(kind: Kind) -> str:
    return kind.value.replace("_", " ")


def definition_of(kind: Kind) -> str:
    return _definitions()[kind.value]


@cache
def _definitions() -> dict[str, str]:
    return tomllib.loads(files("rebut.lfud").joinpath("kinds.toml").read_text("utf-8"))
