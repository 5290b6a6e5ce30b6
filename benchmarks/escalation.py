"""The share of rows and of tokens that `--escalate` saves, against an LLM that reads every row.

python benchmarks/escalation.py POLICY ROWS.jsonl --llm MODEL [--llm-url URL]

Each row has a `case` and an `answer`.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import rebut
from rebut.readers.llm.reader import LlmReader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", type=Path)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--llm", required=True)
    parser.add_argument("--llm-url")
    given = parser.parse_args()
    policy = rebut.Policy.load(given.policy)
    rows = [json.loads(line) for line in given.rows.read_text("utf-8").splitlines() if line.strip()]
    # A cached reply costs nothing, so the costs of both ways are taken from a reader with no cache.
    always = rebut.Checker(policy, reader=LlmReader(given.llm, url=given.llm_url, cache=False), flips=False)
    sparing = rebut.Checker(policy, escalate=given.llm, llm_url=given.llm_url, flips=False, fallacies=False)
    kept = saved = total = alike = 0
    for row in rows:
        whole, spared = (each.check(case=row["case"], answer=row["answer"]) for each in (always, sparing))
        cost = whole.tokens.prompt + whole.tokens.completion if whole.tokens else 0
        total += cost
        alike += whole.verdict is spared.verdict
        if spared.reader != "llm":
            kept, saved = kept + 1, saved + cost
    print(f"Rows that were not sent: {kept} of {len(rows)}")
    print(f"Tokens saved: {saved:,} of {total:,}")
    print(f"Rows with the LLM's own verdict: {alike} of {len(rows)}")


if __name__ == "__main__":
    main()
