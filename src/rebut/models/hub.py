"""Downloads from the Hugging Face Hub, or from the mirror that `HF_ENDPOINT` names."""

from __future__ import annotations

import errno
import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from rebut.errors import ModelError

_DISK_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES}


def download(repository: str, commit: str, checksums: Mapping[str, str], folder: Path) -> None:
    """Leave each named file in `folder`, with the given SHA-256."""
    for name, checksum in checksums.items():
        path = folder / name
        if _matches(path, checksum):
            continue
        path.unlink(missing_ok=True)
        _fetch(repository, commit, name, folder)
        if not _matches(path, checksum):
            path.unlink(missing_ok=True)
            raise ModelError(
                f"cannot fetch the model {repository}: {name} arrived damaged (wrong SHA-256). Try again"
            )


def _matches(path: Path, checksum: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == checksum


def _fetch(repository: str, commit: str, name: str, folder: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub as hub
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True  # the host program may have imported the library already
    endpoint = os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")
    url = hub.hf_hub_url(repository, name, revision=commit, endpoint=endpoint)
    try:
        # The download retries a dead server for a long time and then hides the cause; this asks once.
        size = hub.get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT, endpoint=endpoint).size
        if size and size > 1e7:
            print(f"Fetching {repository} ({size / 1e6:.0f} MB), on first use only", file=sys.stderr)
        hub.hf_hub_download(repository, name, revision=commit, local_dir=folder, endpoint=endpoint)
    except Exception as error:  # the library's HTTP client, and so its errors, change between versions
        if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
            raise
        raise ModelError(
            f"cannot fetch the model {repository} ({name}) from {endpoint}: {_cause(error)}. "
            f"The first run needs the network, or a copy of {folder.parent} from a machine that has it"
        ) from error


def _cause(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status:
        return f"the server answered {status}"
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
