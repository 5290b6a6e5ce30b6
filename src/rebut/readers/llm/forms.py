"""The JSON forms that the model fills in. None of them has a place for a verdict."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict

from rebut.discourse.relations import Relation
from rebut.policy.records import Closing, Modality


class _Form(BaseModel):
    # A misspelt field could be a dropped exception, so it goes back to the model.
    model_config = ConfigDict(extra="forbid")


class ValueForm(_Form):
    name: str
    words: str = ""
    kind_of: str = ""


class TermForm(_Form):
    name: str
    kind: Literal["outcome", "condition", "number", "amount", "date", "choice", "text", "entity"]
    meaning: str
    of: str = ""
    values: list[ValueForm] = []
    also: list[str] = []
    opposite: str = ""
    also_opposite: list[str] = []
    unit: str = ""
    question: str = ""
    modality: Modality | None = None
    ask: bool = False
    closing: Closing = Closing.CLOSED
    amends: bool = False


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


class TableForm(_Form):
    label: str
    sentences: list[int]
    relations: list[Relation] = []
    decides: str
    conditions: list[str] = []
    rows: list[list[str]]


class PreferenceForm(_Form):
    sentences: list[int]
    stronger: str
    weaker: str
    conditions: list[str] = []


class LeftoverForm(_Form):
    sentence: int
    reason: Literal["statement", "no_rule", "refers_ahead", "inexpressible"]
    outcomes: list[str] = []


class SourceForm(_Form):
    terms: list[TermForm]
    rules: list[RuleForm]
    tables: list[TableForm] = []
    preferences: list[PreferenceForm] = []
    leftovers: list[LeftoverForm] = []


class RepairForm(SourceForm):
    withdrawn: list[str] = []


class TrialForm(_Form):
    name: str
    given: list[str]
    result: str


class TrialsForm(_Form):
    cases: list[TrialForm]


class KnowledgeForm(_Form):
    knowledge: list[str]
    terms: list[TermForm]
    rules: list[RuleForm]
    tables: list[TableForm] = []
    preferences: list[PreferenceForm] = []


class FactForm(_Form):
    term: str
    turn: int
    quote: str
    holds: bool | None = None
    values: list[str] = []
    up_to: str | None = None
    certainty: Literal["stated", "hedged", "unsure", "withdrawn"] = "stated"


class CaseForm(_Form):
    facts: list[FactForm]


class ClaimForm(_Form):
    quote: str
    states: str | None
    force: Literal["must", "should", "may", "must_not", "should_not", "need_not", "plain"] = "plain"
    provided: list[str] = []
    supposing: list[str] = []
    restates: list[int] = []
    misstates: list[int] = []
    unsure: bool = False


class CellForm(_Form):
    record: int
    path: str


class FigureForm(_Form):
    quote: str
    said: str
    cells: list[CellForm]
    formula: str | None = None


class AnswerForm(_Form):
    claims: list[ClaimForm]
    skipped: list[str] = []
    abstains: bool = False
    duties: list[str] | None = None  #: those that bear on what was asked; with None, all do


class ReadBackForm(AnswerForm):
    """For an answer in a conversation that has records."""

    figures: list[FigureForm] = []
