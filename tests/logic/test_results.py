import pytest

from rebut.errors import InputError
from rebut.logic import Literal, Program, Rule, dung
from rebut.logic.qbaf import dfquad

P = Literal("p")
#: Warrant and grounded semantics part here: a blocking defeater may not answer a blocking one.
REFUND = "recent. used. gold. refund -< recent. ~refund -< recent, used. refund -< gold."
FLOATING = "x. y. a -< x. ~a -< y. p -< a. p -< ~a."


def test_tree_marks_each_defeater():
    result = Program.parse(REFUND).query("refund")
    nodes = [
        (depth, str(n.argument.rules[-1]), n.undefeated, n.defeat) for depth, n in result.trees[0].walk()
    ]
    assert nodes == [
        (0, "refund -< recent.", True, None),
        (1, "~refund -< recent, used.", False, "proper"),
        (2, "refund -< gold.", True, "blocking"),
    ]


def test_defeater_names_the_premise_that_it_attacks():
    result = Program.parse("x. y. a -< x. p -< a. ~a -< x, y.").query("p")
    assert result.answer == "undecided"
    assert result.trees[0].children[0].point == Literal("a")
    assert result.counter_trees == ()


def test_argument_lists_its_facts_and_strict_rules():
    argument = Program.parse("x. unused. a <- x. p -< a, not b.").query("p").trees[0].argument
    assert list(map(str, argument.rules)) == ["a <- x.", "p -< a, not b."]
    assert (argument.facts, argument.assumptions) == ((Literal("x"),), (Literal("b"),))


@pytest.mark.parametrize(
    ("text", "literal", "answers"),
    [
        (REFUND, "refund", ["yes", "undecided", "undecided"]),
        (FLOATING, "p", ["undecided", "undecided", "yes"]),
        (FLOATING, "~p", ["undecided", "undecided", "no"]),
        (FLOATING, "q", ["unknown"] * 3),
    ],
)
def test_semantics_differ(text, literal, answers):
    program = Program.parse(text)
    assert [program.query(literal, semantics=s).answer for s in ("delp", "grounded", "preferred")] == answers


def test_a_tie_has_an_extension_for_each_side():
    preferred = Program.parse(FLOATING).query("a").preferred()
    assert preferred.credulous
    assert [[str(a.conclusion) for a in each] for each in preferred.extensions] == [["a"], ["~a"]]


def test_strength_leans_to_the_heavier_side_of_a_conflict():
    strength = Program([Rule(P, weight=0.8), Rule(~P, weight=0.6)]).query(P).strength()
    assert strength.value == pytest.approx(0.6)


def test_argument_weighs_as_much_as_its_weakest_step():
    program = Program([Rule(Literal("a"), weight=0.4), Rule(P, (Literal("a"),), weight=0.9)])
    assert program.query(P).strength().value == pytest.approx(0.7)


def test_defeated_routes_add_no_strength():
    strength = Program.parse("a. b. c. p -< a. p -< b. p -< c. ~p -< a, b, c.").query(P).strength()
    assert (strength.value, strength.supporters) == (0, ())


def test_a_repeated_rule_counts_once():
    strength = Program([Rule(P, weight=0.5), Rule(P, weight=0.6)]).query(P).strength()
    assert strength.value == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: dung.grounded("a", ["ab"]), "unknown argument"),
        (lambda: dfquad({"a": 0.5}, supports=["ba"]), "unknown argument"),
        (lambda: dfquad({"a": 2}), "from 0 to 1"),
        (lambda: dfquad({"a": 0.5, "b": 0.5}, attacks=["ab"], supports=["ba"]), "on a cycle"),
    ],
)
def test_faulty_graph(call, words):
    with pytest.raises(InputError, match=words):
        call()
