import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from typer.testing import CliRunner

from rebut.cli import application
from tests.server.hosting import CHECK, until

# The command itself, with a reader that needs no model and holds each check until stdin closes.
HELD = """
import sys
from rebut.cli import main
from rebut.server import library
from tests.checking.cases import FormalReader

class Held(FormalReader):
    def read(self, *arguments):
        sys.stdin.read()
        return super().read(*arguments)

library.reader_for = lambda *_: Held()
main(["serve", "--port", "0", "--workers", "1"])
"""


def refusal(*words):
    result = CliRunner().invoke(application(), ["serve", *words], env={"REBUT_TOKEN": None})
    assert result.exit_code == 2
    return result.stderr


def test_no_address_but_loopback_is_served_without_a_token(monkeypatch):
    monkeypatch.setattr("rebut.server.running.reserve", lambda *_: pytest.fail("it went on to listen"))
    for host in ("0.0.0.0", "::", "", "rebut.example"):
        assert "needs a token" in refusal("--host", host)


def test_bad_options(tmp_path):
    assert "no spaces" in refusal("--token", "two words")
    assert "--llm" in refusal("--local")
    assert "absent" in refusal("--port", "0", "--policies", str(tmp_path / "absent"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in refusal("--port", str(taken.getsockname()[1]))


def test_a_missing_extra_names_its_command(monkeypatch):
    for command, module in (("serve", "uvicorn"), ("mcp", "mcp")):
        monkeypatch.setitem(sys.modules, module, None)
        assert 'pip install ".[serve]"' in CliRunner().invoke(application(), [command]).stderr


def test_sigterm_finishes_what_is_running_and_what_is_waiting(pytestconfig):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-c", HELD], cwd=pytestconfig.rootpath, text=True, **pipes
    ) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            with (
                httpx2.Client(base_url=url, timeout=60, trust_env=False) as api,
                ThreadPoolExecutor(2) as pool,
            ):
                replies = [pool.submit(api.post, "/v1/check", json=CHECK) for _ in range(2)]
                until(lambda: 'rebut_jobs{queue="reading"} 2.0' in api.get("/metrics").text)
                process.send_signal(signal.SIGTERM)
                until(lambda: not is_listening(api.base_url.port))
                output, log = process.communicate(timeout=60)
                assert [each.result().json()["verdict"] for each in replies] == ["defeated"] * 2
        finally:
            process.kill()
    assert (process.returncode, output, log.count("/v1/check 200")) == (0, "", 2)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
