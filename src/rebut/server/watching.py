"""Keeping a server's policies in step with their files."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rebut.server.library import Library

INTERVAL = 1.0
_log = logging.getLogger("rebut.server")


@contextmanager
def watching(library: Library, interval: float = INTERVAL) -> Iterator[None]:
    """It polls, since events do not reach a container from every kind of mounted folder."""
    stop = threading.Event()

    def watch() -> None:
        while not stop.wait(interval):
            try:
                library.refresh()
            except Exception as error:  # one surprise must not end all later reloading
                _log.error("unexpected %s while looking for changed policies", type(error).__name__)

    threading.Thread(target=watch, name="rebut-watcher", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
