"""One run: from examples to saved weights, by way of checkpoints."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch

from rebut.errors import InputError, ModelError
from rebut.lfud.splits import rank
from rebut.lfud.training import memory, network
from rebut.lfud.training.batches import schedule
from rebut.lfud.training.encoding import Encoded
from rebut.lfud.training.examples import Example, Say, digest
from rebut.lfud.training.hardware import Hardware
from rebut.lfud.training.learner import Learner
from rebut.lfud.training.record import CHECKPOINT, Training, claimed, earlier, require_usable
from rebut.lfud.training.settings import Settings

_REPORT_EVERY = 10  # steps


def train(
    name: str,
    examples: Sequence[Example],
    folder: Path,
    settings: Settings,
    *,
    seed: int = 0,
    source: Mapping[str, str] | None = None,
    say: Say = lambda _: None,
) -> Training:
    """Train the model `name`, and save it in `folder`. The same call resumes a run, or finds it finished."""
    require_usable(folder)
    hardware, encoder = Hardware(), network.encoder_for(name, settings)
    kept = encoder.fitting(examples, "examples", say)
    if not kept:
        raise InputError(f"none of the {len(examples)} examples fits the window of {encoder.window} tokens")
    fitting, ids = [each for _, each in kept], {example.id for example, _ in kept}
    steps = schedule(fitting, settings, seed)
    record = Training(
        model=name,
        settings=settings,
        seed=seed,
        data=digest(examples),
        source=dict(source or {}),
        examples=len(fitting),
        too_long=tuple(each.id for each in examples if each.id not in ids),
        steps=len(steps),
        device=hardware.device.type,
        processes=hardware.processes,
        precision=hardware.precision(settings),
    )
    with ExitStack() as stack:
        if hardware.leads:
            stack.enter_context(claimed(folder))
        found, resumes = hardware.agree((earlier(folder, record), (folder / CHECKPOINT).exists()))[0]
        if found and found.finished:
            say(f"{folder} already holds this run, finished")
            return Training.model_validate(found)
        stack.enter_context(_out_of_memory_as_error(name))
        learner = _learner(record, fitting, hardware)
        if resumes:
            learner.restore(folder / CHECKPOINT)
            say(f"Resuming after step {len(learner.losses)}")
        if hardware.leads:
            record.save(folder)
        say(
            f"Training on {len(fitting)} examples in {len(steps)} steps: {settings.method}, "
            f"{record.precision}, {hardware.processes} x {record.device}"
        )
        _run(learner, steps, record, folder / CHECKPOINT, say)
        record = record.model_copy(
            update={"losses": tuple(learner.losses), "seconds": round(learner.seconds, 1), "finished": True}
        )
        if hardware.leads:
            learner.model.save_pretrained(
                folder, **({"save_embedding_layers": False} if settings.method == "lora" else {})
            )
            encoder.tokenizer.save_pretrained(folder)
            record.save(folder)
            (folder / CHECKPOINT).unlink(missing_ok=True)
        hardware.agree(None)  # no process leaves before the weights are saved
    return record


def memory_plan(name: str, settings: Settings, longest: int, hardware: Hardware) -> memory.Plan:
    """How to train in the memory that is free now. A model that will not fit is an error."""
    return memory.fit(
        name,
        network.size_of(name, settings),
        settings,
        hardware.precision(settings),
        longest=longest,
        free=min(hardware.agree(hardware.free_memory())),
        on_cpu=hardware.on_cpu,
    )


def _learner(record: Training, examples: Sequence[Encoded], hardware: Hardware) -> Learner:
    plan = memory_plan(record.model, record.settings, max(len(each.tokens) for each in examples), hardware)
    torch.manual_seed(record.seed)  # every process starts from the same adapter
    learner = Learner(network.load(record.model, record.settings, plan, hardware.device), plan, hardware)
    if not hardware.on_cpu:
        learner.rehearse(examples)
    return learner


def _run(learner: Learner, steps: list[list[Encoded]], record: Training, checkpoint: Path, say: Say) -> None:
    hardware, settings = learner.hardware, record.settings
    with _deferred_stop() as stop:
        for done in range(len(learner.losses), len(steps)):
            # Dropout that is seeded by the step is the same after a resume.
            torch.manual_seed(int.from_bytes(rank(f"{done} {hardware.index}", record.seed)[:4]))
            learner.step(steps[done], settings.learning_rate * (1 - done / len(steps)))
            number, stops = done + 1, any(hardware.agree(stop.is_set()))
            if hardware.leads and (stops or number % settings.save_every == 0 or number == len(steps)):
                learner.save(checkpoint)
            if stops:
                hardware.agree(None)
                say(f"Stopped after step {number} of {len(steps)}. Run the same command to go on")
                raise KeyboardInterrupt
            if number % _REPORT_EVERY == 0 or number in (1, len(steps)):
                recent, left = (
                    learner.losses[-_REPORT_EVERY:],
                    learner.seconds / number * (len(steps) - number),
                )
                say(f"step {number}/{len(steps)}  loss {sum(recent) / len(recent):.3f}  {left:.0f} s left")


@contextmanager
def _deferred_stop() -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM wait for the step to end and be saved."""
    stop = threading.Event()
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _out_of_memory_as_error(name: str) -> Iterator[None]:
    try:
        yield
    except (torch.OutOfMemoryError, MemoryError) as error:
        raise ModelError(
            f"{name} does not fit: the memory ran out. Free some, or try LoRA, a smaller window or a "
            "smaller model"
        ) from error
