"""A summary as tables of text, which the terminal and the page both show."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rebut.checking.report import Verdict
from rebut.evaluation.datasets import BUILT
from rebut.evaluation.fitting import Fit
from rebut.evaluation.metrics import Estimate, Scores
from rebut.evaluation.summary import Summary

if TYPE_CHECKING:
    from rebut.evaluation.fallacies.job import FallacySummary

NAMES = {
    "rebut": "Rebut",
    "majority": "Majority label",
    "nli": "Whole-text NLI",
    "llm_judge": "LLM judge",
    "equal_weights": "Argumentation, equal weights",
    "discourse_weights": "Argumentation, discourse weights",
}
#: Each metric's name for people, and its format.
METRICS = {
    "decided_rightly": ("Decided rightly", ".0%"),
    "false_confirm_rate": ("Wrongly confirmed", ".0%"),
    "false_defeat_rate": ("Wrongly defeated", ".0%"),
    "accuracy": ("Accuracy", ".0%"),
    "balanced_accuracy": ("Balanced accuracy", ".0%"),
    "macro_f1": ("Macro-F1", ".2f"),
    "true_confirm_rate": ("Right answers confirmed", ".0%"),
    "hallucination_f1": ("Hallucination F1", ".2f"),
    "brier_score": ("Brier score", ".2f"),
    "calibration_error": ("Calibration error", ".2f"),
    "seconds_per_row": ("Seconds a row", ".2f"),
}
_DETAILS = {
    "wholly_right": "Verdict and every other label right",
    "reason_right": "Reason right",
    "omissions_right": "Omissions listed exactly",
    "complete_flagged": "Complete answers flagged for an omission",
    "instead_right": "Right amount or outcome given instead",
    "disagreements_right": "Disagreements listed exactly",
}
_BY_TAG = ("decided_rightly", "false_confirm_rate", "false_defeat_rate", "accuracy")


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]


def shown(estimate: Estimate | None, form: str) -> str:
    """A value, with its interval in brackets."""
    if estimate is None or estimate.value is None:
        return "–"
    if estimate.interval is None:
        return format(estimate.value, form)
    low, high = (format(end, form).rstrip("%") for end in estimate.interval)
    return f"{estimate.value:{form}} ({low}{' to ' if form.startswith('+') else '–'}{high})"


def metric(scores: Scores, name: str, *, interval: bool = True) -> str:
    return shown(
        Estimate(scores.metrics[name], scores.intervals[name] if interval else None), METRICS[name][1]
    )


def headline(summary: Summary | FallacySummary) -> str:
    chosen = summary.selection
    choices = [f"part {chosen.part}", *(f"only {tag}" for tag in chosen.only), f"seed {chosen.seed}"]
    return (
        f"{summary.versions['data']['name']}: {summary.rows} rows scored and {summary.failed} failed, "
        f"from {summary.sources} source{'s' * (summary.sources != 1)} ({', '.join(choices)})"
    )


def notes(summary: Summary) -> Iterator[str]:
    if summary.sources > 1:
        yield "In brackets: 95% intervals, resampled by source."
    if summary.two_way:
        yield "The labels only say whether to confirm, so defeated and undecided count alike."
    if summary.versions["data"]["name"] in BUILT:
        yield "This set is a reconstruction: its F1 is not comparable with the ValidArgLLM paper's."


def tables(summary: Summary) -> Iterator[Table]:
    systems = summary.systems.values()
    scores = [
        [title, *(metric(each, name, interval=name != "seconds_per_row") for each in systems)]
        for name, (title, _) in METRICS.items()
    ]
    failed = (
        [["Rows failed", *(str(each.failed) for each in systems)]] if any(s.failed for s in systems) else []
    )
    yield Table("Scores", ["", *(NAMES.get(name, name) for name in summary.systems)], scores + failed)
    confusion = [[label, *map(str, counts.values())] for label, counts in summary.confusion.items()]
    yield Table("Rebut's verdicts", ["Expected", *Verdict], confusion)
    if summary.details:
        shares = [(_DETAILS[name], each) for name, each in summary.details.items()]
        shares += [
            (f"Wholly right: {tag}", each.details["wholly_right"])
            for tag, each in summary.tags.items()
            if each.details
        ]
        rows = [[name, f"{each.rows} of {each.of}", f"{each.rows / each.of:.0%}"] for name, each in shares]
        yield Table("Beyond the verdict", ["", "Rows", "Share"], rows)
    if summary.misses:
        misses = [[f"{miss.got}, expected {miss.expected}", str(miss.rows)] for miss in summary.misses]
        yield Table("Misses", ["", "Rows"], misses)
    if summary.tags:
        rows = [
            [tag, str(each.rows), *(shown(Estimate(each.metrics[n], None), METRICS[n][1]) for n in _BY_TAG)]
            for tag, each in summary.tags.items()
        ]
        yield Table("By tag", ["", "Rows", *(METRICS[name][0] for name in _BY_TAG)], rows)
    arms = [[NAMES.get(a.name, a.name), shown(a.f1, ".2f"), shown(a.gain, "+.2f")] for a in summary.ablation]
    yield Table("Ablation", ["", "Hallucination F1", "Gain"], arms)
    if summary.fit:
        yield fit_table(summary.fit)


def fit_table(fit: Fit) -> Table:
    rows = [
        ["nucleus", f"{fit.nucleus:.2f}"],
        ["satellite", f"{fit.satellite:.2f}"],
        *([str(name), f"{shift:+.2f}"] for name, shift in sorted(fit.relations.items())),
        [f"Change in Brier score, on {fit.tested_on} other rows", shown(fit.brier_change, "+.3f")],
        ["Change in hallucination F1", shown(fit.f1_change, "+.2f")],
        ["Better than the shipped table", "yes" if fit.helps else "no"],
    ]
    return Table(f"Coefficients fitted on {fit.fitted_on} rows", ["", "Value"], rows)
