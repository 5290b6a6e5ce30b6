"""Asking the reasoner: a literal is settled only if warrant and the chosen semantics agree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut import logic
from rebut.errors import ProgramError
from rebut.logic import Answer, Result
from rebut.logic import Literal as Atom
from rebut.policy.case import CaseProgram

_TRUTHS = {Answer.YES: True, Answer.NO: False}


class Inquiry:
    def __init__(self, statements: Sequence[logic.Rule | logic.Priority], case: CaseProgram) -> None:
        self._criterion, self._semantics = case.criterion, case.semantics
        self._results: dict[Atom, Result] = {}
        try:
            self.program = logic.Program(statements)
        except ProgramError:
            # The policy was sound until this case set its strict rules against each other: a conflict.
            self.program = logic.Program(
                replace(each, strict=False) if isinstance(each, logic.Rule) and each.label else each
                for each in statements
            )
            self._criterion = "none"

    def result(self, goal: Atom) -> Result:
        if goal not in self._results:
            self._results[goal] = self.program.query(goal, criterion=self._criterion)
        return self._results[goal]

    def truth(self, goal: Atom) -> bool | None:
        result = self.result(goal)
        if result.answer not in _TRUTHS:
            return None
        if self._semantics != "delp":
            second = result.preferred() if self._semantics == "preferred" else result.grounded()
            if second.answer is not result.answer:
                return None
        return _TRUTHS[result.answer]

    def is_disputed(self, goal: Atom) -> bool:
        """Whether some argument for or against it is neither accepted nor defeated."""
        grounded = self.result(goal).grounded()
        return self.truth(goal) is None and bool(grounded.undecided or grounded.accepted)
