"""How much a rule weighs, from its place in the discourse."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from statistics import fmean

from rebut.discourse.relations import Relation


@dataclass(frozen=True)
class Weights:
    """A base for nuclei and one for satellites, and what each relation adds to it."""

    nucleus: float
    satellite: float
    relations: Mapping[Relation, float]

    @staticmethod
    @cache
    def default() -> Weights:
        table = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
        relations = {Relation(name): shift for name, shift in table["relations"].items()}
        return Weights(table["nucleus"], table["satellite"], relations)

    def of(self, relations: Iterable[Relation], nucleus: bool = True) -> float:
        """The mean of the coefficients of the relations that a rule takes part in."""
        shifts = [self.relations.get(relation, 0.0) for relation in relations] or [0.0]
        weight = (self.nucleus if nucleus else self.satellite) + fmean(shifts)
        return round(min(1.0, max(0.01, weight)), 4)
