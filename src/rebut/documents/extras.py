"""Libraries that come with an extra."""

from __future__ import annotations

import importlib.util

from rebut.errors import RebutError


def require(module: str, *, extra: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise RebutError(f'{purpose} needs {module}. In a clone of Rebut, run: pip install ".[{extra}]"')
