"""What a pass may ask about the case that it works on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from rebut.deciding.findings import Finding
from rebut.deciding.standing import Standing
from rebut.logic.budget import Budget
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.formulas import Condition, Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Predicate


class Scope(Protocol):
    """One case under one ground policy. `Evaluation` is the one kind there is."""

    program: CaseProgram
    policy: Policy
    budget: Budget
    circle: frozenset[str]  #: the predicates that are being decided together just now

    @property
    def facts(self) -> Mapping[Literal, Fact]: ...

    def predicate(self, name: str) -> Predicate: ...

    def finding(self, name: str) -> Finding: ...

    def judge(self, condition: Condition) -> Standing: ...

    def judge_all(self, body: Sequence[Condition]) -> Standing: ...
