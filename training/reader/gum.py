"""Sentences of the GUM corpus (Zeldes 2017 and the GUM annotators), with their units and relations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rebut.discourse.relations import Relation

_RELATIONS = {
    "contingency": Relation.CONDITION,
    "concession": Relation.CONCESSION,
    "antithesis": Relation.CONTRAST,
    "cause": Relation.CAUSE,
    "result": Relation.RESULT,
    "explanation": Relation.EVIDENCE,
    "purpose": Relation.PURPOSE,
    "background": Relation.BACKGROUND,
    "circumstance": Relation.CIRCUMSTANCE,
    "evaluation": Relation.EVALUATION,
    "elaboration": Relation.ELABORATION,
    "restatement": Relation.ELABORATION,
    "mode": Relation.ELABORATION,
}


def _relation(label: str) -> Relation | None:
    """The relation in which a unit is a satellite, or None for a nucleus or a relation we do not weigh."""
    names = label.removesuffix("_r").split("-") if label.endswith("_r") else []
    return next((_RELATIONS[name] for name in names if name in _RELATIONS), None)


def sentences(path: Path) -> Iterator[list[tuple[str, Relation | None]]]:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines() if line]
    for _, units in groupby(rows, lambda row: re.findall(r"sid=\d+", row[5])):
        yield [(re.sub(r" (?=[,.;:?!)%]|n't|'\w)|(?<=\() ", "", row[1]), _relation(row[7])) for row in units]
