"""The airline policy on tau-bench's labelled calls, with no model: python benchmarks/tau_calls.py FOLDER"""

from __future__ import annotations

import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import rebut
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
    chats = map(json.loads, (folder / "conversations.jsonl").read_text("utf-8").splitlines())
    messages = {each["trajectory"]: each["messages"] for each in chats}
    for row in map(json.loads, (folder / "calls.jsonl").read_text("utf-8").splitlines()):
        *case, answer = messages[row["trajectory"]][: row["message"] + 1]
        asked, start = reader.asked, time.process_time()
        report = checker.check(case=case, answer={**answer, "content": None}, as_of="2024-05-15T15:00")
        yield (
            (row["basis"], row["expected"], report.verdict.value, reader.asked > asked),
            time.process_time() - start,
        )


if __name__ == "__main__":
    rows, seconds = zip(*results(Path(sys.argv[1])), strict=True)
    print("| Settled by | Label | Verdict | Words asked for | Calls |\n| --- | --- | --- | --- | --- |")
    for row, count in sorted(Counter(rows).items()):
        print(f"| {' | '.join(map(str, row))} | {count} |")
    print(f"\nMedian CPU time for a call and its conversation: {statistics.median(seconds) * 1000:.0f} ms")
