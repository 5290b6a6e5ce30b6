"""An assertion for pytest, or any test runner."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from typing import Any

from rebut.checking.checker import Checker
from rebut.checking.report import Report
from rebut.checking.sources import Source
from rebut.documents.conversation import Case
from rebut.integrations._gate import Allow, Gate

__all__ = ["assert_confirmed"]


def assert_confirmed(
    source: Source | Checker,
    *,
    case: Case = "",
    answer: str,
    facts: Mapping[str, object] | None = None,
    as_of: date | str | None = None,
    allow: Allow = (),
    **options: Any,
) -> Report:
    """Fail with the argument's tree unless the answer is confirmed, or undecided for reasons in `allow`.

    `options` are those of `Checker`.
    """
    __tracebackhide__ = True
    gate = Gate(source, allow, options)
    report = gate.check(case=case, answer=answer, place="the first argument", facts=facts, as_of=as_of)
    passed, argument = gate.judge(report)
    if not passed:
        why = f" ({report.reason})" if report.reason else ""
        raise AssertionError(f"the answer is {report.verdict}{why}\n\n{argument}")
    return report
