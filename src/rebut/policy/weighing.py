"""Other relation coefficients for a policy that is already compiled, and the file that holds them."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rebut.discourse.relations import Relation
from rebut.discourse.weights import Weights
from rebut.documents.files import read_text
from rebut.errors import InputError
from rebut.outputs import save_output
from rebut.policy.policy import Policy
from rebut.policy.records import Role, Rule


class WeightsFile(BaseModel):
    """A base weight for nuclei and one for satellites, and what each relation adds to it."""

    model_config = ConfigDict(extra="forbid")

    format: Literal["rebut-weights/1"]
    nucleus: float = Field(gt=0, le=1)
    satellite: float = Field(gt=0, le=1)
    relations: dict[Relation, Annotated[float, Field(ge=-1, le=1)]]


def reweigh(policy: Policy, weights: Weights) -> Policy:
    return replace(policy, rules=tuple(replace(r, weight=weight_of(r, weights)) for r in policy.rules))


def weight_of(rule: Rule, weights: Weights) -> float:
    """A rule with no role was written by a person, and so was a weight that its role does not give."""
    nucleus = rule.role is Role.NUCLEUS
    edited = rule.role is None or rule.weight != Weights.default().of(rule.relations, nucleus)
    return rule.weight if edited else weights.of(rule.relations, nucleus)


def load_weights(path: Path) -> Weights:
    try:
        table = WeightsFile.model_validate_json(read_text(path))
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{part}: " for part in first["loc"][:2])
        raise InputError(f"{path}: not a table of weights: {where}{first['msg']}") from None
    return Weights(table.nucleus, table.satellite, table.relations)


def save_weights(weights: Weights, path: Path) -> None:
    table = WeightsFile(
        format="rebut-weights/1",
        nucleus=weights.nucleus,
        satellite=weights.satellite,
        relations=dict(weights.relations),
    )
    save_output(path, table.model_dump_json(indent=2) + "\n", private=False)
