"""A guard on the tool calls of an agent of the OpenAI Agents SDK."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from copy import copy
from typing import Any
from weakref import finalize

from agents import (
    Agent,
    FunctionTool,
    RunContextWrapper,
    RunHooks,
    Tool,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    TResponseInputItem,
)

from rebut.checking.checker import Checker
from rebut.checking.sources import Source
from rebut.documents.messages import ToolCall
from rebut.errors import InputError
from rebut.integrations._gate import Allow, CallGate


class ToolGuard(RunHooks[Any]):  # type: ignore[misc]
    """Give the agent `guard.tools([...])`, and the run `hooks=guard`. A held call's result is its correction.

    A guardrail is shown only its own call, so the hooks note the conversation that the model was sent.
    """

    def __init__(
        self, source: Source | Checker, *, allow: Allow = (), as_of: str | None = None, **options: Any
    ) -> None:
        self._gate = CallGate(source, allow, as_of, options)
        # By the identity of a run's `usage`, the one object that its hooks and its tools' contexts share.
        self._cases: dict[int, list[TResponseInputItem]] = {}

    def tools(self, tools: Sequence[Tool]) -> list[Tool]:
        """Copies of the tools, each of which runs only if its call passes."""
        guarded: list[Tool] = []
        for tool in tools:
            if not isinstance(tool, FunctionTool):
                raise InputError(f"only function tools can be guarded, not {type(tool).__name__}")
            own = copy(tool)
            own.tool_input_guardrails = [*(tool.tool_input_guardrails or ()), ToolInputGuardrail(self._check)]
            guarded.append(own)
        return guarded

    async def on_llm_start(
        self,
        context: RunContextWrapper[Any],
        agent: Agent[Any],
        system_prompt: str | None,
        input_items: list[TResponseInputItem],
    ) -> None:
        if (run := id(context.usage)) not in self._cases:
            finalize(context.usage, self._cases.pop, run, None)
        self._cases[run] = list(input_items)

    async def _check(self, data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        if (case := self._cases.get(id(data.context.usage))) is None:
            raise InputError("the guard has not seen this run's conversation; run the agent with hooks=guard")
        call = ToolCall(data.context.tool_name, data.context.tool_arguments)
        found = await asyncio.to_thread(self._gate.inspect, case, call)
        if found.objection:
            return ToolGuardrailFunctionOutput.reject_content(found.objection, found.report)
        return ToolGuardrailFunctionOutput.allow(found.report)
