"""The ValidArgLLM paper's ablation: hallucination F1 as argumentation, then discourse weights, are added."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rebut.discourse.weights import Weights
from rebut.evaluation.metrics import Estimate, Scored, gain, score
from rebut.evaluation.replay import replays
from rebut.evaluation.running import Result
from rebut.evaluation.systems import REBUT

_METRIC = "hallucination_f1"


@dataclass(frozen=True)
class Arm:
    name: str
    f1: Estimate
    gain: Estimate | None  #: over the arm before it


def ablate(results: Sequence[Result], baseline: str | None, seed: int) -> tuple[Arm, ...]:
    """The arms, on the rows that all of them finished. Both of Rebut's share one reading of each row."""
    results = [each for each in results if {REBUT, baseline or REBUT} <= set(each.predictions)]
    checked, shipped = replays(results), Weights.default()
    equal = Weights(shipped.nucleus, shipped.nucleus, {})
    arms: dict[str, Scored] = (
        {baseline: [(r.row, r.predictions[baseline]) for r in results]} if baseline else {}
    )
    arms["equal_weights"] = [(each.row, each.under(equal)) for each in checked]
    arms["discourse_weights"] = [(each.row, each.under(shipped)) for each in checked]
    found, before = [], None
    for name, scored in arms.items():
        scores = score(scored, two_way=False, seed=seed)
        f1 = Estimate(scores.metrics[_METRIC], scores.intervals[_METRIC])
        found.append(Arm(name, f1, gain(before, scored, _METRIC, seed=seed) if before else None))
        before = scored
    return tuple(found)
