"""One client's request: the checks of its replies, and the messages that ask for a better one."""

from __future__ import annotations

import uuid
from datetime import UTC, datetime

from rebut.checking.checker import Checker
from rebut.checking.guarding import Inspection, inspect_reply
from rebut.errors import InputError
from rebut.server.proxy.audit import AuditEntry, AuditLog
from rebut.server.proxy.completions import Completion, Json
from rebut.server.proxy.settings import ProxySettings
from rebut.server.service import Service

_NOT_RUN = "This call was not run, because another part of the same message was held."


class Exchange:
    """Every reply is checked against the client's own messages, so a correction never becomes a fact."""

    def __init__(
        self, service: Service, settings: ProxySettings, audit: AuditLog | None, asked: Json
    ) -> None:
        if not isinstance(asked, dict) or not isinstance(asked.get("messages"), list):
            raise InputError("the body must be a JSON object with a list of `messages`")
        self.id, self.asked = uuid.uuid4().hex, asked
        self._service, self._settings, self._audit = service, settings, audit
        self._entry = service.library.find(policy=settings.policy)
        self._checks = 0
        self.last = Inspection()

    @property
    def headers(self) -> dict[str, str]:
        """The last check's verdict. Each value comes from a fixed set or from the id."""
        if (report := self.last.report) is None:
            return {"Rebut-Verdict": "unchecked"}
        reason = {"Rebut-Reason": report.reason.value} if report.reason else {}
        return {
            "Rebut-Verdict": report.verdict.value,
            **reason,
            "Rebut-Report-Id": f"{self.id}-{self._checks}",
        }

    def review(self, completion: Completion) -> list[Json]:
        """Nothing if every choice passes. Otherwise the first that does not, and then its correction."""
        for message in completion.messages:
            self.last = self._inspect(message)
            if self.last.objection:
                return [message, *_responses(message, self.last.objection)]
        return []

    def _inspect(self, message: Json) -> Inspection:
        settings, case, policy = self._settings, self.asked["messages"], self._entry.checker.policy
        checker = Checker(
            policy,
            reader=self._service.library.reader,
            require_complete=settings.require_complete,
            flips=False,
            fallacies=False,
        )
        found = inspect_reply(
            checker, case, message, allow=settings.allow, calls_only=settings.calls_only, as_of=settings.as_of
        )
        if found.report is None:
            return found
        self._checks += 1
        self._service.metrics.count(found.report, settings.policy, policy)
        if self._audit:
            entry = AuditEntry(
                id=f"{self.id}-{self._checks}",
                time=datetime.now(UTC).isoformat(timespec="milliseconds"),
                policy=settings.policy,
                passed=not found.objection,
                shadow=settings.shadow,
                case=case,
                answer=message,
                report=found.report,
            )
            self._audit.write(entry)
        return found


def _responses(message: Json, objection: str) -> list[Json]:
    """A server refuses a conversation in which a call has no result, so each call gets one."""
    if calls := message.get("tool_calls"):
        return [
            {"role": "tool", "tool_call_id": call.get("id"), "content": _NOT_RUN if place else objection}
            for place, call in enumerate(calls)
        ]
    if call := message.get("function_call"):
        return [{"role": "function", "name": call.get("name"), "content": objection}]
    return [{"role": "user", "content": objection}]
