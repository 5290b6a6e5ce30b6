"""The tables of docs/evaluation.md: a seeded sample of every set, with baselines, ablation and fit.

    python benchmarks/tables.py --data FOLDER [--minutes 16] [--write]

Each set gets a share of the time, and its rows run in their seeded order until the sample is whole or
that share is spent. The command printed for a set gives exactly the rows that were scored. Running this
again goes on from there, and `--minutes 0` prints what is saved.
"""

from __future__ import annotations

import argparse
import os
import platform
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from time import monotonic

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from rebut.errors import InputError, RebutError
from rebut.evaluation import datasets, fitting
from rebut.evaluation.job import Evaluation, systems_for
from rebut.evaluation.rows import Part, Row, Selection
from rebut.evaluation.running import Result
from rebut.evaluation.summary import Summary
from rebut.evaluation.systems import Prediction, System
from rebut.evaluation.tables import METRICS, NAMES, Table, fit_table, metric, shown
from rebut.policy.weighing import save_weights
from rebut.storage import write_atomically

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs" / "evaluation.md"
MARKS = "<!-- benchmarks/tables.py -->", "<!-- end -->"
OUT_OF_TIME = "out of time"
GRACE = 30  # seconds past its deadline, after which a row that was begun is given up
SCORES = ("accuracy", "balanced_accuracy", "false_confirm_rate", "true_confirm_rate")


@dataclass(frozen=True)
class Sample:
    name: str
    folder: str
    share: float  # of the time
    selection: Selection


def held_out(limit: int, sources: int | None = None, *only: str) -> Selection:
    return Selection(Part.HELDOUT, only, sources, limit)


# Sets with long rows come early: when one overruns its share, the later ones make up for it.
SAMPLES = (
    Sample("policies", "", 30, Selection(limit=200)),
    Sample("sara", "sara", 5, held_out(26, 1)),
    Sample("boardgameqa", "bbeh_boardgame_qa", 4, held_out(10)),
    Sample("ragtruth", "ragtruth", 18, held_out(220)),
    Sample("or_sharc", "or_sharc", 14, held_out(150, None, "scenario_only")),
    Sample("nli4ct", "nli4ct", 5, held_out(40)),
    Sample("conditionalqa", "conditionalqa", 6, held_out(60)),
    Sample("proofwriter", "proofwriter", 5, held_out(45)),
    Sample("med_halluc", "", 6, held_out(60, 30)),
    Sample("truthful_halluc", "truthfulqa", 4, held_out(100, 35)),
    Sample("esnli_halluc", "esnli", 3, held_out(100, 50)),
)


@dataclass(frozen=True)
class Measured:
    evaluation: Evaluation
    results: list[Result]
    summary: Summary
    command: str


class Until:
    """A system that begins no new row after its deadline. Saved predictions still come back."""

    def __init__(self, system: System, deadline: float, begun: set[str]) -> None:
        self.name, self.versions = system.name, system.versions
        self._system, self._deadline, self._begun = system, deadline, begun

    def predict(self, row: Row) -> Prediction:
        if monotonic() >= self._deadline and row.id not in self._begun:
            raise RebutError(OUT_OF_TIME)
        self._begun.add(row.id)
        signal.signal(signal.SIGALRM, _overrun)
        signal.setitimer(signal.ITIMER_REAL, max(0.01, self._deadline + GRACE - monotonic()))
        try:
            return self._system.predict(row)
        except Overrun:
            raise RebutError(OUT_OF_TIME) from None
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


class Overrun(BaseException):
    """Not an Exception, so that nothing on the way takes it for a fault of its own."""


def _overrun(*_: object) -> None:
    raise Overrun


def measure(sample: Sample, path: Path, shown_path: str, deadline: float) -> Measured:
    evaluation = Evaluation(sample.name, path, sample.selection)
    begun: set[str] = set()
    timed = [
        Until(each, deadline, begun) for each in systems_for(assume="exceptions", require_complete=False)
    ]
    with closing(evaluation.run(timed)) as rows:
        results = list(takewhile(lambda result: OUT_OF_TIME not in result.errors.values(), rows))
    if not results:
        raise RebutError(OUT_OF_TIME)
    chosen = sample.selection
    options = [
        f"--part {chosen.part}" if chosen.part is not Part.ALL else "",
        *(f"--only {tag}" for tag in chosen.only),
        f"--sources {chosen.sources}" if chosen.sources else "",
        f"--limit {len(results)}",
    ]
    command = f"rebut eval {sample.name} --data {shown_path} {' '.join(filter(None, options))}"
    return Measured(evaluation, results, evaluation.summarize(results), command)


def scores_table(measured: list[Measured]) -> Table:
    rest = ("macro_f1", "calibration_error", "seconds_per_row")
    rows = [
        [
            f"`{each.evaluation.name}` ({each.summary.rows})" if name == "rebut" else "",
            NAMES[name],
            *(metric(scores, key, interval=name != "majority") for key in SCORES),
            *(metric(scores, key, interval=False) for key in rest),
        ]
        for each in measured
        for name, scores in each.summary.systems.items()
    ]
    return Table("Scores", ["Set (rows)", "System", *(METRICS[key][0] for key in (*SCORES, *rest))], rows)


