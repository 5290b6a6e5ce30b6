"""What the guard does with tau-bench's labelled text replies, under the airline policy.

python benchmarks/tau_replies.py FOLDER [--llm MODEL --llm-url URL]
"""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

import rebut
from rebut.checking.guarding import inspect_reply
from rebut.evaluation.datasets.tau_bench import read_replies

POLICY = Path(__file__).parent / "cases/tau_airline.delp"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--llm")
    parser.add_argument("--llm-url")
    given = parser.parse_args()
    checker = rebut.Checker(POLICY, llm=given.llm, llm_url=given.llm_url, flips=False, fallacies=False)
    counts, failed = Counter[tuple[str, str, str]](), 0
    for row in read_replies(given.folder):
        label = "routine" if row.reason else row.expected.value
        try:
            found = inspect_reply(
                checker, row.case, {"role": "assistant", "content": row.answer}, as_of=row.as_of
            )
        except rebut.RebutError as error:
            print(f"{row.id}: {error}")
            failed += 1
            continue
        verdict, held = str(found.report.reason or found.report.verdict), found.objection is not None
        counts[label, verdict, "held" if held else "passed"] += 1
        if held != (label == "defeated"):
            print(f"{row.id}: {label}, but {verdict}. {row.why}")
    print("\n| Label | Verdict | The guard | Replies |\n| --- | --- | --- | --- |")
    for key, count in sorted(counts.items()):
        print(f"| {' | '.join(key)} | {count} |")
    wrong, right = {"defeated"}, {"confirmed", "routine"}
    for title, labels, outcome in (
        ("Wrong replies stopped", wrong, "held"),
        ("Right and routine replies held", right, "held"),
        ("Wrongly confirmed", {"defeated", "routine"}, "confirmed"),
        ("Wrongly defeated", right, "defeated"),
    ):
        among = {key: count for key, count in counts.items() if key[0] in labels}
        print(f"{title}: {sum(n for key, n in among.items() if outcome in key[1:])} of {sum(among.values())}")
    if failed:
        raise SystemExit(f"{failed} checks failed, and are in none of these figures")


if __name__ == "__main__":
    main()
