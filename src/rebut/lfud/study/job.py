"""A whole study: plan, run what is not finished, and write the tables and plots."""

from __future__ import annotations

from pathlib import Path
from typing import get_args

from rebut.errors import InputError
from rebut.lfud.runs import Remote
from rebut.lfud.study.config import Config
from rebut.lfud.study.marking import marked
from rebut.lfud.study.plan import Planner
from rebut.lfud.study.plots import plot
from rebut.lfud.study.results import folder_of, saved
from rebut.lfud.study.running import Windows, run_all
from rebut.lfud.study.summary import Experiment, Summary, tables_of
from rebut.lfud.study.tables import markdown
from rebut.lfud.training.examples import Say
from rebut.lfud.training.record import require_usable
from rebut.outputs import save_output


def study(
    config: Config, root: Path, output: Path, *, train: bool = True, llm_url: str | None = None, say: Say
) -> Summary:
    """The config's paths start at `root`. Without `train`, only the finished runs are summed up."""
    notes: list[str] = []

    def note(message: str) -> None:
        if message not in notes:
            notes.append(message)
            say(message)

    judge = Remote(config.transfer.judge, llm_url) if config.transfer and config.transfer.judge else None
    require_usable(output, "runs")
    planner, windows = Planner(config, root, note), Windows(config.training, note)
    runs = planner.runs(windows.fitting)
    try:
        (output / "runs").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {output}: {error.strerror}") from None
    if train:
        run_all(runs, windows, output, keep_weights=config.keep_weights, say=say)
    finished = [(run, result) for run in runs if (result := saved(run, output))]
    scored = [
        found
        for run, result in finished
        if (found := marked(run, result, planner.items, judge, folder_of(run, output) / "sheet.csv", note))
    ]
    summary = Summary(
        runs=len(runs),
        finished=len(finished),
        scored=len(scored),
        seconds=round(sum(result.seconds for _, result in finished), 1),
        notes=tuple(notes),
        tables=tuple(tables_of(runs, scored, config.ablations)),
    )
    _write(summary, output)
    return summary


def _write(summary: Summary, output: Path) -> None:
    save_output(output / "summary.json", summary.model_dump_json(indent=2) + "\n", private=False)
    save_output(output / "tables.md", markdown(summary), private=False)
    for experiment in get_args(Experiment):
        if tables := [table for table in summary.tables if table.experiment == experiment]:
            save_output(output / f"{experiment}.svg", plot(tables), private=False)
        else:  # an earlier config's plot would pass for this one's
            (output / f"{experiment}.svg").unlink(missing_ok=True)
