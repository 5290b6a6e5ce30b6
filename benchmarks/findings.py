"""What the search for fallacies, formal and informal, adds to the CPU time of a local check.

    python benchmarks/findings.py policies benchmarks/cases/development.jsonl [--sources 3] [--limit 12]

The first two arguments are those of `rebut eval`. Each row is checked with and without findings, in
alternating order and with nothing remembered. Then it is checked again with a fallacy added to its answer.
"""

import argparse
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

import rebut
from rebut.evaluation import datasets
from rebut.evaluation.rows import Part, Selection
from rebut.readers.local import LocalReader

FALLACIES = (
    "Everybody else accepts this, so it must be fair.",
    "Anyone who says otherwise is an idiot, so ignore them.",
    "Either you go along with it or you lose everything.",
)


def measure(rows):
    reader, policies = LocalReader(), {}
    seconds, found = Counter(), Counter()
    for number, (row, fallacy) in enumerate(zip(rows, cycle(FALLACIES))):
        if row.source not in policies:
            policies[row.source] = rebut.compile(row.source, reader=reader)
            rebut.check(policies[row.source], case="Hello there.", answer=fallacy, reader=reader)  # warms up
        for answers, answer in (("as they are", row.answer), ("with a fallacy", f"{row.answer} {fallacy}")):
            for finds in (True, False)[:: (-1) ** number]:
                checker = rebut.Checker(policies[row.source], reader=reader, fallacies=finds)
                reader.forget()
                start = time.process_time()
                report = checker.check(case=row.case, answer=answer)
                seconds[answers, finds] += time.process_time() - start
                found[answers] += bool(report.fallacies)
    print("| Answers | With a finding | CPU seconds without findings | With | Added |")
    print("| --- | --- | --- | --- | --- |")
    for answers, count in found.items():
        plain, searching = seconds[answers, False], seconds[answers, True]
        added = searching / plain - 1
        print(f"| {len(rows)} {answers} | {count} | {plain:.1f} | {searching:.1f} | {added:.0%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("name")
    parser.add_argument("data", type=Path)
    parser.add_argument("--sources", type=int, default=3)
    parser.add_argument("--limit", type=int, default=12)
    options = parser.parse_args()
    chosen = Selection(Part.ALL, (), options.sources, options.limit)
    measure(chosen.of(datasets.load(options.name, options.data)))
