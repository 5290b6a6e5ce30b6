"""The questions as tasks of lm-evaluation-harness. JSON is YAML, so no YAML library is needed."""

from __future__ import annotations

import glob
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rebut.errors import InputError
from rebut.lfud.items import Item, prompt_of
from rebut.lfud.local import LONGEST_REWRITE
from rebut.outputs import save_output

GROUP = "rebut_lfud"
_CHOICE = {
    "output_type": "multiple_choice",
    "doc_to_choice": "letters",
    "doc_to_target": "answer",
    "target_delimiter": "",
    "metric_list": [{"metric": "acc", "aggregation": "mean", "higher_is_better": True}],
}
# The harness has no judge, so all that it can tell of task 5 is how often the sentence comes back unchanged.
_UNCHANGED = {"metric": "exact_match", "aggregation": "mean", "higher_is_better": False}
_REWRITE = {
    "output_type": "generate_until",
    "doc_to_target": "sentence",
    "generation_kwargs": {"until": [], "do_sample": False, "max_gen_toks": LONGEST_REWRITE},
    "metric_list": [_UNCHANGED | {"ignore_case": True, "ignore_punctuation": True}],
}


def export(items: Sequence[Item], folder: Path) -> list[str]:
    """Write a task and its data for each of the items' tasks, and return their names."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    names = []
    for task in sorted({item.task for item in items}):
        names.append(name := f"{GROUP}_task{task}")
        data = folder.resolve() / f"{name}.jsonl"
        save_output(
            data, "".join(f"{json.dumps(_row(item))}\n" for item in items if item.task == task), private=False
        )
        settings = {
            "task": name,
            "dataset_path": "json",
            "dataset_kwargs": {"data_files": {"test": glob.escape(str(data))}},
            "test_split": "test",
            "doc_to_text": "prompt",  # a field's name, so that no text is taken for a template
            **(_REWRITE if task == 5 else _CHOICE),
            "metadata": {"version": 1},
        }
        _write(folder / f"{name}.yaml", settings)
    _write(folder / f"{GROUP}.yaml", {"group": GROUP, "task": names})
    return names


def _row(item: Item) -> dict[str, Any]:
    about = {"id": item.id, "sentence": item.sentence, "kind": item.kind or "", "prompt": prompt_of(item)}
    return about | ({"letters": list(item.letters), "answer": item.answer} if item.options else {})


def _write(path: Path, settings: dict[str, Any]) -> None:
    save_output(path, f"{json.dumps(settings, indent=2, ensure_ascii=False)}\n", private=False)
