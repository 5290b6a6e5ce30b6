"""The JSON forms that the model fills in. None of them has a place for a verdict."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict

from rebut.discourse.relations import Relation
from rebut.policy.records import Closing, Modality


class _Form(BaseModel):
    # A misspelt field could be a dropped exception, so it goes back to the model.
    model_config = ConfigDict(extra="forbid")


class TermForm(_Form):
    name: str
    kind: Literal["outcome", "condition", "number", "amount", "date"]
    meaning: str
    also: list[str] = []
    opposite: str = ""
    also_opposite: list[str] = []
    unit: str = ""
    question: str = ""
    modality: Modality | None = None
    ask: bool = False
    closing: Closing = Closing.CLOSED


class RuleForm(_Form):
    label: str
    sentences: list[int]
    role: Literal["nucleus", "satellite"] = "nucleus"
    relations: list[Relation] = []
    head: str | None
    conditions: list[str]
    modality: Modality | None = None
    lifts: list[str] = []
    overrides: list[str] = []


class PreferenceForm(_Form):
    sentences: list[int]
    stronger: str
    weaker: str
    conditions: list[str] = []


class LeftoverForm(_Form):
    sentence: int
    reason: Literal["no_rule", "refers_ahead", "inexpressible"]
    outcomes: list[str] = []


class SourceForm(_Form):
    terms: list[TermForm]
    rules: list[RuleForm]
    preferences: list[PreferenceForm] = []
    leftovers: list[LeftoverForm] = []


class KnowledgeForm(_Form):
    knowledge: list[str]
    terms: list[TermForm]
    rules: list[RuleForm]
    preferences: list[PreferenceForm] = []
