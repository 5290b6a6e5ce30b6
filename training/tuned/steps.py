"""Write the held-out labels for `rebut eval steps`: `python -m training.tuned.steps DATA steps.jsonl`."""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from training.tuned.labels import Record, is_held, records

_ROWS = 100  # of each kind
_EFFECTS = {"C": "supports", "X": "refutes", "M": "waits"}
_SAYS = {"y": "yes", "n": "no", "?": "nothing"}
_MATCHES = {"=": "asserts", "!": "denies", ">": "exceeds", "0": "other"}


def _held(pattern: str, data: Path) -> Iterator[tuple[str, Record]]:
    for record in records(pattern):
        if (file := record["source"].get("file")) and is_held(file):
            yield str((data / "real_policies" / file).resolve()), record


def rows(data: Path) -> Iterator[Record]:
    for document, tree in _held("trees.jsonl", data):
        conditions = [span for each in tree["sentences"] for role, *span in each["units"] if role != "O"]
        links = [[each["span"], each["head"]] for each in tree["sentences"] if "head" in each]
        yield {"document": document, "conditions": conditions, "links": links}
    for document, group in _held("groups-*.jsonl", data):
        for case in group["cases"]:
            said = {"case": case["text"]}
            for answer in case["answers"]:
                yield said | {"parts": [[f"{part['text']} ", part["act"]] for part in answer]}
            for name, labels in case["claims"].items():
                claim = group["claims"][name]
                if deciding := [
                    group["passages"][int(at)] for at, mark in labels["effects"].items() if mark != "~"
                ]:
                    expected = _EFFECTS[labels["verdict"]]
                    yield said | {
                        "document": document,
                        "claim": claim["text"],
                        "deciding": deciding,
                        "expected": expected,
                    }
                for key, outcome in group["outcomes"].items():
                    expected = _MATCHES[claim["outcomes"].get(key, "0")]
                    yield said | {"claim": claim["text"], "outcome": outcome, "expected": expected}
            for name in case["facts"].keys() & group["conditions"].keys():
                yield said | {
                    "condition": group["conditions"][name]["text"],
                    "expected": _SAYS[case["facts"][name]],
                }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    options, kinds = parser.parse_args(), defaultdict(list)
    for row in rows(options.data):
        kinds[tuple(row)].append(json.dumps(row))
    chosen = (row for own in kinds.values() for row in Random(0).sample(sorted(own), min(_ROWS, len(own))))
    options.out.write_text("".join(f"{row}\n" for row in chosen), "utf-8")


if __name__ == "__main__":
    main()
