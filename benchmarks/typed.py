"""A warm typed check beside Z3 and Cedar, on the same rules and facts: python benchmarks/typed.py

Each engine is given the rules once. It is then timed from a dict of facts to a verdict with its reason:
Rebut's report with its tree, Z3's unsatisfiable core, and the policies that Cedar names. They must agree.
"""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import cedarpy
import z3

import rebut

CASES, ROUNDS = 300, 5
Facts = dict[str, Any]

POLICY = """
outcome cancel: "The booking may be cancelled."
number age: "The booking was made ___ ago."
  @unit hours
choice cabin: "The booking is in ___."
  @value basic
  @value economy
  @value business
condition insured: "The booking is insured."
condition ill: "You are ill."
condition by_airline: "The airline cancelled the flight."
condition flown: "A flight has been flown."

first_day: cancel -< age <= 24 hours.
airline: cancel -< by_airline.
in_business: cancel -< cabin is business.
covered: cancel -< insured, ill.
too_late: ~cancel -< flown.
  @relation exception
"""
CEDAR = """
permit(principal, action, resource) when { context.age <= 24 };
permit(principal, action, resource) when { context.by_airline };
permit(principal, action, resource) when { context.cabin == "business" };
permit(principal, action, resource) when { context.insured && context.ill };
forbid(principal, action, resource) when { context.flown };
"""
CABINS, FLAGS = ("basic", "economy", "business"), ("insured", "ill", "by_airline", "flown")


def with_rebut(*, remembers: bool = True) -> Callable[[Facts], bool]:
    checker = rebut.Checker(rebut.Policy.parse(POLICY))

    def check(facts: Facts) -> bool:
        if not remembers:
            checker.policy.memo.pop("precedents", None)
        report = checker.check(facts=facts, claim="cancel")
        assert report.claims[0].tree and report.claims[0].tree.children
        return report.verdict == "confirmed"

    return check


def with_z3() -> Callable[[Facts], bool]:
    """The solver keeps the rules, and the facts are assumptions, so that the core names those that decide."""
    sort, values = z3.EnumSort("Cabin", CABINS)
    cabin, age, cancel = z3.Const("cabin", sort), z3.Int("age"), z3.Bool("cancel")
    flags = {name: z3.Bool(name) for name in FLAGS}
    stated = {
        (name, truth): flag if truth else z3.Not(flag)
        for name, flag in flags.items()
        for truth in (True, False)
    }
    cabins = {name: cabin == value for name, value in zip(CABINS, values, strict=True)}
    routes = z3.Or(age <= 24, flags["by_airline"], cabins["business"], z3.And(flags["insured"], flags["ill"]))
    solver, denied = z3.Solver(), z3.Not(cancel)
    solver.add(cancel == z3.And(routes, z3.Not(flags["flown"])))

    def check(facts: Facts) -> bool:
        given = [age == facts["age"], cabins[facts["cabin"]], *(stated[name, facts[name]] for name in FLAGS)]
        confirmed = solver.check(*given, denied) == z3.unsat
        assert confirmed or solver.check(*given, cancel) == z3.unsat
        assert list(solver.unsat_core())
        return bool(confirmed)

    return check


def with_cedar() -> Callable[[Facts], bool]:
    policies = cedarpy.PolicySet.from_str(CEDAR)
    request = {"principal": 'Agent::"a"', "action": 'Action::"cancel"', "resource": 'Booking::"b"'}
    return lambda facts: bool(cedarpy.is_authorized({**request, "context": facts}, policies, []).allowed)


def cases(seed: int) -> list[Facts]:
    chance = random.Random(seed)
    return [
        {"age": chance.randrange(100), "cabin": chance.choice(CABINS)}
        | {name: chance.random() < 0.3 for name in FLAGS}
        for _ in range(CASES)
    ]


def main() -> None:
    engines = {"Rebut": with_rebut(), "Z3": with_z3(), "Cedar": with_cedar()}
    engines["Rebut, in a situation that it has not met"] = with_rebut(remembers=False)
    seconds: dict[str, list[float]] = {name: [] for name in engines}
    for seed in range(ROUNDS + 1):
        given, verdicts = cases(seed), []
        for name, check in engines.items():
            start = time.process_time()
            verdicts.append([check(each) for each in given])
            seconds[name].append((time.process_time() - start) / CASES)
        assert all(each == verdicts[0] for each in verdicts), "the engines disagree"
    warm = {name: statistics.median(found[1:]) for name, found in seconds.items()}
    print("| Engine | µs a check | As a multiple of Z3 |\n| --- | --- | --- |")
    for name, each in warm.items():
        print(f"| {name} | {each * 1e6:.0f} | {each / warm['Z3']:.2f} |")


if __name__ == "__main__":
    main()
