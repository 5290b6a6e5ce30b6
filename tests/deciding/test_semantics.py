"""docs/semantics.md is true: its examples pass, and the passes agree with an evaluator written from it."""

import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from rebut.authoring.cases import parse_cases
from rebut.authoring.testing import run_cases
from rebut.checking.known import known_claim, known_facts
from rebut.checking.verdicts import decide
from rebut.deciding import crowds
from rebut.errors import LimitError
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.policy import Policy
from tests.deciding.plain import UNSURE, Case

PAGE = (Path(__file__).parents[2] / "docs/semantics.md").read_text("utf-8")
EXAMPLES = re.findall(r"```delp\n(.*?)```\s*```cases\n(.*?)```", PAGE, re.S)
VALUES = "@value furniture\n@value sofa is furniture\n@value lamp"
DECLARED = f"""
entity bag: "bag"
condition a: "A."
condition b: "B."
condition c: "C."
@ask
number n: "N is ___."
choice kind: "It is ___."
{VALUES}
condition p: "P."
@of bag
number w: "W is ___."
@of bag
choice holds: "It holds ___."
@of bag
{VALUES}
condition odd: "Odd."
@of bag
condition usual: "Usual."
switch lifted: "Lifted."
"""


def test_every_policy_on_the_page_has_cases():
    assert len(EXAMPLES) == PAGE.count("```delp") == 5


@pytest.mark.parametrize(("policy", "cases"), EXAMPLES)
def test_the_examples_pass(policy, cases):
    outcomes = run_cases(Policy.parse(policy), parse_cases(cases)).outcomes
    assert [(each.case.name, each.failures, each.error) for each in outcomes if not each.passed] == []


def random_policy(chance):
    def test(flags, number, choice):
        return chance.choice(
            [
                chance.choice(["", "~"]) + chance.choice(flags),
                chance.choice(flags),
                f"{number} {chance.choice(['<', '<=', '>', '>='])} {chance.randint(1, 3)}",
                f"{choice} is {chance.choice(['', 'not '])}{chance.choice(['furniture', 'sofa', 'lamp'])}",
            ]
        )

    def of_bag():
        return test(["p", "odd"], "w", "holds")

    def condition(flags):
        three = ", ".join(test(flags, "n", "kind") for _ in range(3))
        where = chance.choice(["", f" if {of_bag()}"])
        return chance.choice(
            [
                *(test(flags, "n", "kind") for _ in range(3)),
                f"at least {chance.randint(1, 2)} of ({three})",
                f"{chance.choice(['any', 'all', 'no'])}(bag{where}: {of_bag()}, {of_bag()})",
                f"{chance.choice(['any', 'all', 'no'])}(bag{where}: {of_bag()})",
                chance.choice([f"count(bag{where}) >= 2", f"sum(bag{where}: w) <= 3"]),
            ]
        )

    def body(flags=("a", "b", "c", "usual")):
        return ", ".join(condition(flags) for _ in range(chance.randint(1, 2)))

    lines = ['outcome o: "O."', chance.choice(["", "", "@closing open"]), DECLARED]
    lines += [f"odd -< p, {test(['p'], 'w', 'holds')}.", f"lifted -< {body()}."]
    lines += [f"usual -< a, {body(['b', 'c'])}." for _ in range(chance.randint(1, 2))]
    lines += [f"o -< {body()}." for _ in range(chance.randint(1, 3))]
    for _ in range(chance.randint(0, 2)):
        lines += [f"~o -< {body()}{chance.choice(['', ', not lifted'])}.", "@relation exception"]
    return Policy.parse("\n".join(lines))


def random_facts(chance):
    def some(options):
        return {name: chance.choice(values) for name, values in options.items() if chance.random() < 0.75}

    flag, kinds = [True, False] * 4, ["furniture", "sofa", "lamp"]
    bags = [some({"p": flag, "w": [1, 2, 3], "holds": kinds}) for _ in range(chance.randint(0, 3))]
    return some({"a": [*flag, UNSURE], "b": [*flag, UNSURE], "c": flag, "n": [1, 2, 3], "kind": kinds}) | {
        "bag": bags
    }


