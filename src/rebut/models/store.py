"""Models in the cache: fetched and built once, then found whole or not at all."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from rebut.errors import ModelError
from rebut.storage import cache_dir, write_atomically

MANIFEST = "manifest.json"
FORMAT = "rebut-model/1"


@dataclass(frozen=True)
class Recipe:
    """Where a model comes from, and how its download becomes the files that Rebut runs."""

    repository: str
    commit: str
    checksums: Mapping[str, str]  # each file to fetch, with its SHA-256
    build: Callable[[Path, Path], None]  # reads the first folder and fills the second
    edition: int  # goes up whenever `build` would write something else

    @property
    def revision(self) -> str:
        return f"{self.repository}@{self.commit}"

    @property
    def folder(self) -> Path:
        name = self.repository.rpartition("/")[2]
        return cache_dir().absolute() / "models" / f"{name}-{self.commit[:12]}-{self.edition}"


def provide(recipe: Recipe) -> Path:
    """The folder of the built model. Only the first call on a machine uses the network or writes."""
    folder = recipe.folder
    if _is_whole(folder):
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_whole(folder):  # another process may have built it while this one waited
                _install(recipe, folder)
    except OSError as error:
        raise ModelError(
            f"cannot store the model {recipe.repository} in {folder.parent}: {error.strerror or error}. "
            "Set REBUT_CACHE_DIR to a writable folder with 2 GB free"
        ) from error
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        sizes = manifest["sizes"].items()
        return manifest["format"] == FORMAT and all((folder / n).stat().st_size == s for n, s in sizes)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def _install(recipe: Recipe, folder: Path) -> None:
    from rebut.models.hub import download

    # Checked downloads outlive a failure, so that the next try need not fetch them again.
    downloads, draft = Path(f"{folder}.download"), Path(f"{folder}.draft")
    download(recipe.repository, recipe.commit, recipe.checksums, downloads)
    shutil.rmtree(draft, ignore_errors=True)
    try:
        draft.mkdir()
        _build(recipe, downloads, draft)
        _seal(recipe, draft)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    shutil.rmtree(downloads, ignore_errors=True)


def _build(recipe: Recipe, downloads: Path, draft: Path) -> None:
    try:
        recipe.build(downloads, draft)
    except (ValueError, LookupError, MemoryError) as error:
        raise ModelError(f"cannot build the model {recipe.repository} from {downloads}: {error!r}") from error


def _seal(recipe: Recipe, draft: Path) -> None:
    """Flush every file, so that a power cut cannot leave a manifest that vouches for unwritten data."""
    sizes = {}
    for path in sorted(draft.iterdir()):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        sizes[path.name] = path.stat().st_size
    manifest = {"format": FORMAT, "revision": recipe.revision, "sizes": sizes}
    write_atomically(draft / MANIFEST, json.dumps(manifest, indent=2), private=False)
