"""Throughput of `rebut serve` under 32 clients, beside `rebut batch` on the same rows.

Both run as commands, with their defaults, on examples/support/returns.delp. Neither is charged for
starting: the server's clock starts after one request, and a batch of that one row is timed and subtracted.

    python benchmarks/serve.py [--rows 64]
"""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles
from urllib.request import ProxyHandler, Request, build_opener

POLICY = Path(__file__).resolve().parents[1] / "examples" / "support" / "returns.delp"
REBUT = [sys.executable, "-m", "rebut.cli"]
CLIENTS = 32
ITEMS = ["jacket", "tent", "rucksack", "fleece", "hat", "raincoat", "lamp", "stove", "jumper", "sleeping bag"]
COLOURS = ["red", "green", "blue", "black", "grey", "orange", "yellow", "brown", "white", "purple"]
DETAILS = ["I bought the {} in the sale.", "The {} is faulty.", "I have never used the {}.", "I tore the {}."]
ANSWERS = ["You will get a refund for the {}.", "We cannot refund the {}.", "The label for the {} is free."]


def make_rows(count: int) -> list[dict[str, str]]:
    """Each names another article, so that few sentences are remembered from an earlier row."""
    chance, rows = random.Random(0), []
    articles = [f"{colour} {item}" for colour in COLOURS for item in ITEMS]
    for number in range(count):
        article = articles[number % len(articles)]
        case = f"My {article} came {chance.randint(2, 90)} days ago. {chance.choice(DETAILS).format(article)}"
        rows.append({"case": case, "answer": chance.choice(ANSWERS).format(article)})
    return rows


def batch(rows: list[dict[str, str]]) -> tuple[float, float, list[dict]]:
    """Seconds, CPU seconds and reports."""
    with tempfile.TemporaryDirectory() as folder:
        given, written = Path(folder, "rows.jsonl"), Path(folder, "out.jsonl")
        given.write_text("".join(json.dumps(row) + "\n" for row in rows))
        start, cpu = time.perf_counter(), children_cpu()
        subprocess.run(
            [*REBUT, "batch", given, "--source", POLICY, "-o", written], check=True, capture_output=True
        )
        seconds, cpu = time.perf_counter() - start, children_cpu() - cpu
        return seconds, cpu, [json.loads(line)["report"] for line in written.read_text().splitlines()]


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Server:
    def __init__(self, url: str) -> None:
        self._url, self._opener = url, build_opener(ProxyHandler({}))

    def call(self, path: str, body: dict | None = None) -> bytes:
        data = body and json.dumps(body).encode()
        request = Request(self._url + path, data, {"Content-Type": "application/json"})
        with self._opener.open(request, timeout=200) as reply:
            return reply.read()

    def check(self, row: dict[str, str]) -> dict | None:
        """None for a request that was lost or refused."""
        try:
            return json.loads(self.call("/v1/check", {"policy": POLICY.stem, **row}))
        except OSError:
            return None

    def cpu(self) -> float:
        return float(re.search(rb"^process_cpu_seconds_total (\S+)", self.call("/metrics"), re.M)[1])

    def probe(self, done: threading.Event) -> list[float]:
        """The milliseconds that /health takes, ten times a second."""
        times = []
        while not done.wait(0.1):
            start = time.perf_counter()
            self.call("/health")
            times.append(1000 * (time.perf_counter() - start))
        return times


def serve(
    first: dict[str, str], rows: list[dict[str, str]]
) -> tuple[float, float, list[dict | None], list[float]]:
    """Seconds, CPU seconds, reports, and the times of /health meanwhile."""
    command = [*REBUT, "serve", "--port", "0", "--policies", POLICY]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            server = Server(
                next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
            )
            threading.Thread(target=process.stderr.read, daemon=True).start()
            server.check(first)
            done = threading.Event()
            with ThreadPoolExecutor(1) as prober, ThreadPoolExecutor(CLIENTS) as clients:
                health, cpu, start = prober.submit(server.probe, done), server.cpu(), time.perf_counter()
                reports = list(clients.map(server.check, rows))
                seconds = time.perf_counter() - start
                done.set()
            return seconds, server.cpu() - cpu, reports, health.result()
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=64)
    first, *rows = make_rows(parser.parse_args().rows + 1)
    seconds, cpu, reports, health = serve(first, rows)
    start_seconds, start_cpu, _ = batch([first])
    batch_seconds, batch_cpu, expected = batch([first, *rows])
    batch_seconds, batch_cpu, count = batch_seconds - start_seconds, batch_cpu - start_cpu, len(rows)
    print("| | Rows a second | CPU seconds a row |\n| --- | --- | --- |")
    print(f"| `rebut batch` | {count / batch_seconds:.2f} | {batch_cpu / count:.2f} |")
    print(f"| `rebut serve`, {CLIENTS} clients | {count / seconds:.2f} | {cpu / count:.2f} |")
    print(f"\nThroughput: {batch_seconds / seconds:.0%} of the batch's")
    print(f"Lost or refused: {reports.count(None)} of {count}")
    print(f"Same report as in the batch: {sum(a == b for a, b in zip(reports, expected[1:], strict=True))}")
    cuts = quantiles(health, n=100, method="inclusive")
    print(f"/health: median {cuts[49]:.0f} ms, 99th percentile {cuts[98]:.0f} ms, worst {max(health):.0f} ms")


if __name__ == "__main__":
    main()
