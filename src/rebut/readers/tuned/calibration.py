"""The numbers that were fitted to the adapter: how passages are ranked, and how sure a reading must be."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from rebut.models.tuned import ADAPTER

FILE = ADAPTER.with_name("calibration.json")


@dataclass(frozen=True)
class Calibration:
    """`training/tuned/calibrate.py` fits them, on sources that the model was not trained on."""

    retrieval: Sequence[float]  #: a weight for each of `Index.features`
    confirming: Sequence[float]  #: the gate: a weight for each of `Findings.features`
    defeating: Sequence[float]
    #: The least probability of being right at which a reading stands.
    confirm: float
    confirm_beside: float  #: for a remark that stands beside other claims
    defeat: float
    defeat_beside: float
    match: float  #: of a claim to an outcome
    fact: float
    silence: float  #: that the case does not speak of a condition
    harmless: float  #: that a part of the answer asserts nothing


@cache
def calibration() -> Calibration:
    return Calibration(**json.loads(FILE.read_text("utf-8")))
