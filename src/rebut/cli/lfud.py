"""`rebut lfud`: logical fallacy understanding, for someone choosing or training a model."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from rebut.cli import lfud_training
from rebut.cli.options import AsJson, LlmUrl, print_json, require_output
from rebut.errors import InputError, ModelError

if TYPE_CHECKING:
    from rebut.lfud.bench.examinees import Examinee
    from rebut.lfud.review.standing import Standing
    from rebut.lfud.runs import Run

app = typer.Typer(
    no_args_is_help=True, help="Build, review and score sets of logical fallacy questions, and train on them."
)

Llm = Annotated[
    str | None, typer.Option("--llm", metavar="MODEL", envvar="REBUT_LLM", help="A model on a server.")
]
Fresh = Annotated[bool, typer.Option("--fresh", help="Start again, rather than resume.")]


@app.command()
def build(
    output: Annotated[Path, typer.Option("--output", "-o", help="The set to write, as JSON Lines.")],
    llm: Llm = None,
    llm_url: LlmUrl = None,
    propositions: Annotated[Path | None, typer.Option(help="A text file, with one to a line.")] = None,
    documents: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="A document or folder to take propositions from."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Use a seeded sample of your propositions.")
    ] = None,
    generate: Annotated[int, typer.Option(min=0, help="Have the model make up this many more.")] = 0,
    seed: Annotated[int, typer.Option(min=0, help="The same seed and replies give the same set.")] = 0,
    allow_missing: Annotated[
        bool, typer.Option("--allow-missing", help="Write the set even if some sentences failed.")
    ] = False,
    fresh: Fresh = False,
    as_json: AsJson = False,
) -> None:
    """Have a model write fallacies, valid arguments and the five tasks. An interrupted run resumes."""
    from rebut.lfud.building import job
    from rebut.lfud.runs import Remote
    from rebut.lfud.sets import write_lines

    require_output(output, [propositions, *(documents or ())])
    if not llm:
        raise InputError("name the model that writes the set, with --llm")
    chat = Remote(llm, llm_url)
    origins = job.Origins(propositions, documents or (), limit, generate)
    entries, counts = job.build(origins, chat, _run(["build", chat.versions, seed], fresh), seed)
    if counts.missing and not allow_missing:
        raise ModelError(
            f"{len(counts.missing)} fallacies were not written; the first is {counts.missing[0]}. "
            "The same command tries them again, and --allow-missing does without them"
        )
    write_lines(output, entries)
    if as_json:
        print_json(asdict(counts))
        return
    typer.echo(f"Wrote {output}: {counts.fallacies} fallacies and {counts.valid} valid arguments")
    typer.echo(f"Propositions: {counts.propositions} ({_listed(counts.mix)})")
    typer.echo(f"Questions: {_listed(counts.questions)}")
    for each in counts.missing:
        typer.echo(f"Missing: {each}")


@app.command()
def review(
    data: Annotated[Path, typer.Argument(metavar="SET", help="A built set, or the published LFUD.csv.")],
    reviewer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Mark sentences as this person.")
    ] = None,
    llm: Annotated[str | None, typer.Option(metavar="MODEL", help="Have this model mark them.")] = None,
    llm_url: LlmUrl = None,
    marks: Annotated[Path | None, typer.Option(help="The marks' file, if not SET.marks.jsonl.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the accepted sentences as a new set.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Proofread a set: automatic checks, two reviewers, and a third where they disagree."""
    from rebut.lfud.loading import entries_of, file_of
    from rebut.lfud.review import reviewers
    from rebut.lfud.review.approved import approved
    from rebut.lfud.review.marks import read_marks
    from rebut.lfud.review.sentences import sentences_in
    from rebut.lfud.review.standing import Review
    from rebut.lfud.runs import Remote
    from rebut.lfud.sets import write_lines

    if reviewer is not None and (llm or not reviewer.strip()):
        raise InputError("give either a person's name with --reviewer, or a model's with --llm")
    sentences = sentences_in(data := file_of(data))
    marks = marks or data.with_suffix(".marks.jsonl")
    require_output(marks, [data])
    require_output(output, [data, marks])
    if not (entries := [entry for _, entry in entries_of(data) or ()]) and output:
        raise InputError(f"{data}: --output needs a built set, whose questions can be made again")
    if reviewer:
        reviewers.ask_person(
            sentences, marks, reviewer, lambda text: typer.echo(text, err=True, nl=False), sys.stdin.readline
        )
    elif llm:
        chat = Remote(llm, llm_url)
        reviewers.ask_model(sentences, marks, chat, _run(["review", chat.versions], fresh=False))
    done = Review(sentences, read_marks(marks))
    if as_json:
        print_json(asdict(done.standing()))
    else:
        _show_standing(done.standing())
    if output:
        write_lines(output, kept := approved(entries, done))
        typer.echo(f"Wrote {len(kept)} sentences to {output}", err=True)


def _show_standing(standing: Standing) -> None:
    from rebut.lfud.items import printable

    lines = [f"{name}: {'; '.join(why)}" for name, why in (standing.faults | standing.rejections).items()]
    lines.append(f"Sentences: {standing.sentences} ({_listed(standing.statuses)})")
    lines.append(f"Marks: {_listed(standing.marks_by)}. A third reviewer settled {standing.settled_by_third}")
    for each in standing.agreement:
        kappa = "undefined" if each.kappa is None else f"{each.kappa:.2f}"
        pair = " and ".join(each.reviewers)
        lines.append(f"{pair} agree on {each.agreed:.0%} of {each.sentences}; Cohen's kappa is {kappa}")
    typer.echo("\n".join(map(printable, lines)))


