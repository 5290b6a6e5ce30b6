"""Train the local fallacy finder, and print how it does in cross-validation.

python -m training.fallacies.train --data DATA
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from rebut.fallacies import local, weights, words
from rebut.fallacies.finder import CHECK_THRESHOLD
from rebut.fallacies.finding import Kind
from rebut.fallacies.parts import Part, parts_of
from rebut.models.runtime import sigmoid
from training.fallacies import heads, roles
from training.fallacies.examples import Example, examples
from training.fallacies.heads import SOUND, Head, Inputs
from training.reader.features import RememberingNLI

FOLDS = 5
WIDTH = 1024
LAYER_SCALES = (1.0, 1.0, 0.7)
GATE_RECALL = 0.9  # of the corpus's fallacies
#: These sets have no sound texts, so at full weight they would teach that their style is a fallacy.
ONE_SIDED, ONE_SIDED_TRUST, SOUND_TRUST = ("logic", "lfud"), 0.15, 1.5


@dataclass(frozen=True)
class Rows:
    origins: np.ndarray
    labels: np.ndarray
    folds: np.ndarray

    @property
    def faulty(self) -> np.ndarray:
        return self.labels != SOUND

    @property
    def trust(self) -> np.ndarray:
        return np.where(
            np.isin(self.origins, ONE_SIDED), ONE_SIDED_TRUST, np.where(self.faulty, 1, SOUND_TRUST)
        )


def fold_of(example: Example) -> int:
    return crc32(example.group.encode()) % FOLDS


def state_matrix(nli: RememberingNLI, parts: list[Part]) -> np.ndarray:
    items = ([("", part.text)] for part in parts)
    return np.stack([local.means(local.lower_tokens(nli.states(i)[0]), nli.features(i)[1][0]) for i in items])


def word_matrix(parts: list[Part]) -> tuple[csr_matrix, np.ndarray]:
    """TF-IDF rows, and each bucket's rarity. A bucket that only one text fills counts for nothing."""
    seen = np.bincount([bucket for part in parts for bucket in words.counted(part.text)], None, words.BUCKETS)
    rarity = np.where(seen > 1, 1 + np.log(len(parts) / (1 + seen)), 0).astype(np.float32)
    buckets, values = zip(*(words.weighted(part.text, rarity) for part in parts), strict=True)
    starts = np.cumsum([0, *map(len, buckets)])
    matrix = csr_matrix(
        (np.concatenate(values), np.concatenate(buckets), starts), (len(parts), words.BUCKETS)
    )
    return matrix[:, rarity > 0], rarity


def out_of_fold(fit: Callable[[np.ndarray], Head], inputs: Inputs, rows: Rows) -> np.ndarray:
    scores = np.zeros((len(rows.labels), heads.KINDS))
    for fold in range(FOLDS):
        scores[rows.folds == fold] = fit(rows.folds != fold)(inputs[rows.folds == fold])
    return scores


def calibration(odds: np.ndarray, rows: Rows) -> np.ndarray:
    """Platt's slope and shift, on the sets that have both sorts of text, each sort weighing the same."""
    both = np.isin(rows.origins, ("cocolofa", "corpus"))
    model = LogisticRegression(class_weight="balanced").fit(odds[both, None], rows.faulty[both])
    return np.array([model.coef_[0, 0], model.intercept_[0]])


def flagged(flags: np.ndarray, rows: Rows) -> str:
    shares = (
        f"{origin} {name} {flags[chosen].mean():.1%}"
        for origin in dict.fromkeys(rows.origins)
        for name, sort in (("faulty", rows.faulty), ("sound", ~rows.faulty))
        if (chosen := (rows.origins == origin) & sort).any()
    )
    return ", ".join(shares)


def validated(scores: dict[str, np.ndarray], rows: Rows) -> dict[str, np.ndarray]:
    """The settings that are fitted on out-of-fold scores. Prints what they give."""
    odds = {name: np.logaddexp.reduce(each, axis=1) for name, each in scores.items()}
    fitted = {f"{name}.calibration": calibration(odds[name], rows) for name in ("lower", "upper")}
    fitted["gate.cut"] = np.quantile(odds["gate"][(rows.origins == "corpus") & rows.faulty], 1 - GATE_RECALL)
    lower, upper = (sigmoid(np.polyval(fitted[f"{n}.calibration"], odds[n])) for n in ("lower", "upper"))
    confidence, passed = np.where(lower < local.DOUBT, lower, upper), odds["gate"] >= fitted["gate.cut"]
    print("Flagged by word counts:", flagged(odds["gate"] >= 0, rows))
    print("Flagged by the finder:", flagged(confidence >= 0.5, rows))
    print("Past the gate:", flagged(passed, rows))
    print("Flagged in a check:", flagged(passed & (confidence >= CHECK_THRESHOLD), rows))
    logic = rows.origins == "logic"
    for name, each in scores.items():
        macro = f1_score(rows.labels[logic], each[logic].argmax(1), average="macro")
        print(f"LOGIC macro-F1, {name}: {macro:.3f}")
    return fitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds logic, cocolofa, lfud and ragtruth")
    texts = [
        (example, part) for example in examples(parser.parse_args().data) for part in parts_of(example.text)
    ]
    rows = Rows(
        np.array([example.origin for example, _ in texts]),
        np.array([list(Kind).index(example.kind) if example.kind else SOUND for example, _ in texts]),
        np.array([fold_of(example) for example, _ in texts]),
    )
    nli, parts = RememberingNLI(), [part for _, part in texts]
    states, (counts, rarity) = state_matrix(nli, parts), word_matrix(parts)
    centre = states.mean(0)
    scale = (np.repeat(LAYER_SCALES, WIDTH) / states.std(0) / np.sqrt(WIDTH)).astype(np.float32)
    states = (states - centre) * scale

    def fit(inputs: Inputs, decay: float, naming: bool, chosen: np.ndarray) -> Head:
        if naming:
            return heads.ridge(inputs[chosen], rows.labels[chosen], decay)
        return heads.logistic(inputs[chosen], rows.labels[chosen], rows.trust[chosen], decay)

    stored, scores = {"rarity": rarity}, {}
    for name, layers, decay in (("gate", 0, 0.05), ("lower", 1, 0.07), ("upper", 3, 0.1), ("kinds", 3, 1.5)):
        width = layers * WIDTH
        inputs = Inputs(states[:, :width], counts)
        fitting = partial(fit, inputs, decay, name == "kinds")
        scores[name], head = out_of_fold(fitting, inputs, rows), fitting(rows.folds >= 0)
        # The standardising goes into the weights.
        stored[f"{name}.states"] = scale[:width, None] * head.states
        stored[f"{name}.bias"] = head.bias - centre[:width] @ stored[f"{name}.states"]
        stored[f"{name}.words"] = np.zeros((words.BUCKETS, heads.KINDS), np.float16)
        stored[f"{name}.words"][rarity > 0] = head.words
    stored |= validated(scores, rows)

    marked = [(e, part, nli.states([("", part.text)])[0]) for e, part in texts if e.premises or e.conclusions]
    trial = roles.fit([each for each in marked if fold_of(each[0])])
    print(
        "Matched,",
        roles.report([each for each in marked if not fold_of(each[0])], trial, stored["lower.states"]),
    )
    stored |= roles.fit(marked)
    np.savez_compressed(weights.FILE, **stored)


if __name__ == "__main__":
    main()
