"""Rebut's reasoner beside clingo's grounder and PyArg, in one run.

    python -m benchmarks.reasoner [warrant] [scaling] [extensions]

It needs `pip install clingo python-argumentation`. Times are CPU time, the best of several runs. The two
sides take turns, so that other load on the machine falls on both. Every answer is checked.
"""

from __future__ import annotations

import argparse
import gc
import platform
import random
import re
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from importlib.metadata import version

import clingo
from py_arg.abstract_argumentation_classes.abstract_argumentation_framework import (
    AbstractArgumentationFramework,
)
from py_arg.abstract_argumentation_classes.argument import Argument
from py_arg.abstract_argumentation_classes.defeat import Defeat
from py_arg.algorithms.semantics.get_grounded_extension import get_grounded_extension
from py_arg.algorithms.semantics.get_preferred_extensions import get_preferred_extensions

from benchmarks.families import FAMILIES, Case
from rebut.logic import Program, dung

#: A family, its size, and the most times clingo's time that it should take.
WARRANT = [
    ("policy", 200, 1),
    ("policy", 2_000, 1),
    ("wide", 10_000, 1),
    ("reach", 1_000, 1),
    ("chain", 1_000, 10),
    ("diamond", 1_000, 10),
    ("blocked_diamond", 1_000, 10),
    ("ladder", 100, 10),
    ("shortcut", 100, 10),
    ("standoff", 100, 10),
]
SCALING = [
    ("policy", 200),
    ("policy", 2_000),
    ("wide", 1_000),
    ("wide", 10_000),
    ("chain", 1_000),
    ("chain", 10_000),
]
MOST_GROWTH = 15
#: A semantics, the number of arguments, and the attacks for each. PyArg sets how large these can be.
FRAMEWORKS = [
    ("grounded", 100, 1),
    ("grounded", 100, 3),
    ("grounded", 300, 1),
    ("preferred", 10, 2),
    ("preferred", 15, 2),
    ("preferred", 20, 4),
]
SEEDS = range(5)
FEWEST_RUNS, SECONDS_A_ROW = 3, 1.0


def race(*jobs: Callable[[], object]) -> list[float]:
    """The least CPU time of each job, in milliseconds. The benchmark leaves the garbage collector on."""
    times: list[list[float]] = [[] for _ in jobs]
    began = time.process_time()
    while len(times[0]) < FEWEST_RUNS or time.process_time() - began < SECONDS_A_ROW:
        for job, taken in zip(jobs, times, strict=True):
            gc.collect()
            start = time.process_time()
            job()
            taken.append(time.process_time() - start)
    return [1000 * min(taken) for taken in times]


def answer(case: Case) -> None:
    # Tracing memory is slow enough to reach the usual deadline.
    found = Program.parse(case.program).query(case.query, seconds=600).answer
    if found != case.expected.lower():
        raise SystemExit(f"{case.name}: expected {case.expected}, found {found}")


def ground(rules: str) -> None:
    control = clingo.Control(["--warn=none"])
    control.add("base", [], rules)
    control.ground([("base", [])])


def peak_megabytes(case: Case) -> float:
    gc.collect()
    tracemalloc.start()
    answer(case)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def warrant() -> None:
    header("Family", "Size", "Rebut, ms", "clingo, ms", "Ratio", "Target")
    for family, size, most in WARRANT:
        case = FAMILIES[family](size)
        # Strong negation becomes a prefix, which spares clingo the constraints that `-p` would add.
        rules = re.sub("-<|<-", ":-", case.program).replace("~", "neg_")
        ours, theirs = race(partial(answer, case), partial(ground, rules))
        verdict = f"{most}: {'met' if ours <= most * theirs else 'MISSED'}"
        row(family, f"{size:,}", f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}", verdict)


def scaling() -> None:
    header("Family", "Sizes", "Time, ms", "Growth", "Memory, MB", "Growth", "Target")
    for family, size in SCALING:
        cases = FAMILIES[family](size), FAMILIES[family](10 * size)
        short, long = race(*(partial(answer, case) for case in cases))
        small, large = map(peak_megabytes, cases)
        met = max(long / short, large / small) <= MOST_GROWTH
        row(
            family,
            f"{size:,} to {10 * size:,}",
            f"{short:.1f} to {long:.1f}",
            f"{long / short:.1f}",
            f"{small:.1f} to {large:.1f}",
            f"{large / small:.1f}",
            f"{MOST_GROWTH}: {'met' if met else 'MISSED'}",
        )


def extensions() -> None:
    header("Semantics", "Arguments", "Attacks", "Rebut, ms", "PyArg, ms", "Times faster")
    for semantics, size, density in FRAMEWORKS:
        ours, theirs = compare_extensions(semantics, size, density)
        row(
            semantics,
            f"{size:,}",
            f"{size * density:,}",
            f"{ours:.2f}",
            f"{theirs:.2f}",
            f"{theirs / ours:.1f}",
        )


def compare_extensions(semantics: str, size: int, density: int) -> list[float]:
    """The mean times on random frameworks. PyArg's are built before its clock starts."""
    names = [f"a{number}" for number in range(size)]
    graphs, frameworks = [], []
    for seed in SEEDS:
        draw = random.Random(seed)
        attacks: dict[tuple[str, ...], None] = {}
        while len(attacks) < size * density:
            attacks[tuple(draw.sample(names, 2))] = None
        graphs.append(list(attacks))
        arguments = {name: Argument(name) for name in names}
        defeats = [Defeat(arguments[attacker], arguments[target]) for attacker, target in attacks]
        frameworks.append(AbstractArgumentationFramework("random", list(arguments.values()), defeats))
    found = {}

    def ours() -> None:
        solve = dung.preferred if semantics == "preferred" else lambda *graph: [dung.grounded(*graph)]
        found["ours"] = [solve(names, attacks) for attacks in graphs]

    def theirs() -> None:
        solve = (
            get_preferred_extensions if semantics == "preferred" else lambda af: [get_grounded_extension(af)]
        )
        found["theirs"] = [solve(framework) for framework in frameworks]

    times = race(ours, theirs)
    for mine, other in zip(found["ours"], found["theirs"], strict=True):
        if set(mine) != {frozenset(argument.name for argument in extension) for extension in other}:
            raise SystemExit(f"the {semantics} extensions of {size} arguments differ from PyArg's")
    return [each / len(SEEDS) for each in times]


def main() -> None:
    parts = {part.__name__: part for part in (warrant, scaling, extensions)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; all by default")
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"unknown part {min(unknown)!r}")
    peers = f"clingo {version('clingo')}, PyArg {version('python-argumentation')}"
    print(f"Python {platform.python_version()}, {peers}")
    for name in chosen:
        parts[name]()


if __name__ == "__main__":
    main()
