"""The data sets, each read in its upstream format."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from rebut.errors import InputError
from rebut.evaluation.datasets import (
    boardgameqa,
    conditionalqa,
    esnli_halluc,
    med_halluc,
    nli4ct,
    or_sharc,
    policies,
    proofwriter,
    ragtruth,
    sara,
    tau_bench,
    truthful_halluc,
)
from rebut.evaluation.rows import Row

READ: dict[str, Callable[[Path], Iterable[Row]]] = {
    "policies": policies.read,
    "policies_core": partial(policies.read, core=True),
    "or_sharc": or_sharc.read,
    "conditionalqa": conditionalqa.read,
    "ragtruth": ragtruth.read,
    "nli4ct": nli4ct.read,
    "sara": sara.read,
    "proofwriter": proofwriter.read,
    "boardgameqa": boardgameqa.read,
    "tau_calls": tau_bench.read_calls,
    "tau_replies": tau_bench.read_replies,
}
#: Reconstructions of the sets of the ValidArgLLM paper, which were never published.
BUILT: dict[str, Callable[[Path, int], Iterable[Row]]] = {
    "truthful_halluc": truthful_halluc.build,
    "med_halluc": med_halluc.build,
    "esnli_halluc": esnli_halluc.build,
}
FALLACY_SETS = ("logic", "cocolofa", "mafalda", "ragtruth_sound")  #: read by `evaluation.fallacies`


def canonical(name: str) -> str:
    """Our spelling of a set's name: "OR-ShARC" is `or_sharc`."""
    for known in (*READ, *BUILT):
        if known.replace("_", "") == re.sub(r"[-_ ]", "", name.lower()):
            return known
    names = ", ".join((*READ, *BUILT, *FALLACY_SETS))
    raise InputError(f"there is no data set named {name!r}; choose from: {names}")


def load(name: str, path: Path, seed: int = 0) -> list[Row]:
    """Every row of a set. `path` is its main file, or the folder that holds it."""
    name = canonical(name)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    rows = list(BUILT[name](path, seed) if name in BUILT else READ[name](path))
    if not rows:
        raise InputError(f"{path}: holds no row that {name} can use")
    return rows
