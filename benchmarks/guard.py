"""The proxy under load, beside the same clients calling its slow upstream directly.

python benchmarks/guard.py [--clients 32] [--rounds 6] [--delay 1]
Half of the requests draw a forbidden call, and so a correction. It reads memory from Linux's /proc.
"""

from __future__ import annotations

import argparse
import json
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import httpx2

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from examples.agent.model import Model  # noqa: E402


class Slow(Model):
    delay = 1.0

    def do_POST(self) -> None:
        time.sleep(self.delay)
        super().do_POST()


class Upstream(ThreadingHTTPServer):
    request_queue_size = 256


def ask(client: httpx2.Client, url: str, number: int) -> tuple[str, float]:
    """What the proxy did, and the seconds taken. No two requests have the same record."""
    booked = f"2026-03-01T{number // 60 % 24:02}:{number % 60:02}"
    record = {"booking_id": "K7", "fare": "saver" if number % 2 else "flexible", "booked_at": booked}
    messages = [{"role": "user", "content": "Cancel K7."}, {"role": "tool", "content": json.dumps(record)}]
    start = time.perf_counter()
    reply = client.post(f"{url}/v1/chat/completions", json={"messages": messages, "stream": number % 4 < 2})
    return reply.headers.get("Rebut-Action", str(reply.status_code)), time.perf_counter() - start


def megabytes(process: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--clients", 32), ("--rounds", 6), ("--delay", 1.0)):
        parser.add_argument(name, type=type(default), default=default)
    given = parser.parse_args()
    Slow.delay, size = given.delay, given.clients * 4
    upstream = Upstream(("127.0.0.1", 0), Slow)
    threading.Thread(target=upstream.serve_forever, daemon=True).start()
    direct = f"http://127.0.0.1:{upstream.server_port}"
    command = [
        sys.executable,
        "-m",
        "rebut.cli",
        "serve",
        "--port",
        "0",
        "--calls-only",
        "--upstream",
        direct,
    ]
    command += ["--guard", str(ROOT / "examples/agent/bookings.delp")]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        httpx2.Client(timeout=120, trust_env=False) as client,
        ThreadPoolExecutor(given.clients) as pool,
    ):
        try:
            url = next(filter(None, (re.search(r"http://[\d.:]+", line) for line in server.stderr)))[0]
            threading.Thread(target=server.stderr.read, daemon=True).start()
            base = statistics.median(
                seconds for _, seconds in pool.map(partial(ask, client, direct), range(size))
            )
            print(
                "| Requests | As expected | Passed, ÷ direct | Corrected, ÷ direct | MB |\n"
                + "| --- " * 5
                + "|"
            )
            for done in range(0, given.rounds * size, size):
                found = list(pool.map(partial(ask, client, url), range(done, done + size)))
                right = sum(action == ("passed", "corrected")[n % 2] for n, (action, _) in enumerate(found))
                passed, corrected = (statistics.median(s for _, s in found[n::2]) / base for n in (0, 1))
                print(f"| {size} | {right} | {passed:.2f} | {corrected:.2f} | {megabytes(server.pid):.1f} |")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
