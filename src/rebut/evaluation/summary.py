"""The outcome of an evaluation: Rebut's scores, with the baselines and the ablation on the same rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rebut.checking.report import Verdict
from rebut.errors import RebutError
from rebut.evaluation.ablation import Arm, ablate
from rebut.evaluation.details import Share, details
from rebut.evaluation.fitting import Fit
from rebut.evaluation.metrics import Scores, is_right, score
from rebut.evaluation.rows import Label, Row, Selection
from rebut.evaluation.running import Result
from rebut.evaluation.systems import REBUT, Prediction

MAJORITY = "majority"
_CONSTANT = {
    Label.DEFEATED: Prediction(Verdict.DEFEATED, 1.0),
    Label.NOT_CONFIRMED: Prediction(Verdict.DEFEATED, 1.0),
    Label.CONFIRMED: Prediction(Verdict.CONFIRMED, 0.0),
    Label.UNDECIDED: Prediction(Verdict.UNDECIDED, 0.5),
}


@dataclass(frozen=True)
class Slice:
    """Rebut on the rows that have one tag."""

    rows: int
    metrics: dict[str, float | None]
    details: dict[str, Share] = field(default_factory=dict)


@dataclass(frozen=True)
class Miss:
    """One way of being wrong, and how often it happened."""

    expected: Label
    got: str  #: the verdict or, if that is undecided, its reason
    rows: int


@dataclass(frozen=True, kw_only=True)
class Summary(Scores):
    """The scores at the top level are Rebut's."""

    format: Literal["rebut-evaluation/1"] = "rebut-evaluation/1"
    versions: dict[str, dict[str, str]]
    selection: Selection
    two_way: bool  #: the labels only say whether to confirm
    misses: tuple[Miss, ...]
    errors: dict[str, str]  #: by the id of each row on which Rebut failed
    tags: dict[str, Slice]
    baselines: dict[str, Scores]
    ablation: tuple[Arm, ...]
    fit: Fit | None = None
    details: dict[str, Share] = field(default_factory=dict)

    @property
    def systems(self) -> dict[str, Scores]:
        return {REBUT: self, **self.baselines}


def is_two_way(rows: Sequence[Row]) -> bool:
    return any(row.expected is Label.NOT_CONFIRMED for row in rows)


def summarize(results: Sequence[Result], selection: Selection, *, two_way: bool) -> Summary:
    """A row on which Rebut failed is left out for the baselines too, so that they stay comparable."""
    errors = {each.row.id: each.errors[REBUT] for each in results if REBUT in each.errors}
    done = [each for each in results if REBUT in each.predictions]
    if not done:
        name, error = next(iter(errors.items()))
        raise RebutError(f"every row failed, so there is nothing to score. The first, {name}: {error}")

    def scores(scored: list[tuple[Row, Prediction]], failed: int = 0) -> Scores:
        return score(scored, two_way=two_way, seed=selection.seed, failed=failed)

    ours = [(each.row, each.predictions[REBUT]) for each in done]
    constant = _majority([each.row for each in done], two_way)
    baselines = {MAJORITY: scores([(each.row, constant) for each in done])}
    others = [name for name in done[0].versions if name not in (REBUT, "data")]
    for name in others:
        scored = [(each.row, each.predictions[name]) for each in done if name in each.predictions]
        baselines[name] = scores(scored, len(done) - len(scored))
    tags = sorted({tag for row, _ in ours for tag in row.tags})
    tagged = {tag: [pair for pair in ours if tag in pair[0].tags] for tag in tags}
    models = {m.name: m.revision for _, found in ours if found.report for m in found.report.models}
    return Summary(
        **vars(scores(ours, len(errors))),
        versions={**done[0].versions, "models": models},
        selection=selection,
        two_way=two_way,
        misses=_misses(ours, two_way),
        errors=errors,
        tags={
            tag: Slice(len(each), scores(each).metrics, details(each, two_way))
            for tag, each in tagged.items()
            if len(each) < len(ours)
        },
        details=details(ours, two_way),
        baselines=baselines,
        ablation=ablate(done, next((n for n in reversed(others) if baselines[n].rows), None), selection.seed),
    )


def _majority(rows: Sequence[Row], two_way: bool) -> Prediction:
    """The one verdict that is right most often on these very rows. A tie goes to `defeated`."""
    return max(_CONSTANT.values(), key=lambda p: sum(is_right(r.expected, p.verdict, two_way) for r in rows))


def _misses(scored: list[tuple[Row, Prediction]], two_way: bool) -> tuple[Miss, ...]:
    kinds = Counter(
        (row.expected, str((found.report and found.report.reason) or found.verdict))
        for row, found in scored
        if not is_right(row.expected, found.verdict, two_way)
    )
    return tuple(Miss(expected, got, rows) for (expected, got), rows in kinds.most_common())