def losses(measured: list[Measured]) -> Iterator[str]:
    """Against the majority label only accuracy counts: never confirming has no wrong confirmations."""
    for each in measured:
        ours, found = each.summary.metrics, []
        for name, scores in each.summary.baselines.items():
            for key in ("accuracy",) if name == "majority" else SCORES:
                sign = -1 if key == "false_confirm_rate" else 1
                if ours[key] is not None and sign * ((scores.metrics[key] or 0) - ours[key]) > 0:
                    figures = f"{ours[key]:.0%} against {scores.metrics[key]:.0%}"
                    found.append(f"{METRICS[key][0].lower()}, {figures} ({NAMES[name]})")
        if found:
            yield f"- `{each.evaluation.name}`: {'; '.join(found)}."


def ablation_table(measured: list[Measured]) -> Table:
    rows = [
        [
            f"`{each.evaluation.name}`",
            *(shown(replace(arm.f1, interval=None), ".2f") for arm in each.summary.ablation),
            *(shown(arm.gain, "+.2f") for arm in each.summary.ablation[1:]),
        ]
        for each in measured
        if len(each.summary.ablation) == 3
    ]
    header = ["Set", "Whole-text NLI", "Equal weights", "Discourse weights", "First gain", "Second gain"]
    return Table("Ablation: hallucination F1", header, rows)


def pooled(measured: list[Measured]) -> list[Result]:
    return [
        replace(result, row=replace(result.row, source_id=f"{each.evaluation.name}/{result.row.source_id}"))
        for each in measured
        for result in each.results
    ]


def answer_only_accuracy(rows: list[Row]) -> float:
    """TF-IDF on words and word pairs, with logistic regression, in five folds split by source."""
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression())
    answers, labels, groups = zip(
        *((row.answer, row.expected.value, row.source_id) for row in rows), strict=True
    )
    return float(cross_val_score(model, answers, labels, groups=groups, cv=GroupKFold(5)).mean())


def markdown(table: Table) -> str:
    lines = [table.header, ["---"] * len(table.header), *table.rows]
    return f"### {table.title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def hardware() -> str:
    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", about.read_text()) if about.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{cores} core{'s' * (cores != 1)} of {named[1] if named else platform.machine()}, no GPU"


def sections(measured: list[Measured], fitted: Path | None) -> Iterator[str]:
    yield f"The local reader, with seed 0, on {hardware()}. In brackets: 95% intervals."
    yield markdown(scores_table(measured))
    yield "### Where Rebut loses\n\n" + (
        "\n".join(losses(measured)) or "No baseline is ahead on these samples."
    )
    yield markdown(ablation_table(measured))
    try:
        fit = fitting.fit(pooled(measured))
    except InputError as error:
        print(f"no fit: {error}", file=sys.stderr)
    else:
        yield markdown(fit_table(fit))
        if fitted and fit.helps:
            save_weights(fit.weights, fitted)
    built = [each.evaluation for each in measured if each.evaluation.name in datasets.BUILT]
    style = [[f"`{e.name}`", str(len(e.all_rows)), f"{answer_only_accuracy(e.all_rows):.0%}"] for e in built]
    yield markdown(Table("A classifier that sees only the answer", ["Set", "Rows", "Accuracy"], style))
    samples = [
        [f"`{e.command}`", *map(str, (e.summary.rows, e.summary.failed, e.summary.sources))] for e in measured
    ]
    yield markdown(Table("The samples", ["Command", "Rows scored", "Failed", "Sources"], samples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="holds a folder for each public set")
    parser.add_argument("--cases", type=Path, default=Path(os.path.relpath(HERE / "cases" / "heldout.jsonl")))
    parser.add_argument("--minutes", type=float, default=16, help="for rows; scoring takes about one more")
    parser.add_argument(
        "--sets", nargs="+", choices=[s.name for s in SAMPLES], help="spend the time on these"
    )
    parser.add_argument("--fitted", type=Path, help="write the fitted coefficients here, if they help")
    parser.add_argument("--write", action="store_true", help="put the tables into docs/evaluation.md")
    arguments = parser.parse_args()
    end, measured = monotonic() + 60 * arguments.minutes, []
    shares = [s.share if s.name in (arguments.sets or [s.name]) else 0 for s in SAMPLES]
    for number, sample in enumerate(SAMPLES):
        now = monotonic()
        seconds = (end - now) * shares[number] / (sum(shares[number:]) or 1)
        own = sample.name == "policies"
        path = arguments.cases if own else arguments.data / sample.folder
        try:
            measured.append(
                measure(sample, path, str(path if own else Path("data", sample.folder)), now + seconds)
            )
            outcome = f"{len(measured[-1].results)} of {len(measured[-1].evaluation.rows)} rows"
        except RebutError as error:
            outcome = f"not measured: {error}"
        print(f"{sample.name}: {outcome} ({monotonic() - now:.0f} s)", file=sys.stderr)
    if not measured:
        sys.exit("nothing was measured")
    text = "\n\n".join(sections(measured, arguments.fitted))
    if absent := [s.name for s in SAMPLES if s.name not in {each.evaluation.name for each in measured}]:
        text += f"\n\nNot measured: {', '.join(f'`{name}`' for name in absent)}."
    print(text)
    if arguments.write:
        before, _, rest = PAGE.read_text("utf-8").partition(MARKS[0])
        write_atomically(PAGE, f"{before}{MARKS[0]}\n{text}\n{MARKS[1]}{rest.partition(MARKS[1])[2]}")


if __name__ == "__main__":
    main()
