"""What the integrations share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from rebut.checking.checker import Checker
from rebut.checking.guarding import Inspection, calling, inspect_reply
from rebut.checking.report import Report, reasons
from rebut.checking.sources import Source
from rebut.documents.conversation import Case
from rebut.documents.messages import ToolCall
from rebut.errors import InputError
from rebut.rendering.terminal import as_text

Allow: TypeAlias = str | Sequence[str]


class Gate:
    """Checks rows against one source or, given none, each against its own."""

    def __init__(self, source: Source | Checker | None, allow: Allow, options: dict[str, Any]) -> None:
        if isinstance(source, Checker) and options:
            raise InputError(f"a Checker has its options already, so {next(iter(options))} cannot be given")
        self.allow = [str(each) for each in reasons(allow if isinstance(allow, str) else list(allow))]
        self._options = options
        self.checker = source if source is None or isinstance(source, Checker) else Checker(source, **options)

    def check(self, *, case: Case, answer: Any, source: Any = None, place: str = "", **known: Any) -> Report:
        """`source` is the row's own, and `place` says where a row would have it."""
        if not self.checker and not source:
            raise InputError(f"there is no source: give one for all rows, or put each row's in {place}")
        checker = self.checker or Checker(source, **self._options)
        return checker.check(case=case, answer=answer, **known)

    def judge(self, report: Report) -> tuple[bool, str]:
        """Whether the answer passes, and the argument."""
        return report.passes(allow=self.allow), as_text(report).rstrip()


class CallGate:
    """Checks an agent's tool calls, one at a time, against one source."""

    def __init__(
        self, source: Source | Checker, allow: Allow, as_of: str | None, options: dict[str, Any]
    ) -> None:
        gate = Gate(source, allow, options)
        if gate.checker is None:
            raise InputError("there is no source: give the policy that binds the agent's tools")
        self._checker, self._allow, self._as_of = gate.checker, gate.allow, as_of

    def inspect(self, case: Case, call: ToolCall) -> Inspection:
        return inspect_reply(self._checker, case, calling([call]), allow=self._allow, as_of=self._as_of)
