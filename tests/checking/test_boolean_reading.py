"""Every small policy, under every assignment of facts, gets the verdict that plain Boolean logic gives."""

import itertools
import random
from dataclasses import replace

import pytest

from rebut.checking.verdicts import decide
from rebut.discourse.relations import Relation
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.drafting import Provision, draft
from rebut.policy.formulas import Literal
from rebut.policy.records import Kind, Predicate

OUTCOME = Literal("outcome")
CLAIMS = (Claim("yes", (0, 3), OUTCOME), Claim("no", (4, 6), ~OUTCOME))
#: An exception is to the outcome or to one route, and is the first of a chain of one to three.
CHAINS = [(target, depth) for target in ("outcome", "route") for depth in (1, 2, 3)]
SHAPES = [
    (routes, chains)
    for routes in (1, 2, 3)
    for count in (0, 1, 2)
    for chains in itertools.combinations_with_replacement(CHAINS, count)
]


def chain(number, depth, head=None, level=1, *, worded=False):
    """`worded` exceptions to exceptions say the opposite; the others only say that their parent is off."""
    reply = ~head if worded and head else None
    inner = (chain(number, depth, reply, level + 1, worded=worded),) if level < depth else ()
    above = range(1, level + 1) if worded else [level]
    conditions = tuple(Literal(f"e{number}_{each}") for each in above)
    return Provision(head, conditions, exceptions=inner, nucleus=False)


def policy_of(routes, chains, *, worded=False):
    nested = [[] for _ in range(routes)]
    for number, (target, depth) in enumerate(chains):
        head = ~OUTCOME if target == "outcome" else None
        nested[number % routes].append(chain(number, depth, head, worded=worded))
    provisions = [Provision(OUTCOME, (Literal(f"c{n}"),), exceptions=tuple(nested[n])) for n in range(routes)]
    names = [f"c{n}" for n in range(routes)]
    names += [f"e{n}_{level}" for n, (_, depth) in enumerate(chains) for level in range(1, depth + 1)]
    predicates = [Predicate("outcome", "It holds.", Kind.OUTCOME), *(Predicate(name, name) for name in names)]
    return draft(predicates, provisions), names


def boolean_reading(routes, chains, facts, *, worded=False):
    def bites(number, depth, level=1):
        return level <= depth and facts[f"e{number}_{level}"] and not bites(number, depth, level + 1)

    biting = [(n, target) for n, (target, depth) in enumerate(chains) if bites(n, depth)]
    closed = {n % routes for n, target in biting if target == "route"}
    is_open = any(facts[f"c{n}"] and n not in closed for n in range(routes))
    # "Staff may borrow even if they owe a fine" is a route of its own.
    restored = worded and any(
        target == "outcome" and depth > 1 and facts[f"e{n}_1"] and facts[f"e{n}_2"]
        for n, (target, depth) in enumerate(chains)
    )
    return (is_open or restored) and all(target != "outcome" for _, target in biting)


def weightings(policy):
    rolls = random.Random(len(policy.rules))
    weighers = (
        lambda rule: rule.weight,
        lambda rule: 0.05 if Relation.EXCEPTION in rule.relations else 0.95,
        lambda _: round(rolls.uniform(0.05, 1), 2),
    )
    return [
        replace(policy, rules=tuple(replace(rule, weight=weigh(rule)) for rule in policy.rules))
        for weigh in weighers
    ]


def assert_boolean(policy, facts, expected):
    stated = tuple(Fact(name, value) for name, value in facts.items())
    yes, no = decide(CaseProgram(policy, stated, CLAIMS)).claims
    wanted = ("confirmed", "defeated") if expected else ("defeated", "confirmed")
    assert (yes.verdict, no.verdict) == wanted, (facts, policy.to_text())
    assert (yes.defeat_probability < 0.5) is expected is (no.defeat_probability > 0.5)


def assignments(names):
    return (
        dict(zip(names, values, strict=True))
        for values in itertools.product((True, False), repeat=len(names))
    )


@pytest.mark.parametrize("routes", [1, 2, 3])
def test_each_verdict_is_the_boolean_one(routes):
    """Every assignment for one route, and a spread of them for more; the `full` test takes them all."""
    for chains in (chains for count, chains in SHAPES if count == routes):
        policy, names = policy_of(routes, chains)
        spread = itertools.islice(assignments(names), 0, None, (1, 7, 13)[routes - 1])
        for facts, weighted in zip(spread, itertools.cycle(weightings(policy))):
            assert_boolean(weighted, facts, boolean_reading(routes, chains, facts))


@pytest.mark.full
@pytest.mark.parametrize("worded", [False, True])
def test_under_every_weighting_and_wording(worded):
    for routes, chains in SHAPES:
        policy, names = policy_of(routes, chains, worded=worded)
        for weighted, facts in itertools.product(weightings(policy), assignments(names)):
            assert_boolean(weighted, facts, boolean_reading(routes, chains, facts, worded=worded))


def test_exceptions_that_say_the_opposite_of_their_parent():
    for chains in (chains for routes, chains in SHAPES if routes == 1):
        policy, names = policy_of(1, chains, worded=True)
        for facts in assignments(names):
            assert_boolean(policy, facts, boolean_reading(1, chains, facts, worded=True))


def test_an_exception_that_is_not_mentioned_counts_as_false():
    for chains in (chains for routes, chains in SHAPES if routes == 2):
        policy, names = policy_of(2, chains)
        for facts in itertools.islice(assignments(names), 0, None, 9):
            mentioned = {name: value for name, value in facts.items() if value or name.startswith("c")}
            assert_boolean(policy, mentioned, boolean_reading(2, chains, facts))
