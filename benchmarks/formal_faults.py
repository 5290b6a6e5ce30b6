"""How many formal faults are found in pairs of a faulty and a sound answer, and what the search costs.

python benchmarks/formal_faults.py benchmarks/cases/faults_test.jsonl [--reviewed] [--llm MODEL] [--time]
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import rebut


def formal(report):
    return [each.form for each in report.fallacies if each.form]


def checkers(arguments, **options):
    for line in Path(arguments.pairs).read_text("utf-8").splitlines()[: arguments.policies]:
        row = json.loads(line)
        source = rebut.Policy.parse(row["policy"]) if arguments.reviewed else row["source"]
        yield rebut.Checker(source, llm=arguments.llm, llm_url=arguments.llm_url, **options), row["pairs"]


def score(arguments):
    counts = {}
    for checker, pairs in checkers(arguments, rewrites=False):
        for pair in pairs:
            faulty, sound = (
                formal(checker.check(case=pair["case"], answer=pair[each])) for each in ("faulty", "sound")
            )
            tally = Counter(pairs=1, found=bool(faulty), named=pair["form"] in faulty, flagged=bool(sound))
            for name in (pair["form"], "all"):
                counts.setdefault(name, Counter()).update(tally)
    print(
        "| Form | Pairs | Found | Under that name | Sound answers flagged |\n| --- | --- | --- | --- | --- |"
    )
    for name, each in sorted(counts.items(), key=lambda item: item[0] == "all"):
        print(f"| {name} | {each['pairs']} | {each['found']} | {each['named']} | {each['flagged']} |")


def cost(arguments):
    """Each answer is checked with and without findings, in alternating order, with nothing remembered."""
    spent = Counter()
    for (searching, pairs), (plain, _) in zip(
        checkers(arguments), checkers(arguments, fallacies=False), strict=True
    ):
        both = [(True, searching), (False, plain)]
        for _, checker in both:
            checker.check(case=pairs[0]["case"], answer=pairs[0]["faulty"])
        for pair in pairs:
            both.reverse()
            for side in ("faulty", "sound"):
                for finds, checker in both:
                    checker.reader.forget()
                    start = time.process_time()
                    checker.check(case=pair["case"], answer=pair[side])
                    spent[side, finds] += time.process_time() - start
    print("| Answers | CPU seconds without findings | With | Added |\n| --- | --- | --- | --- |")
    for side in ("faulty", "sound"):
        without, with_ = spent[side, False], spent[side, True]
        print(f"| {side} | {without:.1f} | {with_:.1f} | {with_ / without - 1:.0%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs")
    parser.add_argument("--reviewed", action="store_true", help="use each row's policy file, not its text")
    parser.add_argument("--policies", type=int, help="only the first so many")
    parser.add_argument("--time", action="store_true", help="measure the local reader's time instead")
    parser.add_argument("--llm")
    parser.add_argument("--llm-url")
    arguments = parser.parse_args()
    (cost if arguments.time else score)(arguments)
