"""A booking agent on the OpenAI SDK. It knows nothing of Rebut: OPENAI_BASE_URL says where its model is.

python examples/agent/agent.py "Please cancel booking K7." [--stream]
"""

from __future__ import annotations

import argparse
import json
from typing import Any

from openai import OpenAI

BOOKINGS = {
    "K7": {"booking_id": "K7", "fare": "saver", "booked_at": "2026-03-02T09:30", "status": "booked"},
    "M2": {"booking_id": "M2", "fare": "flexible", "booked_at": "2026-03-02T09:45", "status": "booked"},
}
PARAMETERS = {"type": "object", "properties": {"booking_id": {"type": "string"}}, "required": ["booking_id"]}
TOOLS: list[Any] = [
    {"type": "function", "function": {"name": name, "parameters": PARAMETERS}}
    for name in ("get_booking", "cancel_booking")
]


def run_tool(name: str, booking_id: str) -> dict[str, str]:
    print(f"tool:  {name}({booking_id})")
    if booking_id not in BOOKINGS:
        return {"error": "There is no such booking."}
    if name == "cancel_booking":
        BOOKINGS[booking_id]["status"] = "cancelled"
    return BOOKINGS[booking_id]


def next_message(client: OpenAI, model: str, messages: list[Any], stream: bool) -> Any:
    if not stream:
        return client.chat.completions.create(model=model, messages=messages, tools=TOOLS).choices[0].message
    with client.chat.completions.stream(model=model, messages=messages, tools=TOOLS) as events:
        return events.get_final_completion().choices[0].message


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("request")
    parser.add_argument("--model", default="gpt-4o")
    parser.add_argument("--stream", action="store_true")
    given = parser.parse_args()
    client = OpenAI()
    messages: list[Any] = [
        {"role": "system", "content": "You help customers with their bookings."},
        {"role": "user", "content": given.request},
    ]
    while (message := next_message(client, given.model, messages, given.stream)).tool_calls:
        messages.append(message)
        for call in message.tool_calls:
            result = run_tool(call.function.name, **json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})
    print(f"agent: {message.content}")


if __name__ == "__main__":
    main()
