"""`rebut lfud train` and `rebut lfud study`."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from rebut.cli.options import AsJson, print_json
from rebut.errors import InputError, ModelError

if TYPE_CHECKING:
    from rebut.lfud.study.config import Config
    from rebut.lfud.training.settings import Settings


def train(
    data: Annotated[Path, typer.Option(help="LFUD.csv, or a built set.")],
    model: Annotated[str, typer.Option(help="A causal language model: its Hugging Face name, or a folder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the adapter or the model.")],
    negatives: Annotated[
        list[Path] | None, typer.Option(help="BIG-bench's CSV, or their folder: valid sentences for task 1.")
    ] = None,
    tasks: Annotated[str, typer.Option(metavar="1,2,...", help="Task 5 has no fixed answer.")] = "1,2,3,4",
    split_by: Annotated[
        Literal["proposition", "sentence"], typer.Option(help="The paper's is by sentence, and leaks.")
    ] = "proposition",
    split_seed: Annotated[int, typer.Option(min=0, help="Give bench the same one.")] = 0,
    limit: Annotated[int | None, typer.Option(min=1, help="A seeded sample of this many examples.")] = None,
    method: Annotated[Literal["lora", "full"], typer.Option(help="An adapter, or every weight.")] = "lora",
    learning_rate: Annotated[float, typer.Option(help="At the first step. It falls evenly to 0.")] = 2.5e-5,
    batch_size: Annotated[int, typer.Option(min=1, help="Examples in a step, over all processes.")] = 8,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the examples.")] = 1,
    max_steps: Annotated[int | None, typer.Option(min=1, help="End after this many steps.")] = None,
    rank: Annotated[int, typer.Option(min=1, help="LoRA's rank.")] = 8,
    top_layers: Annotated[
        int | None, typer.Option(min=1, help="Put LoRA on only so many last layers, which is faster.")
    ] = None,
    window: Annotated[int, typer.Option(min=1, help="Leave out, and count, examples of more tokens.")] = 2048,
    precision: Annotated[
        Literal["auto", "bf16", "fp16", "fp32"], typer.Option(help="By default, the device's fastest.")
    ] = "auto",
    save_every: Annotated[int, typer.Option(min=1, help="Steps between checkpoints.")] = 25,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For the sample, order and weights.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Fine-tune a model on the training split of tasks 1 to 4. An interrupted run resumes."""
    from rebut.lfud.bench.selection import tasks_in
    from rebut.lfud.loading import load
    from rebut.lfud.splits import split
    from rebut.lfud.training.examples import example_of, shuffled, teachable
    from rebut.lfud.training.record import require_usable

    settings = _settings(
        method=method,
        learning_rate=learning_rate,
        batch_size=batch_size,
        epochs=epochs,
        max_steps=max_steps,
        rank=rank,
        top_layers=top_layers,
        window=window,
        precision=precision,
        save_every=save_every,
    )
    if 5 in (wanted := tasks_in(tasks)):
        raise InputError("--tasks: task 5 has no fixed answer to train on")
    require_usable(output)
    found = load(data, negatives=negatives or ())
    if found.broken:
        first = found.broken[0]
        _say(f"Left out {len(found.broken)} broken questions, such as {first.place}: {first.problem}")
    if split_by == "sentence":
        _say("warning: a split by sentence leaks, as test sentences are options in the training questions")
    items = teachable(split(found.items, by=split_by, seed=split_seed).train, wanted, _say)
    examples = shuffled(map(example_of, items), seed)[:limit]
    _prepare_libraries("Training")
    from rebut.lfud.training import trainer
    from rebut.lfud.training.hardware import Hardware

    source = {"data": data.name, "tasks": tasks, "split_by": split_by, "split_seed": str(split_seed)}
    hardware = Hardware()
    done = trainer.train(model, examples, output, settings, seed=seed, source=source, say=_say)
    hardware.close()
    if hardware.leads and as_json:
        print_json(done.model_dump(mode="json"))
    elif hardware.leads:
        typer.echo(
            f"The {'adapter' if method == 'lora' else 'model'} is in {output}. It was trained on "
            f"{done.examples} examples in {done.steps} steps; {len(done.too_long)} others were too long"
        )


def study(
    file: Annotated[Path, typer.Argument(metavar="CONFIG", help="The study, as TOML.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder for the runs, tables and plots.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the config's paths start, if not beside it.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only read the data and count runs.")] = False,
    report: Annotated[bool, typer.Option("--report", help="Only sum up the finished runs.")] = False,
    judge_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The judge's server, if not OPENAI_BASE_URL.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run the paper's experiments, and write tables and plots. Finished runs are not repeated."""
    from rebut.lfud.study.config import read_config

    config, root = read_config(file), data or file.parent
    if dry_run:
        _count_runs(config, root, as_json)
        return
    if output is None:
        raise InputError("name a folder for the study, with --output")
    _prepare_libraries("A study", "matplotlib")
    from rebut.lfud.study import job, tables

    summary = job.study(config, root, output, train=not report, llm_url=judge_url, say=_say)
    if as_json:
        print_json(summary.model_dump(mode="json"))
    else:
        typer.echo(tables.markdown(summary), nl=False)
    _say(f"The tables and plots are in {output}")
    if config.transfer and config.transfer.judge and summary.scored < summary.finished:
        raise ModelError("the judge left rewrites unmarked, and the same command tries them again")


def _count_runs(config: Config, root: Path, as_json: bool) -> None:
    from rebut.lfud.study.plan import Planner

    runs = Planner(config, root, _say).runs(lambda _model, examples, _what: examples)
    if as_json:
        names = ("model", "dataset", "arm", "seed")
        sized = [
            {name: getattr(run, name) for name in names}
            | {"examples": len(run.examples), "questions": len(run.test)}
            for run in runs
        ]
        print_json({"runs": sized})
        return
    for (model, dataset), count in Counter((run.model, run.dataset) for run in runs).items():
        typer.echo(f"{model}, {dataset}: {count} runs")
    examples = config.training.epochs * sum(len(run.examples) for run in runs)
    typer.echo(f"{len(runs)} runs would train on {examples:,} examples in all, counting each epoch")


def _settings(**options: Any) -> Settings:
    from pydantic import ValidationError

    from rebut.lfud.training.settings import Settings
    from rebut.lfud.training.stored import problem_of

    try:
        return Settings(**options)
    except ValidationError as error:
        raise InputError(problem_of(error)) from None


def _prepare_libraries(purpose: str, *others: str) -> None:
    from rebut.documents.extras import require

    for module in ("torch", "transformers", "peft", "accelerate", *others):
        require(module, extra="train", purpose=purpose)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def _say(message: str) -> None:
    """Under `accelerate launch`, one process speaks for all."""
    if os.environ.get("RANK", "0") == "0":
        typer.echo(message, err=True)
