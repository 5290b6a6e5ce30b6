"""A chat server on loopback that sends what a test tells it to."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "sk-test-0123456789abcdef"


@dataclass
class Raw:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    hang: bool = False


def completion(content, finish="stop", prompt_tokens=100, **message):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content, **message},
    }
    return Raw({"choices": [choice], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 10}})


def failure(status, message, **headers):
    return Raw({"error": {"message": message}}, status, {"retry-after-ms": "1", **headers})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.paths.append(self.path)
        step = self.server.next_step(request, self.headers["Authorization"])
        if step.hang:
            self.server.closing.wait(10)
            return
        page = isinstance(step.body, str)
        data = (step.body if page else json.dumps(step.body)).encode()
        self.send_response(step.status)
        for name, value in {
            "Content-Type": "text/html" if page else "application/json",
            **step.headers,
        }.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class Scripted(ThreadingHTTPServer):
    """A step is a Raw, text, an object to send as JSON, or a function of the request. The last repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.steps, self.requests, self.keys = [failure(400, "nothing is scripted")], [], []
        self.paths = []
        self.closing, self.lock = threading.Event(), threading.Lock()

    def script(self, *steps):
        self.steps = list(steps)

    def next_step(self, request, key):
        with self.lock:
            self.requests.append(request)
            self.keys.append(key)
            step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        step = step(request) if callable(step) else step
        return (
            step if isinstance(step, Raw) else completion(step if isinstance(step, str) else json.dumps(step))
        )

    def prompt(self, number=-1):
        return "\n".join(message["content"] for message in self.requests[number]["messages"])


@pytest.fixture
def server(monkeypatch, tmp_path):
    """The only server that the test can reach, with an empty cache."""
    with Scripted() as scripted:
        monkeypatch.setenv("OPENAI_BASE_URL", scripted.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / "cache"))
        scripted.cached = lambda: sorted(p for p in (tmp_path / "cache").rglob("*") if p.is_file())
        threading.Thread(target=scripted.serve_forever, args=(0.01,), daemon=True).start()
        yield scripted
        scripted.closing.set()
        scripted.shutdown()
