"""Keep Python's cycle collector out of work that only builds."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsing and reasoning keep what they make, so a collection frees nothing, yet walks all of it.

    Only the call that paused the collector resumes it. With several threads it is therefore never off for
    longer than one call, and a host that switched it off finds it still off.
    """
    if not gc.isenabled():
        yield
        return
    try:
        gc.disable()
        yield
    finally:
        gc.enable()
