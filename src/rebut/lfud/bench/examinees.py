"""The model under test: on a server, where it writes a reply, or local, where its letters are scored."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from rebut.errors import InputError
from rebut.evaluation.datasets.files import text_of
from rebut.lfud.items import Item, prompt_of
from rebut.lfud.local import LONGEST_REWRITE, LocalModel
from rebut.lfud.runs import Remote

_MODEL_FILES = (".safetensors", ".bin", ".json", ".jinja", ".model")


class Examinee(Protocol):
    versions: dict[str, str]  #: all that a reply depends on, besides its prompt
    batch_size: int
    jobs: int

    def replies(self, items: Sequence[Item]) -> list[str | None]:
        """For items of one task. None stands for a question that is longer than the window."""


class Served:
    batch_size, jobs = 1, 8

    def __init__(self, model: str, url: str | None = None) -> None:
        self._chat = Remote(model, url)
        self.versions = self._chat.versions

    def replies(self, items: Sequence[Item]) -> list[str | None]:
        return [self._chat.once(prompt_of(item)) for item in items]


class Local:
    jobs = 1

    def __init__(
        self, name: str | None, adapter: Path | None = None, *, batch_size: int = 4, fp32: bool = False
    ) -> None:
        name = name or _base_of(adapter or Path())
        self._model = model = LocalModel.load(name, adapter, batch_size=batch_size, fp32=fp32)
        self.batch_size = batch_size
        self.versions = {
            "model": name,
            "revision": _stamp(Path(name)) if Path(name).is_dir() else _commit_of(name),
            "precision": str(model.model.dtype).removeprefix("torch."),
            **({"adapter": str(adapter), "adapter_revision": _stamp(adapter)} if adapter else {}),
        }

    def replies(self, items: Sequence[Item]) -> list[str | None]:
        room = 0 if items[0].options else LONGEST_REWRITE
        fitting = [item for item in items if self._model.fits(prompt_of(item), reply=room)]
        prompts = [prompt_of(item) for item in fitting]
        if items[0].options:
            places = self._model.choose(prompts, [item.letters for item in fitting])
            said = [item.letters[place] for item, place in zip(fitting, places, strict=True)]
        else:
            said = self._model.write(prompts)
        return list(map(dict(zip(fitting, said, strict=True)).get, items))


def _base_of(adapter: Path) -> str:
    settings = adapter / "adapter_config.json"
    try:
        name = json.loads(text_of(settings))["base_model_name_or_path"]
    except (json.JSONDecodeError, KeyError, TypeError):
        name = None
    if not name or not isinstance(name, str):
        raise InputError(f"{settings}: names no base model; give it with --model")
    return name


def _commit_of(name: str) -> str:
    """The Hub's cache keeps each revision in a folder named for its commit."""
    from huggingface_hub import try_to_load_from_cache

    file = try_to_load_from_cache(name, "config.json")
    return Path(file).parent.name if isinstance(file, str) else "unknown"


def _stamp(folder: Path) -> str:
    """Changes when a model is saved there again, so that no reply of the old one is resumed."""
    files = sorted((path.name, path.stat()) for path in folder.iterdir() if path.suffix in _MODEL_FILES)
    return hashlib.sha256(repr([(n, s.st_size, s.st_mtime_ns) for n, s in files]).encode()).hexdigest()[:16]
