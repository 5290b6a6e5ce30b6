"""`rebut eval`: how often Rebut is right on labelled rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from rebut.cli.options import (
    AsJson,
    Assume,
    Llm,
    LlmUrl,
    RequireComplete,
    Samples,
    print_json,
    require_output,
)
from rebut.errors import InputError
from rebut.evaluation.rows import Part, Selection

if TYPE_CHECKING:
    from rebut.evaluation.fallacies.job import FallacyEvaluation
    from rebut.evaluation.job import Evaluation
    from rebut.policy.policy import Policy

T = TypeVar("T")
_SETS = (
    "policies (your own rows), policies_core (their `core` sentences), steps (of the tuned reader), "
    "or_sharc, conditionalqa, ragtruth, nli4ct, sara, proofwriter, boardgameqa, tau_calls, tau_replies, "
    "truthful_halluc, med_halluc or esnli_halluc. For the fallacy finder: logic, cocolofa, mafalda or "
    "ragtruth_sound."
)
_FOR_CHECKS = "--policies, --fit, --export, --require-complete, --samples and --assume"


def evaluate(
    name: Annotated[str, typer.Argument(metavar="NAME", help=_SETS)],
    data: Annotated[Path, typer.Option(help="The set's file, or the folder that holds it.")],
    limit: Annotated[int | None, typer.Option(min=1, help="Run a seeded sample of this many rows.")] = None,
    sources: Annotated[int | None, typer.Option(min=1, help="Take rows from only this many sources.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same rows.")] = 0,
    part: Annotated[Part, typer.Option(help="One half of the sources, the same for any seed.")] = Part.ALL,
    only: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Only rows with this tag.")] = None,
    baselines: Annotated[bool, typer.Option(help="Run whole-text NLI, and with --llm a judge.")] = True,
    policies: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Check against DIR/<policy_id>.delp, not the text.")
    ] = None,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    samples: Samples = 1,
    assume: Assume = "exceptions",
    require_complete: RequireComplete = False,
    jobs: Annotated[int, typer.Option(min=1, max=32, help="Rows at a time; useful with --llm.")] = 1,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start again, rather than resume.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save each row's result here, not in the cache.")
    ] = None,
    html: Annotated[Path | None, typer.Option(help="Write a page with plots and every miss.")] = None,
    fit: Annotated[
        Path | None, typer.Option(help="Fit the relation coefficients, and write them here if they help.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(help="Only write the chosen rows, in the format of `policies`.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure Rebut on labelled rows, beside baselines. An interrupted run resumes."""
    from rebut.checking.report import plain
    from rebut.evaluation import fitting, job, page, terminal
    from rebut.evaluation.datasets.policies import record
    from rebut.evaluation.fallacies import datasets as fallacy_sets
    from rebut.evaluation.fallacies.job import FallacyEvaluation
    from rebut.outputs import save_output
    from rebut.policy.weighing import save_weights

    outputs = [output, html, fit, export]
    for number, path in enumerate(outputs):
        require_output(path, [data, data / "policies.jsonl", *outputs[:number]])
    selection = Selection(part, tuple(only or ()), sources, limit, seed)
    if fallacy_set := fallacy_sets.canonical(name):
        if policies or fit or export or require_complete or samples != 1 or assume != "exceptions":
            raise InputError(f"{fallacy_set} has texts and no checks, so it takes none of {_FOR_CHECKS}")
        texts = FallacyEvaluation(fallacy_set, data, selection, llm, llm_url)
        _evaluate_finder(texts, jobs, fresh, baselines, output, html, as_json)
        return
    if name == "steps":
        if llm or policies or any(outputs) or selection != Selection():
            raise InputError(
                "steps scores the tuned reader on a whole file, so it takes only --data and --json"
            )
        _evaluate_steps(data, as_json)
        return
    evaluation = job.Evaluation(name, data, selection)
    if export:
        job.save_lines(export, map(record, evaluation.rows))
        _say(f"Wrote {len(evaluation.rows)} rows to {export}")
        return
    ready = _ready_made(policies, evaluation) if policies else None
    if fit:
        fitting.require_enough(evaluation.rows)
    systems = job.systems_for(
        llm=llm,
        llm_url=llm_url,
        baselines=baselines,
        policies=ready,
        samples=samples,
        assume=assume,
        require_complete=require_complete,
    )
    running = evaluation.run(systems, jobs=jobs, fresh=fresh)
    results = _saved(running, evaluation, output or evaluation.saved_file(systems, ".jsonl"))
    summary = evaluation.summarize(results)
    _warn_of_failures(summary.failed, len(results))
    if fit:
        fitted = fitting.fit(results, seed)
        summary = replace(summary, fit=fitted)
        if fitted.helps:
            save_weights(fitted.weights, fit)
        _say(f"Wrote {fit}" if fitted.helps else f"The fitted table does not help, so {fit} was not written")
    if html:
        save_output(html, page.summary_page(summary, results))
    if as_json:
        print_json({"format": summary.format, **plain(summary)})
    else:
        terminal.show(summary)


def _evaluate_finder(
    evaluation: FallacyEvaluation,
    jobs: int,
    fresh: bool,
    baselines: bool,
    output: Path | None,
    html: Path | None,
    as_json: bool,
) -> None:
    from rebut.checking.report import plain
    from rebut.evaluation.fallacies import views
    from rebut.outputs import save_output

    running = evaluation.run(jobs=jobs, fresh=fresh)
    results = _saved(running, evaluation, output or evaluation.saved_file(".jsonl"))
    summary = evaluation.summarize(results, baselines=baselines)
    _warn_of_failures(summary.failed, len(results))
    if html:
        save_output(html, views.summary_page(summary, results))
    if as_json:
        print_json({"format": summary.format, **plain(summary)})
    else:
        views.show(summary)


def _evaluate_steps(data: Path, as_json: bool) -> None:
    from rebut.checking.report import plain
    from rebut.evaluation import steps, terminal

    scores = steps.score_steps(data)
    if as_json:
        print_json({"steps": [plain(each) for each in scores]})
    else:
        terminal.draw("The tuned reader, step by step", [], [steps.as_table(scores)], {})


def _saved(running: Iterable[T], evaluation: Evaluation | FallacyEvaluation, output: Path) -> list[T]:
    from rich.console import Console
    from rich.progress import track

    from rebut.evaluation.job import save_lines

    results = list(track(running, evaluation.name, len(evaluation.rows), console=Console(stderr=True)))
    save_lines(output, results)
    _say(f"Each row's result is in {output}")
    return results


def _warn_of_failures(failed: int, rows: int) -> None:
    if failed:
        _say(f"warning: {failed} of {rows} rows failed, and no score counts them")


def _ready_made(folder: Path, evaluation: Evaluation) -> dict[str, Policy]:
    from rebut.evaluation.systems import ready_made

    wanted = {row.source_id for row in evaluation.all_rows}
    found = ready_made(folder, wanted)
    if missing := sorted(wanted - set(found)):
        _say(f"Leaving out the sources that have no .delp file in {folder}: {', '.join(missing)}")
        evaluation.keep_sources(found)
    return found


def _say(message: str) -> None:
    typer.echo(message, err=True)
