import gc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rebut.errors import InputError, LimitError, ProgramError
from rebut.logic import Answer, Literal, Priority, Program, Rule

BIRDS = (Path(__file__).parent / "samples" / "birds.delp").read_text("utf-8")


@pytest.mark.parametrize(
    ("literal", "answer"),
    [
        ("flies(tina)", "yes"),
        ("~flies(tina).", "no"),
        ("flies(tweety)", "no"),
        ("flies(nobody)", "undecided"),
        ("swims(tina)", "unknown"),
        ("flies", "unknown"),
        (Literal("bird", ("tina",)), "yes"),
    ],
)
def test_answers(literal, answer):
    assert Program.parse(BIRDS).query(literal).answer is Answer(answer)


def test_empty_program_knows_nothing():
    assert Program.parse("% nothing yet").query("p").answer == "unknown"


def test_text_round_trip():
    program = Program.parse(BIRDS + "a: x -< . b: ~x -< . prefer a over b if scared(tina).")
    assert Program.parse(str(program)).statements == program.statements


def test_built_from_records():
    member, fined, borrow = Literal("member"), Literal("fined"), Literal("borrow")
    rules = [Rule(borrow, (member,), label="route"), Rule(~borrow, (fined,), label="fine")]
    program = Program([*rules, Priority("fine", "route"), member, fined])
    assert program.query(borrow).answer == "no"
    assert program.predicates == {("member", 0), ("fined", 0), ("borrow", 0)}


def test_threads_share_a_program():
    program = Program.parse(BIRDS)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda bird: program.query(f"flies({bird})").answer, ["tina", "tweety"] * 50)
    assert list(found) == ["yes", "no"] * 50
    assert gc.isenabled()


@pytest.mark.parametrize("enabled", [True, False])
def test_the_cycle_collector_is_left_as_it_was(enabled, request):
    request.addfinalizer(gc.enable)
    if not enabled:
        gc.disable()
    with pytest.raises(LimitError):
        Program.parse(BIRDS).query("flies(tina)", steps=1)
    assert gc.isenabled() is enabled


def test_variables_give_an_answer_for_each_instance():
    found = Program.parse(BIRDS).query_all("flies(Who)")
    assert [(each.bindings, each.answer) for each in found] == [
        ({"Who": "henrietta"}, "no"),
        ({"Who": "tina"}, "yes"),
        ({"Who": "tweety"}, "no"),
    ]


@pytest.mark.parametrize(
    ("pattern", "instances"),
    [
        ("e(X, X)", ["e(a, a)"]),
        ("e(a, Y)", ["e(a, a)", "e(a, b)"]),
        ("e(_, _)", ["e(a, a)", "e(a, b)", "e(b, c)"]),
        ("~e(X, c)", ["~e(b, c)"]),
        ("e(c, X)", []),
    ],
)
def test_patterns(pattern, instances):
    found = Program.parse("e(a, a). e(a, b). e(b, c).").query_all(pattern)
    assert [str(each.literal) for each in found] == instances


def test_rules_that_loop_derive_nothing():
    assert Program.parse("a -< b. b -< a. c <- d. d <- c, a.").query("c").answer == "undecided"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("f.\nflies(X) -< bird(Y).", r"line 2, column 1: unsafe variable X"),
        ("bird(Tina).", r"unsafe variable Tina .* small letter"),
        ("p -< q, not r(X).", "unsafe variable X"),
        ("p(_) -< q(_).", "unsafe variable _"),
        ("p <- not q.", "uses `not`; make it defeasible"),
        ("p.\n~p.", r"line 2, column 1: .* both p and ~p follow from `p.` \(line 1\), `~p.` \(line 2\)"),
    ],
)
def test_malformed_program(text, words):
    with pytest.raises(ProgramError, match=words):
        Program.parse(text)


def test_contradictory_strict_part_names_only_the_rules_at_fault():
    text = "penguin(a).\nbird(X) <- penguin(X).\nflies(X) <- bird(X).\n~flies(X) <- penguin(X).\nbird(b)."
    with pytest.raises(ProgramError, match=r"both flies\(a\) and ~flies\(a\)") as caught:
        Program.parse(text)
    assert [f"(line {n})" in str(caught.value) for n in range(1, 6)] == [True] * 4 + [False]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Program("p."), "for text, use `parse`"),
        (lambda: Program.parse(Path("birds.delp")), "takes the text of a program"),
        (lambda: Program([Literal("p", ("New York",))]), "not spelled as a term"),
        (lambda: Program([Literal("p", ("1.50",))]), "write '1.5'"),
        (lambda: Program([Literal("p", (3,))]), "as a string"),
        (lambda: Program([Rule(Literal("p"), weight=float("nan"))]), "must be from 0 to 1"),
        (lambda: Program().query("p(X)"), "`query_all`"),
        (lambda: Program().query(""), "the query, column 1: expected a predicate"),
        (lambda: Program().query(None), "a query is a Literal or its text"),
        (lambda: Program().query("p", criterion="best"), "specificity, priority, weight, none"),
        (lambda: Program().query_all("p", semantics="stable"), "delp, grounded, preferred"),
        (lambda: Program().query("p", steps=0), "must be above 0"),
    ],
)
def test_bad_call(call, words):
    with pytest.raises(InputError, match=words):
        call()
