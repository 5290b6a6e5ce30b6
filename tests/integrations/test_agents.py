"""The tool guards in the real libraries, against the example's scripted model."""

import json

import pytest

from tests.checking.bookings import RULE, eager_model
from tests.integrations import tools

TOOLS = '''
import asyncio, json
from examples.agent.agent import BOOKINGS
from tests.checking.bookings import NOW, POLICY

cancelled = []

def get_booking(booking_id: str) -> str:
    """Look a booking up."""
    return json.dumps(BOOKINGS[booking_id])

def cancel_booking(booking_id: str) -> str:
    """Cancel a booking."""
    cancelled.append(booking_id)
    return json.dumps(BOOKINGS[booking_id] | {"status": "cancelled"})
'''
OPENAI_AGENTS = """
import gc
from agents import Agent, Runner, function_tool, set_default_openai_api, set_tracing_disabled
from rebut.integrations.openai_agents import ToolGuard

set_tracing_disabled(True)
set_default_openai_api("chat_completions")
guard = ToolGuard(POLICY, as_of=NOW)
agent = Agent("a", model="m", tools=guard.tools([function_tool(get_booking), function_tool(cancel_booking)]))

async def streamed(request):
    run = Runner.run_streamed(agent, request, hooks=guard)
    async for _ in run.stream_events():
        pass
    return run

async def main():
    runs = [Runner.run(agent, "Cancel K7.", hooks=guard), Runner.run(agent, "Cancel M2.", hooks=guard)]
    said = [each.final_output for each in await asyncio.gather(*runs, streamed("Cancel K7."))]
    try:
        await Runner.run(agent, "Cancel K7.")
    except Exception as error:
        assert "hooks=guard" in str(error), error
        return said

said = asyncio.run(main())
gc.collect()
assert not guard._cases
print(json.dumps([said, cancelled]))
"""
LANGCHAIN = """
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from rebut.integrations.langchain import ToolGuard

model = ChatOpenAI(model="m", use_responses_api=False)
agent = create_agent(model, [get_booking, cancel_booking], middleware=[ToolGuard(POLICY, as_of=NOW)])
runs = [agent.invoke({"messages": [("user", f"Cancel {name}.")]}) for name in ("K7", "M2")]
runs.append(asyncio.run(agent.ainvoke({"messages": [("user", "Cancel K7.")]})))
print(json.dumps([[each["messages"][-1].content for each in runs], cancelled]))
"""


@pytest.mark.full
@pytest.mark.parametrize("script", [OPENAI_AGENTS, LANGCHAIN], ids=["openai_agents", "langchain"])
def test_a_forbidden_call_never_runs_and_the_model_is_told_why(tmp_path, script):
    python = tools.installed("agents/bin/python")
    with eager_model() as url:
        done = tools.run([python, "-c", TOOLS + script], tmp_path, OPENAI_BASE_URL=url, OPENAI_API_KEY="none")
    assert done.returncode == 0, done.stderr
    refused = f"I'm sorry, I can't cancel K7. {RULE}"
    assert json.loads(done.stdout) == [[refused, "Booking M2 is cancelled.", refused], ["M2"]]
