"""The closed word classes of data/lexicon.toml."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from typing import Any

from rebut.readers.local.network import FOLDER


@cache
def lexicon() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "lexicon.toml").read_text("utf-8"))


@cache
def cue(name: str) -> re.Pattern[str]:
    """Matches any whole word or phrase of the class."""
    return re.compile(rf"(?<![\w'-])(?:{lexicon()['cues'][name]})(?![\w-])", re.I)
