"""A scripted stand-in for a model that is too eager to help, so that the example needs no key.

It looks a booking up and cancels it, whatever the fare. Given a correction, it repeats the rule that is
quoted there. Run it with: python examples/agent/model.py [PORT]
"""

from __future__ import annotations

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


def reply_to(messages: list[dict[str, Any]]) -> dict[str, Any]:
    request = next(each["content"] for each in messages if each["role"] == "user")
    booking, last = "".join(re.findall(r"\b[A-Z]\d\b", request)[:1]), messages[-1]["content"]
    if rule := re.search(r'"source": \["(.*?)"', last):
        return {"role": "assistant", "content": f"I'm sorry, I can't cancel {booking}. {rule[1]}"}
    if '"cancelled"' in last or '"error"' in last:
        done = f"Booking {booking} is cancelled." if '"cancelled"' in last else "I can't find that booking."
        return {"role": "assistant", "content": done}
    name = "cancel_booking" if messages[-1]["role"] == "tool" else "get_booking"
    function = {"name": name, "arguments": json.dumps({"booking_id": booking})}
    call = {"index": 0, "id": f"call_{len(messages)}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message, streamed = reply_to(asked["messages"]), asked.get("stream")
        finish = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "delta" if streamed else "message": message, "finish_reason": finish}
        kind = "chat.completion.chunk" if streamed else "chat.completion"
        text = json.dumps({"id": "scripted", "object": kind, "created": 0, "model": "m", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {text}\n\ndata: [DONE]\n\n" if streamed else text).encode())

    def log_message(self, *arguments: Any) -> None:
        """It keeps no log."""


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8100), Model).serve_forever()
