"""Train and question each run that has no result yet."""

from __future__ import annotations

import gc
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from rebut.batch.journal import Journal
from rebut.batch.runner import run_rows
from rebut.errors import InputError, ModelError
from rebut.lfud.local import LONGEST_REWRITE, LocalModel, prompt_ids
from rebut.lfud.study.downstream import Question
from rebut.lfud.study.plan import Run
from rebut.lfud.study.results import Reply, Result, folder_of, save, saved
from rebut.lfud.training import network
from rebut.lfud.training.encoding import Encoder
from rebut.lfud.training.examples import Example, Say
from rebut.lfud.training.hardware import Hardware
from rebut.lfud.training.settings import Settings
from rebut.lfud.training.trainer import memory_plan, train

_WEIGHTS, _JOURNAL = "weights", "replies.journal"


class Windows:
    """Finds the examples that fit each model, and reports the others."""

    def __init__(self, settings: Settings, say: Say) -> None:
        self._settings, self._say = settings, say
        self._encoders: dict[str, Encoder] = {}
        self.longest: dict[str, int] = {}

    def fitting(self, model: str, examples: Sequence[Example], what: str) -> list[Example]:
        if model not in self._encoders:
            self._encoders[model] = network.encoder_for(model, self._settings)
        encoder = self._encoders[model]
        fitting = encoder.fitting(examples, f"{what} for {model}", self._say)
        self.longest[model] = max([self.longest.get(model, 1), *(len(each.tokens) for _, each in fitting)])
        return [example for example, _ in fitting]


def run_all(runs: Sequence[Run], windows: Windows, output: Path, *, keep_weights: bool, say: Say) -> None:
    """A run that another process is working on is passed over, so several can share a study."""
    hardware = Hardware()
    if hardware.processes > 1:
        raise InputError("a study shares out whole runs: start one `rebut lfud study` for each GPU instead")
    waiting = [run for run in runs if not saved(run, output)]
    say(f"{len(runs) - len(waiting)} of {len(runs)} runs are finished")
    for model, settings in dict.fromkeys((run.model, run.settings) for run in waiting):
        memory_plan(model, settings, windows.longest[model], hardware)
    for number, run in enumerate(waiting, 1):
        folder = folder_of(run, output)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / ".lock").acquire(timeout=0)
        except Timeout:
            continue
        with lock:
            if saved(run, output):
                continue
            say(f"Run {number} of {len(waiting)}: {run.model}, {run.dataset}, {run.arm}, seed {run.seed}")
            save(_result(run, folder, say), run, output)
            (folder / _JOURNAL).unlink()
            if run.examples and not keep_weights:
                shutil.rmtree(folder / _WEIGHTS)
        gc.collect()


def _result(run: Run, folder: Path, say: Say) -> Result:
    training, weights = None, folder / _WEIGHTS
    if run.examples:
        training = train(run.model, run.examples, weights, run.settings, seed=run.seed, say=say)
        gc.collect()  # or the trained model would still hold its memory
    started = time.monotonic()
    if training and run.settings.method == "full":
        model = LocalModel.load(str(weights))
    else:
        model = LocalModel.load(run.model, adapter=weights if training else None)
    with Journal(folder / _JOURNAL, {"losses": training and training.losses}) as journal:
        texts = _replies(model, run.test, journal)
    return Result(
        model=run.model,
        dataset=run.dataset,
        arm=run.arm,
        seed=run.seed,
        examples=len(run.examples),
        losses=training.losses if training else (),
        seconds=round(time.monotonic() - started + (training.seconds if training else 0), 1),
        replies=tuple(Reply(id=each.id, text=texts[each]) for each in run.test),
    )


def _replies(model: LocalModel, test: Sequence[Question], journal: Journal) -> dict[Question, str]:
    """In batches of like length, each saved as it ends."""
    sizes = {each: len(prompt_ids(model.tokenizer, each.prompt)) for each in test}
    order = sorted(test, key=sizes.__getitem__)
    batches = [order[start : start + model.batch_size] for start in range(0, len(order), model.batch_size)]

    def prompts(batch: list[Question]) -> list[str]:
        return [each.prompt for each in batch]

    def answer(batch: list[Question]) -> list[str]:
        if letters := batch[0].letters:
            return [letters[place] for place in model.choose(prompts(batch), [letters] * len(batch))]
        room = model.window - sizes[batch[-1]] if model.window else LONGEST_REWRITE
        return model.write(prompts(batch), longest=min(room, LONGEST_REWRITE))

    texts: dict[Question, str] = {}
    for done in run_rows(batches, answer, journal, content=prompts):
        if done.error:
            raise ModelError(f"{done.error}. Finished work is kept, and the same command resumes")
        texts |= zip(done.row, done.result, strict=True)
    return texts
