"""The example agent's policy and model, for the tests of the guard."""

import json
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

from examples.agent.agent import BOOKINGS
from examples.agent.model import Model
from tests.checking.orders import call

FOLDER = Path(__file__).resolve().parents[2] / "examples/agent"
POLICY = FOLDER / "bookings.delp"
NOW = "2026-03-09T12:00"
RULE = "A saver fare cannot be cancelled more than 24 hours after it was booked."


def looked_up(*names):
    messages = [{"role": "user", "content": "hello"}]
    for name in names:
        result = {"role": "tool", "tool_call_id": "c1", "content": json.dumps(BOOKINGS[name])}
        messages += [call("get_booking", booking_id=name), result]
    return messages


def cancel(name):
    return call("cancel_booking", "c2", booking_id=name)


@contextmanager
def eager_model():
    """The base URL of the example's scripted model."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
