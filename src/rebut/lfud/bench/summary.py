"""All that a run reports: its scores, what they stand beside, and why to doubt them."""

from __future__ import annotations

import hashlib
import json
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from importlib.resources import files
from typing import Literal

from rebut.lfud.bench import baseline
from rebut.lfud.bench.results import Result
from rebut.lfud.bench.scores import Score, answered, score
from rebut.lfud.bench.selection import Part, Selection
from rebut.lfud.items import Broken, Item, ItemSet, words_of
from rebut.lfud.splits import Split, split, unit_of

_EXAMPLES = 10
_SHORTCUT = 0.15  # above chance


@dataclass(frozen=True)
class Leak:
    """Of the test split's sentences, the shares that training would give away."""

    proposition_in_train: float
    option_in_train: float


@dataclass(frozen=True, kw_only=True)
class Summary:
    format: Literal["rebut-lfud-bench/1"] = "rebut-lfud-bench/1"
    metrics: dict[str, Score]  #: "task1" to "task5"
    notes: list[str]
    model: dict[str, str]
    data: dict[str, str]
    selection: Selection
    leak: Leak | None
    broken: list[Broken]
    unparsed: dict[str, str]  #: the first few such replies, by their questions' ids
    errors: dict[str, str]
    paper: dict[str, dict[str, float]]


def summarize(
    found: ItemSet,
    selection: Selection,
    items: Sequence[Item],
    results: Sequence[Result],
    model: dict[str, str],
) -> Summary:
    parted = split(found.items, by=selection.split_by, seed=selection.split_seed)
    metrics, tasks = {}, sorted({item.task for item in items})
    for task in tasks:
        pairs = [pair for pair in zip(items, results, strict=True) if pair[0].task == task]
        counted = _word_counts(found, parted, selection, [item for item, _ in answered(pairs)])
        metrics[f"task{task}"] = score(pairs, counted, selection.seed)
    unparsed = [result for result in results if result.outcome == "unparsed"]
    digest = hashlib.sha256(json.dumps([astuple(item) for item in found.items]).encode()).hexdigest()
    summary = Summary(
        metrics=metrics,
        notes=[],
        model=model,
        data={"style": found.style, "questions_sha256": digest},
        selection=replace(selection, tasks=tuple(tasks)),
        leak=_leak(parted) if selection.split is Part.TEST else None,
        broken=[each for each in found.broken if each.task in tasks],
        unparsed={result.id: result.replies[0] for result in unparsed[:_EXAMPLES]},
        errors={result.id: result.error for result in results if result.error},
        paper=tomllib.loads(files(__package__).joinpath("paper.toml").read_text("utf-8")),
    )
    return replace(summary, notes=[*cautions(found, items), *_notes(summary)])


def cautions(found: ItemSet, items: Sequence[Item]) -> Iterator[str]:
    """What is wrong with these questions, whoever answers them."""
    tasks = {item.task for item in items}
    if 1 in tasks and not any(item.valid for item in items):
        yield (
            "Task 1 has no valid sentences, so its score means nothing: always saying yes gets 100%. "
            "Add some with --negatives."
        )
    if found.style != "bigbench" and any(item.proposition is None for item in items):
        yield "Task 1's negatives come from another set, so style alone can tell them from the fallacies."
    if broken := sum(each.task in tasks for each in found.broken):
        yield f"Broken questions that were left out: {broken}."


def _word_counts(found: ItemSet, parted: Split, selection: Selection, scored: Sequence[Item]) -> float | None:
    if not scored or not scored[0].options:
        return None
    known = found.items if selection.split is Part.ALL else parted.train
    known = tuple(item for item in known if item.task == scored[0].task)
    if scored[0].task == 1 and len({item.valid for item in known}) < 2:
        return None
    if selection.split is Part.TEST:
        return baseline.held_out(known, scored)
    return baseline.cross_validated(known, scored, selection.split_by, selection.split_seed)


def _leak(parted: Split) -> Leak | None:
    tested = {words_of(item.sentence): unit_of(item) for item in parted.test if item.proposition}
    if not tested:
        return None
    propositions = {unit_of(item) for item in parted.train}
    options = {words_of(option) for item in parted.train if item.task == 2 for option in item.options}
    return Leak(
        sum(unit in propositions for unit in tested.values()) / len(tested),
        sum(words in options for words in tested) / len(tested),
    )


def _notes(summary: Summary) -> Iterator[str]:
    metrics, leak = summary.metrics, summary.leak
    if easy := [n for n, s in metrics.items() if s.chance and (s.word_counts or 0) > s.chance + _SHORTCUT]:
        yield (
            f"Word counts alone beat chance by far on task {', '.join(name[-1] for name in easy)}. "
            "A high score after training on this set shows little; confirm it on a set in another style."
        )
    if leak and (leak.proposition_in_train or leak.option_in_train):
        yield (
            f"This split leaks: {leak.proposition_in_train:.0%} of test sentences share a proposition with "
            f"training, and {leak.option_in_train:.0%} are options there."
        )
    trainable = summary.data["style"] in ("published", "built")
    if "adapter" in summary.model and trainable and summary.selection.split is not Part.TEST:
        yield "If the adapter was trained on this set, it has seen these questions. Use --split test."
    if "task5" in metrics and (waiting := metrics["task5"].unjudged):
        yield f"Task 5 has no score until {waiting} more rewrites are judged, with --judge or in a --sheet."
    if "task5" in metrics and f"{summary.model['model']} (model)" in metrics["task5"].judges:
        yield "The model judged its own rewrites, which may flatter it."
    if too_long := sum(each.too_long for each in metrics.values()):
        yield f"{too_long} questions are longer than the model's window, and no score counts them."
