"""Fit the gate to the shipped adapter: `python -m training.tuned.calibrate DATA WORK`.

It reads only the labelled claims of sources that training kept out. Each bar is the lowest at which the share
of wrong verdicts among those claims stays within its limit.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from rebut.discourse.tree import Act
from rebut.models.embedding import load_embedder
from rebut.models.tuned import load_tuned
from rebut.readers.tuned.answer.findings import Findings, find
from rebut.readers.tuned.answer.parts import Part
from rebut.readers.tuned.calibration import FILE, calibration
from rebut.readers.tuned.models import Models
from rebut.readers.tuned.questions import Effect, Outlook
from training.tuned import claims
from training.tuned.labels import Workshop

_RIGHT = {Effect.SUPPORTS: Outlook.CONFIRMED, Effect.REFUTES: Outlook.DEFEATED}
#: For a claim alone, and for a remark beside others. One defeated remark defeats its whole answer, whereas a
#: confirmed one still needs all the others.
_LIMITS = {Effect.SUPPORTS: (0.025, 0.15), Effect.REFUTES: (0.03, 0.01)}


def findings(workshop: Workshop, most: int) -> list[tuple[Findings, Outlook]]:
    models = Models(load_tuned(), load_embedder())
    held = [each for each in claims.from_groups(workshop) if each.held and each.act is not Act.REPEAT]
    found = []
    for each in Random(0).sample(held, min(most, len(held))):
        part = Part((0, 0), each.claim, tuple(float(act is each.act) for act in Act))
        found.append(
            (find([part], each.text.index, workshop.evidence(each.case), (), models)[0], each.outlook)
        )
    return found


def gate(found: Sequence[tuple[Findings, Outlook]], effect: Effect) -> tuple[list[float], list[float]]:
    """The weights for one verdict, and its bar under each of its limits."""
    own = [(each.features, outlook is _RIGHT[effect]) for each, outlook in found if each.effect is effect]
    features, right = map(np.array, zip(*own, strict=True))
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=500).fit(features, right)
    chances, others = model.predict_proba(features)[:, 1], sum(o is not _RIGHT[effect] for _, o in found)
    wrong, bars = np.sort([0.5, *chances[~right]])[::-1], []
    for limit in _LIMITS[effect]:
        bars.append(round(max(0.5, float(wrong[min(int(limit * others), len(wrong) - 1)])), 3))
        kept = chances > bars[-1]
        print(
            f"{effect.name} above {bars[-1]}: {(kept & right).sum()} of the {len(found) - others} due, "
            f"and {(kept & ~right).sum()} of the {others} others"
        )
    return [round(float(each), 3) for each in model.coef_[0]], bars


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--claims", type=int, default=4000, help="the most to read")
    options = parser.parse_args()
    _save(retrieval=json.loads((options.work / "prepared.json").read_text())["retrieval"])
    found = findings(Workshop(options.data, options.work), options.claims)
    confirming, (confirm, confirm_beside) = gate(found, Effect.SUPPORTS)
    defeating, (defeat, defeat_beside) = gate(found, Effect.REFUTES)
    _save(confirming=confirming, confirm=confirm, confirm_beside=confirm_beside)
    _save(defeating=defeating, defeat=defeat, defeat_beside=defeat_beside)


def _save(**fitted: object) -> None:
    lines = (
        f"  {json.dumps(name)}: {json.dumps(value)}"
        for name, value in asdict(replace(calibration(), **fitted)).items()
    )
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    calibration.cache_clear()


if __name__ == "__main__":
    main()
