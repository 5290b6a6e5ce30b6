"""A guard on the tool calls of a LangChain agent."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain.messages import ToolMessage

from rebut.checking.checker import Checker
from rebut.checking.sources import Source
from rebut.documents.messages import ToolCall
from rebut.integrations._gate import Allow, CallGate


class ToolGuard(AgentMiddleware):  # type: ignore[misc]
    """Middleware for `create_agent`. A held call is not run, and its result is its correction."""

    def __init__(
        self, source: Source | Checker, *, allow: Allow = (), as_of: str | None = None, **options: Any
    ) -> None:
        super().__init__()
        self._gate = CallGate(source, allow, as_of, options)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        return self._refusal(request) or handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Any]]
    ) -> Any:
        return await asyncio.to_thread(self._refusal, request) or await handler(request)

    def _refusal(self, request: ToolCallRequest) -> ToolMessage | None:
        call = request.tool_call
        arguments = json.dumps(call["args"], ensure_ascii=False, default=str)
        found = self._gate.inspect(request.state["messages"], ToolCall(call["name"], arguments))
        if not found.objection:
            return None
        return ToolMessage(found.objection, tool_call_id=call["id"], name=call["name"], status="error")
