"""A metric for DeepEval."""

from __future__ import annotations

import asyncio
from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from rebut.checking.checker import Checker
from rebut.checking.sources import Source
from rebut.integrations._gate import Allow, Gate

__all__ = ["ConfirmedMetric"]


class ConfirmedMetric(BaseMetric):  # type: ignore[misc, unused-ignore]
    """Scores 1 if `actual_output` is confirmed, or undecided for reasons in `allow`, and else 0.

    The case is `input`. Without `source`, it is the test case's `retrieval_context`, or else its `context`.
    The test case's metadata may hold `facts` and `as_of`. `options` are those of `Checker`.
    """

    def __init__(self, source: Source | Checker | None = None, *, allow: Allow = (), **options: Any) -> None:
        # DeepEval copies a metric for each test case, by passing it the attributes that are named like its
        # parameters. So a copy gets `options` as one keyword, and shares the compiled source.
        options = options.pop("options", options)
        self._gate = Gate(source, allow, options)
        self.source, self.allow = self._gate.checker, allow
        self.options = {} if self.source else options
        self.threshold, self.include_reason, self.verbose_mode = 1.0, True, False

    def measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> float:
        self.score = self.reason = self.error = None
        self.success = False
        passages = test_case.retrieval_context or test_case.context or ()
        try:
            report = self._gate.check(
                case=test_case.input,
                answer=test_case.actual_output,
                source=[getattr(each, "context", each) for each in passages],
                place="retrieval_context",
                **{name: (test_case.metadata or {}).get(name) for name in ("facts", "as_of")},
            )
        except Exception as error:
            self.error = str(error)
            raise
        self.success, self.reason = self._gate.judge(report)
        self.score = float(self.success)
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> float:
        return await asyncio.to_thread(self.measure, test_case)

    def is_successful(self) -> bool:
        return self.error is None and self.score == 1

    @property
    def __name__(self) -> str:
        return "Confirmed by Rebut"