@app.command()
def bench(
    context: typer.Context,
    data: Annotated[Path, typer.Option(help="LFUD.csv, a built set, or LOGIC's or BIG-bench's CSV.")],
    llm: Llm = None,
    llm_url: LlmUrl = None,
    model: Annotated[str | None, typer.Option(help="A Hugging Face model or folder, run here.")] = None,
    adapter: Annotated[Path | None, typer.Option(help="An adapter's folder, for the local model.")] = None,
    tasks: Annotated[str | None, typer.Option(metavar="1,2,...", help="Only these tasks.")] = None,
    negatives: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Valid sentences for task 1: BIG-bench's CSV files."),
    ] = None,
    split: Annotated[Literal["all", "train", "test"], typer.Option(help="The part to score.")] = "all",
    split_by: Annotated[
        Literal["proposition", "sentence"], typer.Option(help="The paper's is by sentence, and leaks.")
    ] = "proposition",
    split_seed: Annotated[int, typer.Option(min=0, help="The same as in training.")] = 0,
    limit: Annotated[int | None, typer.Option(min=1, help="A seeded sample of each task.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same sample.")] = 0,
    orders: Annotated[int, typer.Option(min=1, help="Ask with the options in this many orders.")] = 2,
    judge: Annotated[str | None, typer.Option(metavar="MODEL", help="This model judges task 5.")] = None,
    judge_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Its server, if not the LLM's.")
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(help="Write task 5 to this CSV for people to judge, or read their marks.")
    ] = None,
    batch_size: Annotated[int, typer.Option(min=1, help="Questions at a time, for a local model.")] = 4,
    fp32: Annotated[bool, typer.Option("--fp32", help="Never run the local model in 16 bits.")] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save every reply here.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only write tasks for lm-evaluation-harness.")
    ] = None,
    fresh: Fresh = False,
    as_json: AsJson = False,
) -> None:
    """Score a model on the five tasks, beside baselines. An interrupted run resumes."""
    from rebut.lfud.bench import examinees, harness, judging, terminal
    from rebut.lfud.bench.results import examine
    from rebut.lfud.bench.selection import Part, Selection, tasks_in
    from rebut.lfud.bench.summary import cautions, summarize
    from rebut.lfud.loading import file_of, load
    from rebut.lfud.runs import Remote
    from rebut.lfud.sets import write_lines

    require_output(sheet, inputs := [file_of(data), *(negatives or ())])
    require_output(output, [*inputs, sheet])
    wanted = () if tasks is None else tasks_in(tasks)
    selection = Selection(wanted, Part(split), split_by, split_seed, limit, seed)
    items = selection.of(found := load(data, negatives=negatives or ()))
    if export:
        names = harness.export(items, export)
        typer.echo("".join(f"note: {each}\n" for each in cautions(found, items)), err=True, nl=False)
        if as_json:
            print_json({"tasks": names})
        else:
            typer.echo(f"Wrote {', '.join(names)} to {export}")
        return
    if judge and sheet:
        raise InputError("task 5 is judged by a model or by people: give --judge or --sheet, not both")
    if (judge or sheet) and items[-1].task != 5:
        raise InputError("--judge and --sheet are for task 5, which is not among the tasks")
    given = context.get_parameter_source("llm")
    if (model or adapter) and given and given.name == "COMMANDLINE":
        raise InputError("give --llm for a server, or --model and --adapter for a local model, not both")
    marker = Remote(judge, judge_url or llm_url) if judge else None
    examinee: Examinee
    if model or adapter:
        examinee = examinees.Local(model, adapter, batch_size=batch_size, fp32=fp32)
    elif llm:
        examinee = examinees.Served(llm, llm_url)
    else:
        raise InputError("name the model to score: --llm for one on a server, or --model for a local one")
    run = _run(["bench", examinee.versions, str(inputs[0].resolve())], fresh)
    results = examine(items, examinee, run, orders)
    if run.resumed:
        typer.echo("Some replies are from an earlier run; --fresh asks again", err=True)
    if marker:
        results = judging.by_model(items, results, marker, _run(["judge", marker.versions, run.name], fresh))
    elif sheet:
        results = judging.by_people(items, results, sheet)
    if output:
        write_lines(output, results)
    summary = summarize(found, selection, items, results, examinee.versions)
    if as_json:
        typer.echo("".join(f"note: {each}\n" for each in summary.notes), err=True, nl=False)
        print_json(asdict(summary))
    else:
        terminal.show(summary)
    if summary.errors:
        raise ModelError(f"{len(summary.errors)} questions failed, and the same command tries them again")


app.command()(lfud_training.train)
app.command()(lfud_training.study)


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in counts.items())


def _run(name: object, fresh: bool) -> Run:
    from rich.console import Console
    from rich.progress import track

    from rebut.lfud.runs import Run

    def progress(rows: Iterable[Any], title: str, total: int) -> Iterable[Any]:
        return track(rows, title, total, console=Console(stderr=True))

    return Run(name, fresh, progress)
