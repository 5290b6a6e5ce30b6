"""On seeded random programs, the engine agrees with the definitions about everything that it reports."""

import random
from collections import Counter
from itertools import combinations
from math import prod

import pytest

from rebut.errors import ProgramError
from rebut.logic import Literal, Priority, Program, Rule, dialectics, dung
from rebut.logic.budget import Budget
from tests.logic import brute_force
from tests.logic.brute_force import BruteForce

CONSTANTS = ("a", "b")
MOST_RULES, MOST_LITERALS, MOST_CONTESTED = 9, 9, 11


def random_rules(draw):
    """Few predicates and many rules, so that most programs have conflicts."""
    first_order = draw.random() < 0.3
    arity = {name: draw.choice([0, 1, 1, 2]) * first_order for name in "fgpqrs"}
    concluded = "pqrs"[: draw.randint(2, 4)]

    def literal(names, terms, negated=0.4):
        name = draw.choice(names)
        return Literal(name, tuple(draw.choices(terms, k=arity[name])), draw.random() < negated)

    rules = [Rule(literal(name, CONSTANTS, 0), strict=True) for name in "ffgg"]
    if draw.random() < 0.15:
        rules.append(Rule(literal(concluded, CONSTANTS), strict=True))
    strictness, doubt = draw.choice([0, 0.2, 0.4]), draw.choice([0, 0, 0.3])
    for number in range(draw.randint(4, 11)):
        strict = draw.random() < strictness
        body = tuple(
            literal(concluded, "XXYa", 0.3)
            if draw.random() < 0.45 + 0.3 * strict
            else literal("fg", "XXY", 0)
            for _ in range(draw.choice([1, 1, 2, 2] if strict else [0, 1, 1, 1, 1, 2, 2, 3]))
        )
        terms = [*(term for each in body for term in each.args), draw.choice(CONSTANTS)]
        assumed = (literal(concluded, terms),) if not strict and draw.random() < doubt else ()
        head, weight = literal(concluded, terms), draw.choice([0.5, 0.75, 1.0])
        rules.append(Rule(head, body, assumptions=assumed, strict=strict, label=f"r{number}", weight=weight))
    draw.shuffle(rules)
    return rules


def layered_rules(draw):
    """Several routes through shared, disputed premises, which is where pruning happens."""
    rules = [Rule(Literal(name), strict=True) for name in "fgh"]
    for number, name in enumerate([*"pqr", *draw.choices("ppqqr", k=6)]):
        head = Literal(name, (), number > 2 and draw.random() < 0.45)
        lower = [Literal(each) for each in "pqr"[: "pqr".index(name)]]
        body = draw.sample([rule.head for rule in rules[:3]], draw.randint(0, 2))
        body += lower[-1:] if draw.random() < (0.2 if head.negated else 0.9) else []
        rules.append(Rule(head, tuple(body), strict=bool(body) and draw.random() < 0.1, label=f"r{number}"))
    draw.shuffle(rules)
    return rules


def random_program(seed):
    """A program that is small enough for brute force, and its brute-force reading."""
    draw = random.Random(seed)
    while True:
        rules = layered_rules(draw) if seed % 3 == 0 else random_rules(draw)
        labels, density = [rule.label for rule in rules if not rule.strict], draw.choice([0, 0.15, 0.5])
        pairs = [pair for pair in combinations(labels, 2) if draw.random() < density]
        criterion = draw.choice(["specificity", "specificity", "priority", "weight", "none"])
        oracle = BruteForce(rules, pairs, criterion, CONSTANTS)
        statements = [*rules, *(Priority(*pair) for pair in pairs)]
        if not oracle.consistent(frozenset()):
            with pytest.raises(ProgramError, match="contradict each other"):
                Program(statements)
        elif 3 <= len(oracle.defeasible) <= MOST_RULES and len(oracle.derivable) <= MOST_LITERALS:
            return Program(statements), oracle


def plain(argument):
    return brute_force.Argument(frozenset(r for r in argument.rules if not r.strict), argument.conclusion)


def answer(literal, concluded):
    return "yes" if literal in concluded else "no" if ~literal in concluded else "undecided"


def check_tree(tree, line, oracle):
    line = [*line, plain(tree.argument)]
    shown, replies = [plain(child.argument) for child in tree.children], oracle.replies(line)
    assert tree.undefeated == oracle.undefeated(line)
    if tree.undefeated:
        assert Counter(shown) == Counter(replies)
    else:
        assert len(shown) == 1 and shown[0] in replies and tree.children[0].undefeated
    for child, reply in zip(tree.children, shown, strict=True):
        assert (child.defeat == "proper") == oracle.defeaters(line[-1])[reply]
        check_tree(child, line, oracle)