def test_the_passes_agree_with_the_plain_evaluator():
    chance, seen = random.Random(0), Counter()
    for _ in range(150):
        policy = random_policy(chance)
        for _ in range(10):
            facts, assume = random_facts(chance), chance.choice(["exceptions", "exceptions", "none"])
            sure = known_facts(policy, {name: value for name, value in facts.items() if value != UNSURE})
            unsure = [Fact(name, None) for name, value in facts.items() if value == UNSURE]
            program = CaseProgram(policy, (*sure, *unsure), (known_claim(policy, "o"),), assume=assume)
            expected = Case(policy, facts, assume).verdict("o")
            assert decide(program).verdict == expected, program.to_text()
            seen[expected] += 1
    assert min(seen.values()) > 200


def test_a_remembered_decision_is_the_one_that_would_be_worked_out():
    chance = random.Random(1)
    for _ in range(30):
        policy, facts = random_policy(chance), random_facts(chance)
        for number in (0, 0.5, 1, 1.25, 1.5, 2, 2.5, 2.75, 3, 7, 12345):
            stated = {name: value for name, value in facts.items() if value != UNSURE} | {"n": number}
            program = CaseProgram(policy, known_facts(policy, stated), (known_claim(policy, "o"),))
            assert decide(program) == decide(replace(program, policy=replace(policy)))


def test_hearing_only_a_few_of_a_crowd_changes_no_verdict(monkeypatch):
    chance = random.Random(2)
    declared = 'outcome o: "O."\namount fee: "It is ___."\n' + "".join(
        f'condition c{n}: "C."\n' for n in range(12)
    )
    for _ in range(150):
        heads, claim = chance.choice([(["o", "~o"], "o"), (["fee = 1", "fee = 2", "fee = 3"], "fee = 1")])
        rules = [
            f"{chance.choice(heads)} -< {', '.join(f'c{n}' for n in {n, chance.choice([n, n, n, 0])})}.\n"
            + "@relation exception\n" * (chance.random() < 0.15)
            for n in range(chance.randint(3, 9))
        ]
        policy = Policy.parse(declared + "".join(rules))
        facts = tuple(Fact(f"c{n}", chance.random() < 0.8) for n in range(12) if chance.random() < 0.9)
        results = []
        for speakers in (100, 2):
            monkeypatch.setattr(crowds, "SPEAKERS", speakers)
            found = decide(CaseProgram(replace(policy), facts, (known_claim(policy, claim),)))
            results.append((found.verdict, found.reason))
        assert results[0] == results[1], policy.to_text()


def test_too_many_tangled_rivals_stop_at_the_budget():
    rules = "".join(f"fee = {n} -< w > {n}.\n" for n in range(1000))
    policy = Policy.parse(f'amount fee: "It is ___."\nnumber w: "It is ___."\n{rules}')
    with pytest.raises(LimitError, match="reasoning stopped at its limit"):
        decide(CaseProgram(policy, known_facts(policy, {"w": 5000}), (known_claim(policy, "fee = 1"),)))


def test_priorities_and_duties_hold_for_each_instance_apart():
    declared = (
        f'{kind} {name}: "It is so."\n@of p\n'
        for kind, name in zip(["condition"] * 2 + ["outcome"] * 2, "xyqo", strict=True)
    )
    rules = "@modality required\nr1: o -< x. r2: ~o -< y. q -< y. prefer r1 over r2. prefer o over q."
    policy = Policy.parse(f'entity p: "person"\n{"".join(declared)}{rules}')
    facts = known_facts(policy, {"p": [{"x": True, "y": True}, {"x": False, "y": True}]})
    claims = tuple(known_claim(policy, each) for each in ("o[1]", "q[1]", "~o[2]", "q[2]"))
    verdicts = [each.verdict for each in decide(CaseProgram(policy, facts, claims)).claims]
    assert verdicts == ["confirmed", "defeated", "confirmed", "confirmed"]
    assert [each.literal for each in decide(CaseProgram(policy, facts, claims[3:])).omitted] == ["o[1]"]
