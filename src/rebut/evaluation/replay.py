"""A checked row, decided again under other weights. It takes no model."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from rebut.checking.report import Report
from rebut.checking.verdicts import decide
from rebut.discourse.weights import Weights
from rebut.evaluation.rows import Row
from rebut.evaluation.running import Result
from rebut.evaluation.systems import REBUT, Prediction
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import names
from rebut.policy.weighing import reweigh, weight_of


class Replay:
    def __init__(self, row: Row, report: Report) -> None:
        self.row, self._verdict = row, report.verdict
        self._program = CaseProgram.parse(report.program)
        claimed = [claim.literal for claim in self._program.claims if claim.literal]
        policy = self._program.policy
        #: The rules that the claims can depend on: no other rule's weight matters.
        self.rules = [rule for name in policy.reach(*names(claimed)) for rule in policy.rules_for(name)]
        self._known = {tuple(rule.weight for rule in self.rules): report.defeat_probability}

    def under(self, weights: Weights) -> Prediction:
        """Weights move the defeat probability, never the verdict."""
        key = tuple(weight_of(rule, weights) for rule in self.rules)
        if key not in self._known:
            program = replace(self._program, policy=reweigh(self._program.policy, weights))
            self._known[key] = decide(program).defeat_probability
        return Prediction(self._verdict, self._known[key])


def replays(results: Iterable[Result]) -> list[Replay]:
    checked = ((result.row, result.predictions.get(REBUT)) for result in results)
    return [Replay(row, found.report) for row, found in checked if found and found.report]