def check_strength(result, standing):
    sides = []
    for literal in (result.literal, ~result.literal):
        heaviest = {}
        for argument in result.grounded().accepted + result.grounded().undecided:
            if argument.conclusion == literal:
                assert plain(argument) in standing
                last = argument.rules[-1].label if argument.defeasible else None
                heaviest[last] = max(heaviest.get(last, 0), brute_force.weight(plain(argument)))
        sides.append(1 - prod(1 - weight for weight in heaviest.values()))
    assert result.strength().value == pytest.approx(0.5 + (sides[0] - sides[1]) / 2)


def compare(seed):
    """Check one program, and return how its literals were answered."""
    program, oracle = random_program(seed)
    arguments, attacks, warranted = oracle.arguments(), oracle.attacks(), oracle.warranted()
    grounded = brute_force.grounded(arguments, attacks)
    standing = set(arguments) - {target for attacker, target in attacks if attacker in grounded}
    small = len({target for _, target in attacks}) <= MOST_CONTESTED
    preferred = (
        [{a.conclusion for a in each} for each in brute_force.preferred(arguments, attacks)] if small else []
    )
    answers = []
    for literal in sorted(oracle.derivable):
        where = f"seed {seed}: {literal} by {oracle.criterion} in\n{program}"
        result = program.query(literal, criterion=oracle.criterion)
        assert result.answer == answer(literal, warranted), where
        for tree in (*result.trees, *result.counter_trees):
            check_tree(tree, [], oracle)
        asked = {each for each in arguments if each.conclusion in (literal, ~literal)}
        found = result.grounded()
        assert Counter(map(plain, found.accepted + found.undecided + found.defeated)) == Counter(asked), where
        assert set(map(plain, found.accepted)) == asked & grounded, where
        assert set(map(plain, found.defeated)) == asked - standing, where
        assert found.answer == answer(literal, {each.conclusion for each in grounded}), where
        check_strength(result, standing)
        if preferred:
            assert result.preferred().answer == answer(literal, set.intersection(*preferred)), where
            assert result.preferred().credulous == any(literal in each for each in preferred), where
        answers.append(result.answer)
    for predicate, arity in {(each.predicate, len(each.args)) for each in oracle.derivable if each.args}:
        results = program.query_all(Literal(predicate, ("X", "Y")[:arity]), criterion=oracle.criterion)
        atoms = {each._replace(negated=False) for each in oracle.derivable if each.predicate == predicate}
        assert {r.literal: r.answer for r in results} == {atom: answer(atom, warranted) for atom in atoms}
    return answers


@pytest.mark.parametrize("seeds", [range(300), pytest.param(range(1_000, 6_000), marks=pytest.mark.full)])
def test_engine_agrees_with_the_definitions(seeds):
    answers = Counter(each for seed in seeds for each in compare(seed))
    assert min(answers[each] for each in ("yes", "no", "undecided")) > len(seeds) / 5


@pytest.mark.parametrize(
    "seeds", [range(300, 500), pytest.param(range(6_000, 9_000), marks=pytest.mark.full)]
)
def test_pruning_doomed_premises_changes_no_answer(seeds, monkeypatch):
    monkeypatch.setattr(dialectics, "LOSSES_BEFORE_PRUNING", 0)
    for seed in seeds:
        compare(seed)


def test_every_argument_on_a_doomed_premise_loses():
    found = Counter()
    for seed in range(300):
        program, oracle = random_program(seed)
        framework = program._framework(oracle.criterion, Budget())
        built = [
            each for literal in sorted(oracle.derivable) for each in framework.builder.arguments(literal)
        ]
        for step in dict.fromkeys(step for argument in built for step in argument.defeasible):
            doomed = dialectics._is_doomed(framework, step, set())
            found[doomed] += 1
            users = (plain(each) for each in built if step in each.defeasible)
            assert not (doomed and any(oracle.undefeated([each]) for each in users)), seed
    assert min(found[True], found[False]) > 100


def test_extensions_agree_with_the_definitions():
    for seed in range(300):
        draw = random.Random(seed)
        arguments, density = range(draw.randint(0, 8)), draw.choice([0.1, 0.2, 0.4])
        attacks = [(a, b) for a in arguments for b in arguments if draw.random() < density]
        assert dung.grounded(arguments, attacks) == brute_force.grounded(arguments, attacks), seed
        extensions = dung.preferred(arguments, attacks)
        assert Counter(extensions) == Counter(brute_force.preferred(arguments, attacks)), seed
