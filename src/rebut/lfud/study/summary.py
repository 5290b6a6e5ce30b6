"""The paper's tables, with 95% intervals from resampling both the seeds and the test's passages."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from rebut.lfud.study.config import Ablations
from rebut.lfud.study.plan import LFUD, LOGIC, ORIGIN, TRAINED, UNTRAINED, Run, share_arm, without_arm
from rebut.lfud.study.results import Result

RESAMPLES = 2000
Experiment = Literal["arms", "scale", "tasks", "types", "transfer"]
Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Marked:
    run: Run
    result: Result
    right: Sequence[bool]  #: for each test question


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Estimate(_Part):
    value: float
    interval: tuple[float, float] | None = Field(description="Null where the test has only one passage.")


class Row(_Part):
    arm: str
    examples: int = Field(description="Trained on; the mean over the seeds.")
    accuracy: Estimate
    by_seed: tuple[float, ...]
    gain: Estimate | None = Field(description="Over the table's `against` arm, on the same resamples.")
    commonest_reply: float = Field(description="A run's most frequent reply, as a share of its replies.")


class Table(_Part):
    experiment: Experiment
    model: str
    dataset: str
    questions: int
    majority: float | None = Field(description="The accuracy of always giving the commonest right letter.")
    against: str
    rows: tuple[Row, ...] = Field(description="The arms whose every seed has been scored.")


class Summary(_Part):
    format: Literal["rebut-study/1"] = "rebut-study/1"
    runs: int
    finished: int
    scored: int = Field(description="Fewer than `finished` while task 5's rewrites wait for their marks.")
    seconds: float
    notes: tuple[str, ...] = Field(description="What was left out, and why.")
    tables: tuple[Table, ...]


def tables_of(runs: Sequence[Run], marked: Sequence[Marked], ablations: Ablations) -> list[Table]:
    planned = Counter((run.model, run.dataset, run.arm) for run in runs)
    done: dict[tuple[str, str], dict[str, list[Marked]]] = defaultdict(lambda: defaultdict(list))
    for each in marked:
        done[each.run.model, each.run.dataset][each.run.arm].append(each)
    layouts: list[tuple[Experiment, str, list[str], list[str]]] = [
        ("arms", ORIGIN, [ORIGIN, LOGIC, LFUD], []),
        ("scale", ORIGIN, [share_arm(each) for each in sorted(ablations.percents)], [ORIGIN, LFUD]),
        ("tasks", LFUD, [without_arm(each) for each in ablations.without_tasks], [ORIGIN, LFUD]),
        ("types", LFUD, [without_arm(each) for each in ablations.without_types], [ORIGIN, LFUD]),
        ("transfer", UNTRAINED, [UNTRAINED, TRAINED], []),
    ]
    tables = []
    for experiment, against, own, ends in layouts:
        for (model, dataset), arms in done.items():
            names = [*ends[:1], *own, *ends[1:]]
            whole = {
                arm: arms[arm] for arm in names if 0 < len(arms.get(arm, ())) == planned[model, dataset, arm]
            }
            if set(own) & set(whole):
                tables.append(_table(experiment, against, whole))
    return tables


def resampled(right: Floats, groups: Sequence[str]) -> Floats:
    """The accuracy of `right[seed, question]`, then that of each resample. Any arm gets the same draws."""
    names, places = np.unique(groups, return_inverse=True)
    sums = np.array([np.bincount(places, weights=row) for row in right])

    def draws(size: int, seed: int) -> Floats:
        counts = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), RESAMPLES)
        return np.vstack([np.ones(size), counts])

    passages, seeds = draws(len(names), 0), draws(len(right), 1)
    scores = ((seeds @ sums) * passages).sum(1) / (len(right) * (passages @ np.bincount(places)))
    return np.asarray(scores if len(names) > 1 else scores[:1])


def _table(experiment: Experiment, against: str, arms: Mapping[str, Sequence[Marked]]) -> Table:
    run = next(iter(arms.values()))[0].run
    groups = [question.group for question in run.test]
    scores = {
        arm: resampled(np.array([each.right for each in seeds], dtype=float), groups)
        for arm, seeds in arms.items()
    }
    rows = (
        Row(
            arm=arm,
            examples=round(sum(each.result.examples for each in seeds) / len(seeds)),
            accuracy=_estimate(scores[arm]),
            by_seed=tuple(round(sum(each.right) / len(groups), 4) for each in seeds),
            gain=_estimate(scores[arm] - scores[against]) if arm != against and against in arms else None,
            commonest_reply=round(
                sum(_commonest([reply.text for reply in each.result.replies]) for each in seeds) / len(seeds),
                4,
            ),
        )
        for arm, seeds in arms.items()
    )
    return Table(
        experiment=experiment,
        model=run.model,
        dataset=run.dataset,
        questions=len(groups),
        majority=round(_commonest([each.answer for each in run.test]), 4) if run.test[0].letters else None,
        against=against,
        rows=tuple(rows),
    )


def _commonest(texts: Sequence[str]) -> float:
    return max(Counter(texts).values()) / len(texts)


def _estimate(scores: Floats) -> Estimate:
    interval = np.percentile(scores[1:], (2.5, 97.5)).round(4).tolist() if len(scores) > 1 else None
    return Estimate(value=round(float(scores[0]), 4), interval=interval)
