import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Hub(ThreadingHTTPServer):
    """A model hub on the loopback interface. `fault` makes it misbehave."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.fault = None
        self.busy = []  # statuses to answer with first
        self.keys = []

    def downloads(self):
        return [path.rpartition("/")[2] for method, path in self.requests if method == "GET"]


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.reply()

    def do_GET(self):
        content = self.reply()
        if self.server.fault == "garbled":
            content = content[::-1]
        self.wfile.write(content)

    def reply(self):
        self.server.requests.append((self.command, self.path))
        commit, _, name = self.path.partition("/resolve/")[2].partition("/")
        self.server.keys.append(self.headers["Authorization"])
        if self.server.busy:
            self.send_error(self.server.busy.pop())
            return b""
        if self.server.fault == "refused" or name not in self.server.files:
            self.send_error(403)
            return b""
        content = self.server.files[name]
        self.send_response(200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content[: len(content) // 2] if self.server.fault == "cut" else content

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A local hub, with an empty cache that fetches from it."""
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
