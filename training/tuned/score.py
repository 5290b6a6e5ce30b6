"""`rebut eval` with the tuned reader: `python -m training.tuned.score SET DATA`."""

from __future__ import annotations

import argparse
from pathlib import Path

from rebut.evaluation import terminal
from rebut.evaluation.job import Evaluation
from rebut.evaluation.rows import Part, Selection
from rebut.evaluation.systems import Rebut, ready_made
from rebut.readers.tuned import TunedReader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", type=Part, default=Part.ALL)
    parser.add_argument("--only", action="append", default=[], metavar="TAG")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--policies", type=Path, help="a folder of .delp files to check against")
    options = parser.parse_args()
    evaluation = Evaluation(
        options.set, options.data, Selection(options.part, tuple(options.only), None, options.limit)
    )
    ready = options.policies and ready_made(options.policies, {row.source_id for row in evaluation.all_rows})
    if ready:
        evaluation.keep_sources(ready)
    system = Rebut(TunedReader(), ready, flips=False, fallacies=False)
    system.versions["reader"] = "tuned"
    terminal.show(evaluation.summarize(list(evaluation.run([system]))))


if __name__ == "__main__":
    main()
