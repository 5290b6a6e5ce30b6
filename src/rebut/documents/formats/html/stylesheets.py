"""The stylesheets of a page: its own, and those that were saved beside it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from rebut.documents.files import MAX_FILE_BYTES, read_bytes
from rebut.documents.web.styles import Element, applies


def stylesheets(root: Element, folder: Path | None) -> Iterator[str]:
    """Nothing is fetched, and no file outside `folder` is opened."""
    read: set[Path] = set()
    for element in root.iter("style", "link"):
        if not applies(element.get("media", "")) or element.xpath("ancestor::noscript | ancestor::template"):
            continue
        if element.tag == "style":
            yield element.text or ""
        elif folder is not None and element.get("rel", "").lower() == "stylesheet":
            address = unquote(element.get("href", "").partition("?")[0]).lstrip("/").replace("\0", "")
            path = Path(os.path.realpath(folder / address))
            if path.is_relative_to(folder.resolve()) and path not in read and os.path.isfile(path):  # noqa: PTH113 (it never raises)
                read.add(path)
                yield read_bytes(path, MAX_FILE_BYTES).decode("utf-8-sig", errors="replace")
