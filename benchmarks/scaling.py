"""How the cost of check, lint and diff grows with a table's rows or an outcome's rivals.

python benchmarks/scaling.py [SMALL]   compares SMALL rules (100 by default) with ten times as many.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from functools import partial

import rebut
from rebut.authoring.diff import diff
from rebut.authoring.lint import lint

FEE = 'amount fee: "The fee is ___."\n@unit GBP\nnumber w: "It weighs ___."\n@unit kg\n'


def bands(size: int, edited: bool = False) -> rebut.Policy:
    rows = (f"| up to {n + 1} kg | £{n + 3 + (edited and n == size // 2)} |" for n in range(size))
    return rebut.Policy.parse(FEE + "table bands: fee\n| w | fee |\n" + "\n".join(rows))


def rivals(size: int, edited: bool = False) -> rebut.Policy:
    lines = ['outcome o: "You get it."']
    for n in range(size // 2):
        lines += [f'condition a{n}: "A {n}."', f'condition b{n}: "B {n}."', f"r{n}: o -< a{n}."]
        lines += [f"x{n}: ~o -< {'~' * (edited and n == size // 4)}b{n}.", "@relation exception"]
    return rebut.Policy.parse("\n".join(lines))


def check(policy: rebut.Policy, claim: str, facts: dict[str, object], verdict: str) -> None:
    policy.memo.pop("precedents", None)  # so that the decision is worked out each time
    report = rebut.Checker(policy).check(claim=claim, facts=facts)
    assert verdict in (report.verdict, report.reason), report.verdict


def lints(policy: rebut.Policy) -> None:
    assert not lint(policy)


def differs(old: rebut.Policy, new: rebut.Policy) -> None:
    assert diff(old, new).differences


def jobs(size: int) -> dict[str, Callable[[], None]]:
    table, crowd = bands(size), rivals(size)
    everything = dict.fromkeys(crowd.vocabulary.keys() - {"o"}, True)
    return {
        "Rows: check": partial(check, table, "fee = £10", {"w": 7.5}, "confirmed"),
        "Rows: check, with the weight unknown": partial(check, table, "fee = £10", {}, "missing_fact"),
        "Rows: lint": partial(lints, table),
        "Rows: diff of one edit": partial(differs, table, bands(size, edited=True)),
        "Rivals: check, with one applying": partial(check, crowd, "o", {"a1": True}, "confirmed"),
        "Rivals: check, with all applying": partial(check, crowd, "o", everything, "defeated"),
        "Rivals: check, with none known": partial(check, crowd, "o", {}, "missing_fact"),
        "Rivals: lint": partial(lints, crowd),
        "Rivals: diff of one edit": partial(differs, crowd, rivals(size, edited=True)),
    }


def seconds(job: Callable[[], None]) -> float:
    """The least CPU time of three runs, or of as many as fit in half a second."""
    found: list[float] = []
    while len(found) < 3 or sum(found) < 0.5:
        start = time.process_time()
        job()
        found.append(time.process_time() - start)
    return min(found)


def main(small: int) -> None:
    print(f"| Work | {small:,} rules, s | {10 * small:,} rules, s | Ratio |\n| --- | --- | --- | --- |")
    larger = jobs(10 * small)
    for name, job in jobs(small).items():
        few, many = seconds(job), seconds(larger[name])
        print(f"| {name} | {few:.4f} | {many:.4f} | {many / few:.1f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
