"""Large programs get answers, at any depth, and explosive ones get errors."""

import random
import sys
from itertools import count

import pytest

from benchmarks.families import FAMILIES, diamond, policy
from rebut.errors import LimitError, ProgramError
from rebut.logic import Literal, Priority, Program, Rule, budget, dung
from rebut.logic.priorities import MAX_RANKED_RULES
from rebut.logic.program import MAX_PRIORITIES, MAX_STATEMENTS
from rebut.logic.qbaf import dfquad
from rebut.logic.rulebase import MAX_CONDITIONS

DEEP = 4 * sys.getrecursionlimit()
P = Literal("p")


def repeat(line, times=DEEP):
    return "".join(line.format(i=i, next=i + 1) + "\n" for i in range(times))


@pytest.mark.parametrize("size", [1, 2, 3, 10, 101])
@pytest.mark.parametrize("family", FAMILIES)
def test_families(family, size):
    case = FAMILIES[family](size)
    assert Program.parse(case.program).query(case.query).answer == case.expected.lower()


def test_every_order_of_the_policy_family():
    case = policy()
    program = Program.parse(case.program)
    assert [program.query(literal).answer for literal, _ in case.more] == [a.lower() for _, a in case.more]


def test_a_sound_route_is_found_behind_countless_doomed_ones():
    text = FAMILIES["blocked_diamond"](40).program + "z0." + repeat("z{next} -< z{i}.", 100) + "d40 -< z100."
    result = Program.parse(text).query("d40")
    assert result.answer == "yes" and len(result.trees) > 1


def test_order_of_rules_does_not_matter():
    lines = ["p0.", *repeat("p{next} -< p{i}.", 11).splitlines(), "~goal -< p11."]
    for seed in range(20):
        random.Random(seed).shuffle(lines)
        assert Program.parse("\n".join(lines)).query("goal").answer == "no"


@pytest.mark.parametrize(
    "text",
    [
        repeat("p{i} -< p{next}.") + f"p{DEEP}.",
        repeat("p{i} <- p{next}.") + f"p{DEEP}.",
        repeat("p{i} <- p{next}.") + f"p{DEEP} -< .",
        repeat("p{i} -< not p{next}.") + f"p{DEEP} -< .",
        repeat("p{i} -< . ~p{i} -< p{next}, f.") + "f." + f"p{DEEP}.",
        repeat("e({i}, {next}).") + f"r(0). r(Y) -< r(X), e(X, Y). p0 -< r({DEEP}).",
        repeat("q{i} -< .") + "p0 <- " + ", ".join(f"q{i}" for i in range(DEEP)) + ".",
        repeat("r{i}: q{i} -< . prefer r{i} over r{next}.")
        + f"r{DEEP}: ~p0 -< . a: p0 -< . prefer a over r0.",
    ],
    ids=["defeasible", "strict", "presumed", "undercuts", "rebuttals", "recursive", "wide", "priorities"],
)
def test_no_depth_overflows_the_stack(text):
    result = Program.parse(text).query("p0")
    assert result.answer == result.grounded().answer == result.preferred().answer == "yes"
    assert all(node.argument.rules or node.argument.facts for _, node in result.trees[0].walk())
    assert result.strength().value == 1


def test_deep_contradiction_is_reported_briefly():
    with pytest.raises(ProgramError, match=r"contradict each other.* and \d+ more") as caught:
        Program.parse(repeat("p{i} <- p{next}.") + f"p{DEEP}. ~p0.")
    assert len(str(caught.value)) < 1_000


def test_deep_graphs():
    arguments, edges = range(DEEP + 1), [(i, i + 1) for i in range(DEEP)]
    assert dung.grounded(arguments, edges) == set(arguments[::2])
    assert dung.preferred(arguments, [*edges, (DEEP, 0)]) == [frozenset()]
    assert dfquad(dict.fromkeys(arguments, 0.5), supports=edges)[DEEP] == pytest.approx(1)


JOIN = repeat("d({i}).", 50) + "p -< d(A), d(B), d(C), d(D), d(E), d(F)."
ARGUMENTS = diamond(40).program + "y. p -< d40. ~p -< y."
EXTENSIONS = repeat("a{i} -< . ~a{i} -< . p -< a{i}.", 40)


@pytest.mark.parametrize(
    ("text", "semantics"),
    [(JOIN, "delp"), (ARGUMENTS, "delp"), (ARGUMENTS, "grounded"), (EXTENSIONS, "preferred")],
    ids=["join", "trees", "graph", "extensions"],
)
def test_explosion_stops_at_the_step_budget(text, semantics):
    with pytest.raises(LimitError, match="limit of 50,000 steps, with no answer"):
        Program.parse(text).query("p", semantics=semantics, steps=50_000)


def test_explosion_stops_at_the_deadline(monkeypatch):
    monkeypatch.setattr(budget.time, "monotonic", count().__next__)
    with pytest.raises(LimitError, match="limit of 5 seconds"):
        Program.parse(JOIN).query("p", seconds=5)


@pytest.mark.parametrize("semantics", ["delp", "grounded", "preferred"])
def test_all_instances_share_one_budget(semantics):
    program = Program.parse(
        repeat("d({i}).", 300) + "p(X) -< d(X), q100." + repeat("q{next} -< q{i}.", 100) + "q0 -< ."
    )
    assert program.query("p(7)", semantics=semantics, steps=20_000).answer == "yes"
    with pytest.raises(LimitError):
        program.query_all("p(X)", semantics=semantics, steps=20_000)


def test_work_cut_short_never_gives_an_answer_later():
    program = Program.parse(diamond(40).program)
    result = program.query("d40", steps=20_000)
    with pytest.raises(LimitError, match="20,000 steps"):
        result.grounded()
    with pytest.raises(LimitError, match="stopped earlier"):
        result.strength()
    assert result.answer == program.query("d40").answer == "yes"


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        (lambda: [Rule(P)] * (MAX_STATEMENTS + 1), "500,000 statements"),
        (lambda: [Priority("a", "b")] * (MAX_PRIORITIES + 1), "20,000 priorities"),
        (lambda: [Rule(P, (P,) * (MAX_CONDITIONS + 1))], "10,000 conditions"),
        (lambda: [*[Rule(P)] * MAX_RANKED_RULES, Literal("q"), Priority("p", "q")], "20,000 rules"),
        (lambda: [*[Rule(P)] * 1_000, Literal("q"), *[Priority("p", "q")] * 1_000], "counting repeats"),
    ],
)
def test_size_limits(statements, words):
    with pytest.raises(ProgramError, match=f"limit of .*{words}"):
        Program(statements())
