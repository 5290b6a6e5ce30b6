"""The local reader's speed, beside one whole-text pass of the same NLI model under transformers in fp32.

    python benchmarks/reader.py [--policies 4] [--times 100]

It needs torch and transformers. Every case is distinct, and the reader is new for each policy, so nothing
that it remembers helps it.
"""

from __future__ import annotations

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from nli import load_transformers

import rebut
from rebut.documents.document import Document
from rebut.readers.local import LocalReader

CASES = Path(__file__).parent / "cases" / "development.jsonl"
CORPUS = Path(__file__).parents[1] / "training" / "reader"
FAR_RULE = "Members may borrow a telescope."
FAR_EXCEPTION = "Members who owe a fine may not borrow a telescope."
Row = dict[str, str]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def padding(words: int) -> str:
    """Other policies, so that a long source has rules throughout."""
    sys.path.insert(0, str(CORPUS.parents[1]))
    from training.reader import corpus

    texts: list[str] = []
    for example in corpus.split()[0]:
        if sum(len(text.split()) for text in texts) < words:
            texts.append(example.source.text)
    return "\n\n".join(texts)


def compiled(text: str) -> tuple[rebut.Policy, dict[str, float]]:
    began = time.perf_counter()
    policy = LocalReader().compile([Document("source", text)])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return policy, {
        "words": len(text.split()),
        "seconds": round(time.perf_counter() - began, 1),
        "peak_mb": round(peak),
    }


def checks(policy: rebut.Policy, rows: list[Row]) -> list[float]:
    """The time of each row's check, each with a reader that has seen nothing but the policy."""
    reader = LocalReader()
    checker = rebut.Checker(policy, reader=reader)
    checker.check(case="Hello there.", answer="The office is painted green.")
    times = []
    for row in rows:
        reader.forget()
        times.append(seconds(partial(checker.check, case=row["case"], answer=row["answer"])))
    return times


def first_verdicts(policy: rebut.Policy, row: Row) -> dict[str, float]:
    pair = (f"{row['source']} {row['case']}", row["answer"])
    theirs = [sys.executable, "-c", f"import nli; nli.load_transformers()([{pair!r}])"]
    with tempfile.TemporaryDirectory() as folder:
        policy.save(path := Path(folder) / "policy.delp")
        ours = [
            sys.executable,
            "-m",
            "rebut.cli",
            "check",
            path,
            "--case",
            row["case"],
            "--answer",
            row["answer"],
        ]
        run = partial(subprocess.run, capture_output=True, cwd=Path(__file__).parent)
        return {
            name: round(min(seconds(partial(run, command)) for _ in range(2)), 1)
            for name, command in (("rebut", ours), ("transformers", theirs))
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--policies", type=int, default=4)
    parser.add_argument("--times", type=int, default=100, help="how many times as long the long source is")
    options = parser.parse_args()
    by_source: dict[str, list[Row]] = {}
    for row in map(json.loads, CASES.read_text("utf-8").splitlines()):
        by_source.setdefault(row["source"], []).append(row)
    sources = list(by_source)[: options.policies]
    policies = {source: compiled(source)[0] for source in sources}
    first, sizes = sources[0], [compiled(sources[0])[1]]
    for times in (options.times // 10, options.times):
        filler = padding(len(first.split()) * (times - 1))
        long, size = compiled(f"{FAR_RULE}\n\n{first}\n\n{filler}\n\n# Telescopes\n\n{FAR_EXCEPTION}")
        sizes.append(size)
    far = rebut.check(long, case="I am a member and I owe a fine.", answer="You may borrow a telescope.")
    short_and_long = [median(checks(policy, by_source[first])) for policy in (policies[first], long)]
    ours = [each for source in sources for each in checks(policies[source], by_source[source])]
    peak = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    judge = load_transformers()
    pairs = [
        (f"{row['source']} {row['case']}", row["answer"])
        for source in sources
        for row in by_source[source][::3]
    ]
    theirs = [seconds(partial(judge, [pair])) for pair in pairs][1:]
    figures = {
        "median_check_seconds": {"rebut": round(median(ours), 2), "transformers": round(median(theirs), 2)},
        "median_check_seconds_short_and_long_source": [round(each, 2) for each in short_and_long],
        "far_exception": far.verdict,
        "compile": sizes,
        "peak_mb": peak,
        "first_verdict_seconds": first_verdicts(policies[first], by_source[first][0]),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
