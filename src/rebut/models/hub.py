"""Downloads from the Hugging Face Hub, or from the mirror that `HF_ENDPOINT` names."""

from __future__ import annotations

import errno
import hashlib
import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from rebut.errors import ModelError

_DISK_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES}
_BUSY = {408, 429, 500, 502, 503, 504}


def download(repository: str, commit: str, checksums: Mapping[str, str], folder: Path) -> None:
    """Leave each named file in `folder`, with the given SHA-256."""
    for name, checksum in checksums.items():
        path = folder / name
        if _matches(path, checksum):
            continue
        path.unlink(missing_ok=True)
        _fetch(repository, commit, name, checksum, folder)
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


def _fetch(repository: str, commit: str, name: str, checksum: str, folder: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub as hub
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True  # the host program may have imported the library already
    copy = hub.try_to_load_from_cache(repository, name, revision=commit)
    if isinstance(copy, str) and _matches(Path(copy), checksum):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(copy, folder / name)
        return
    endpoint = os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")
    url = hub.hf_hub_url(repository, name, revision=commit, endpoint=endpoint)
    try:
        if (size := _size(url, endpoint)) > 1e7:
            print(f"Fetching {repository} ({size / 1e6:.0f} MB), on first use only", file=sys.stderr)
        # The models are public, so the user's token need not go to a mirror.
        hub.hf_hub_download(
            repository, name, revision=commit, local_dir=folder, endpoint=endpoint, token=False
        )
    except Exception as error:  # the library's HTTP client, and so its errors, change between versions
        if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
            raise
        raise ModelError(
            f"cannot fetch the model {repository} ({name}) from {endpoint}: {_cause(error)}. "
            f"The first run needs the network, or a copy of {folder.parent} from a machine that has it"
        ) from error


def _size(url: str, endpoint: str) -> int:
    """The download retries a dead server for long and then hides the cause, so this asks it once first."""
    from huggingface_hub import constants, get_hf_file_metadata

    try:
        timeout = constants.HF_HUB_ETAG_TIMEOUT
        return get_hf_file_metadata(url, token=False, timeout=timeout, endpoint=endpoint).size or 0
    except Exception as error:
        if _status(error) in _BUSY:  # the download waits for a busy server
            return 0
        raise


def _status(error: BaseException | None) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _cause(error: Exception) -> str:
    if status := _status(error) or _status(error.__cause__):
        return f"the server answered {status}"
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
