"""CPU time to decide one claim, with no model: python benchmarks/verdicts.py [POLICY.delp ...]

Each policy gets seeded random cases, and is timed again among a hundred times as many unrelated rules.
"""

import random
import statistics
import sys
import time
from pathlib import Path

from rebut.checking.sources import extended
from rebut.checking.verdicts import decide
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Predicate, Rule

CASES = 100


def programs(policy, among):
    rolls = random.Random(0)
    outcomes = [each.name for each in policy.predicates if each.kind is Kind.OUTCOME]
    inputs = [each for each in policy.predicates if not policy.rules_for(each.name)]
    for _ in range(CASES):
        facts = [Fact(each.name, rolls.random() < 0.5) for each in inputs if each.kind is Kind.CONDITION]
        numbers = (each for each in inputs if each.kind is Kind.NUMBER)
        facts += [Fact(each.name, Quantity(rolls.randint(1, 80), each.unit)) for each in numbers]
        claim = Claim("claim", (0, 5), Literal(rolls.choice(outcomes)))
        yield CaseProgram(among, tuple(each for each in facts if rolls.random() < 0.7), (claim,))


def padded(policy):
    count = range(100 * len(policy.rules))
    words = [
        Predicate(f"{kind}_{n}", "Unrelated.", kind) for n in count for kind in (Kind.OUTCOME, Kind.CONDITION)
    ]
    rules = [Rule(f"extra_{n}", Literal(f"outcome_{n}"), (Literal(f"condition_{n}"),)) for n in count]
    return extended(policy, Policy(tuple(words), tuple(rules)))


def timed(policy, among, flips):
    spent = []
    for program in programs(policy, among):
        among.memo.pop("precedents", None)  # so that the decision is worked out each time
        start = time.process_time()
        [claim.flips for claim in decide(program, flips=flips).claims]
        spent.append(1000 * (time.process_time() - start))
    return f"{statistics.median(spent):.1f} / {statistics.quantiles(spent, n=20)[-1]:.1f}"


def main():
    paths = [Path(each) for each in sys.argv[1:]] or sorted(
        Path(__file__).parents[1].glob("examples/*/*.delp")
    )
    print("| Policy | Rules | Verdict, ms (median / 95%) | With flips | With flips, 100 times the rules |")
    print("| --- | --- | --- | --- | --- |")
    for path in paths:
        policy = Policy.load(path)
        runs = [
            timed(policy, policy, False),
            timed(policy, policy, True),
            timed(policy, padded(policy), True),
        ]
        print(f"| {path.name} | {len(policy.rules)} | {' | '.join(runs)} |")


if __name__ == "__main__":
    main()
