"""The airline policy on tau-bench's labelled calls, with no model: python benchmarks/tau_calls.py FOLDER

With --nli, it also times one pass of the NLI model over the policy, and gives the ratio.
"""

from __future__ import annotations

import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import rebut
from rebut.evaluation.datasets.tau_bench import read_calls
from rebut.readers.reader import Reading

POLICY = Path(__file__).parent / "cases/tau_airline.delp"


class Deaf:
    """A reader that finds nothing in any words, and counts how often it is asked."""

    name, revision, asked = "none", None, 0

    def read(self, *_: object) -> Reading:
        self.asked += 1
        return Reading()


def results(folder: Path) -> Iterator[tuple[tuple[str, str, str, bool], float]]:
    """For each call: its basis, label and verdict, and whether words were asked for; and the CPU time."""
    reader = Deaf()
    checker = rebut.Checker(POLICY, reader=reader)
    for row in read_calls(folder):
        asked, start = reader.asked, time.process_time()
        report = checker.check(case=row.case, answer={**row.answer, "content": None}, as_of=row.as_of)
        basis = "records" if "basis=records" in row.tags else "words"
        yield (basis, row.expected, report.verdict.value, reader.asked > asked), time.process_time() - start


def nli_seconds(folder: Path) -> float:
    """The CPU time in which the model, once loaded, judges one call against the policy's text alone."""
    from rebut.evaluation.baselines import WholeTextNli

    row, baseline = replace(next(read_calls(folder)), case=""), WholeTextNli()
    baseline.predict(replace(row, source="Hello.", answer="Hello."))
    start = time.process_time()
    baseline.predict(row)
    return time.process_time() - start


if __name__ == "__main__":
    rows, seconds = zip(*results(Path(sys.argv[1])), strict=True)
    print("| Settled by | Label | Verdict | Words asked for | Calls |\n| --- | --- | --- | --- | --- |")
    for row, count in sorted(Counter(rows).items()):
        print(f"| {' | '.join(map(str, row))} | {count} |")
    median = statistics.median(seconds)
    print(f"\nMedian CPU time for a call and its conversation: {median * 1000:.0f} ms")
    if "--nli" in sys.argv:
        print(f"That is 1/{nli_seconds(Path(sys.argv[1])) / median:.0f} of one NLI pass over the policy")
