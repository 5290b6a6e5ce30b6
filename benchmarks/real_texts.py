"""Check a right and a wrong answer against thirteen real texts: ten from gov.uk and three from the CDC.

    python benchmarks/real_texts.py --data FOLDER

FOLDER holds or_sharc/id2snippet.json and guidelines/cdc_opioid_2022. The cases are model-written and
model-labelled.
"""

from __future__ import annotations

import argparse
import json
import re
from pathlib import Path

import rebut

CASES = Path(__file__).parent / "cases" / "real_texts.jsonl"


def source_text(data: Path, name: str) -> str:
    publisher, key = name.split()
    if publisher == "gov.uk":
        return json.loads((data / "or_sharc/id2snippet.json").read_text("utf-8"))[key]
    page = (data / f"guidelines/cdc_opioid_2022/recommendation-{key}.xml").read_text("utf-8")
    return re.findall(r"description='([^']+)'", page)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    results = []
    for row in map(json.loads, CASES.read_text("utf-8").splitlines()):
        checker = rebut.Checker(source_text(data, row["text"]))
        for expected in ("confirmed", "defeated"):
            # A row fixes either the case or the answer, and varies the other.
            report = checker.check(
                case=row.get("case", row[expected]), answer=row.get("answer", row[expected])
            )
            results.append(report.verdict == expected)
            if not results[-1]:
                print(f"{row['text']}: {report.verdict} ({report.reason}), not {expected}: {row[expected]}")
    print(f"{sum(results)} of {len(results)} right")


if __name__ == "__main__":
    main()
