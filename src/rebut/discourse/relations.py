"""The relations of Rhetorical Structure Theory that Rebut tells apart."""

from __future__ import annotations

from enum import StrEnum


class Relation(StrEnum):
    CONDITION = "condition"
    EXCEPTION = "exception"
    CONCESSION = "concession"
    CONTRAST = "contrast"
    CAUSE = "cause"
    EVIDENCE = "evidence"
    RESULT = "result"
    PURPOSE = "purpose"
    ELABORATION = "elaboration"
    BACKGROUND = "background"
    CIRCUMSTANCE = "circumstance"
    EVALUATION = "evaluation"
    LIST = "list"
    OTHERWISE = "otherwise"
    ALTERNATIVE = "alternative"
