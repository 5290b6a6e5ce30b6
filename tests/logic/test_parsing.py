import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.errors import ProgramError
from rebut.logic import Literal, Priority, Rule, parsing, scanner
from rebut.logic.parsing import parse_literal, parse_statements
from rebut.logic.syntax import canonical, quote

P, Q, R = Literal("p"), Literal("q"), Literal("r")


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("p.", Rule(P, strict=True)),
        ("~p.", Rule(~P, strict=True)),
        ("p <- q, ~r.", Rule(P, (Q, ~R), strict=True)),
        ("p :- q.", Rule(P, (Q,), strict=True)),
        ("r1: p :- q.", Rule(P, (Q,), label="r1")),
        ("r1: p <- q.", Rule(P, (Q,), strict=True, label="r1")),
        ("p -< q, not ~r.", Rule(P, (Q,), assumptions=(~R,))),
        ("p<~q.", Rule(P, (Q,))),
        ("p -< .", Rule(P)),
        ("p<~~q.", Rule(P, (~Q,))),
        ('"clause 4.2": p-<q.', Rule(P, (Q,), label="clause 4.2")),
        ("prefer a over b.", Priority("a", "b")),
        ("x: prefer a over b if p, not q.", Priority("a", "b", (P,), assumptions=(Q,), label="x")),
        ("prefer -< over.", Rule(Literal("prefer"), (Literal("over"),))),
        ("\ufeff% a. b.\r\np\t-<\xa0% why\r\n q. % c.", Rule(P, (Q,))),
        ("größe(café).", Rule(Literal("größe", ("café",)), strict=True)),
    ],
)
def test_statement(text, statement):
    assert parse_statements(text) == [statement]


def test_terms_have_one_spelling():
    literal = parse_literal(r'p(01.50, -0.0, 100, "50% \u0041. b", X, _)')
    assert literal.args == ("1.5", "0", "100", '"50% A. b"', "X", "_")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_statements_know_their_place(newline):
    found = parse_statements(newline.join(["% note", "p. q.", "", "  r -<", "p."]))
    assert [(each.line, each.column) for each in found] == [(2, 1), (2, 4), (4, 3)]


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("p\nq.", 2, 1, "does line 1 lack its full stop?"),
        ("p -< q", 1, 7, "found the end of the file"),
        ("p -< q; r.", 1, 7, "write one rule for each"),
        ("p -< q and r.", 1, 8, "join conditions with a comma"),
        ("p -< q,.", 1, 8, "expected a predicate"),
        ("-p.", 1, 1, "negation is `~`"),
        ("~~p.", 1, 2, "expected a predicate"),
        ("not p.", 1, 1, "`not` may only start a condition"),
        ("Bird(tina).", 1, 1, "starts with a small letter"),
        ("p(f(a)).", 1, 3, "function term"),
        ("p().", 1, 3, "expected a constant or a variable"),
        ("p(a b).", 1, 5, "expected a comma or `)`"),
        ('p("abc).\nq.', 1, 3, "not closed"),
        (r'p("\x").', 1, 3, "bad escape"),
        ("p('a').", 1, 3, "double quotes"),
        ("# note", 1, 1, "a comment starts with `%`"),
        ("p -< days < 30.", 1, 11, "need a policy file"),
        ("a: p.\na: q.", 2, 1, "already used on line 1"),
        ("prefer a to b.", 1, 10, "expected `over`"),
        ("p.\n\x1b[0m", 2, 1, r"`\x1b`"),
    ],
)
def test_fault_is_named_with_its_place(text, line, column, words):
    with pytest.raises(ProgramError) as caught:
        parse_statements(text)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert words in str(caught.value)


def test_fault_in_a_query_says_that_it_is_in_the_query():
    with pytest.raises(ProgramError, match=r"^the query, column 2: expected the end of the query"):
        parse_literal("p, q")


def test_nesting_is_refused_at_its_first_bracket():
    with pytest.raises(ProgramError, match=r"column 3: .* function term"):
        parse_statements("p(" * 100_000)


def test_message_stays_short_whatever_the_token():
    with pytest.raises(ProgramError) as caught:
        parse_statements("p " + "x" * 100_000)
    assert len(str(caught.value)) < 150


def test_text_over_the_limit_is_refused():
    with pytest.raises(ProgramError, match=r"line 2, column 9999998: .* limit of 10,000,000"):
        parse_statements("p.\n" + " " * scanner.MAX_CHARACTERS)


names = st.text(min_size=1, max_size=6) | st.sampled_from(
    ["p", "not", "prefer", "over", "if", "X", "1", "1a"]
)
terms = st.one_of(
    st.sampled_from(["a", "not", "X", "_"]),
    st.text(max_size=6).map(quote),
    st.decimals(-99, 99, places=2).map(str).map(canonical),
)
literals = st.builds(Literal, names, st.lists(terms, max_size=3).map(tuple), st.booleans())
bodies, labels = st.lists(literals, max_size=2).map(tuple), st.none() | names


@given(
    st.builds(Rule, literals, bodies, assumptions=bodies, strict=st.booleans(), label=labels)
    | st.builds(Priority, names, names, bodies, assumptions=bodies, label=labels)
)
def test_any_statement_reads_back_as_written(statement):
    assert parse_statements(str(statement)) == [statement]


@given(
    st.lists(
        st.sampled_from([*"pqX0(),~.", "01", "not", "prefer", ", ", " -< ", " <- ", "r: ", "p(a, 10)", "\n"])
    )
)
def test_the_shortcut_for_simple_rules_reads_what_the_grammar_does(pieces):
    def read(text):
        try:
            return parse_statements(text)
        except ProgramError as error:
            return error.line, error.column

    with patch.object(parsing, "_SIMPLE_RULE", re.compile("(?!)")):
        expected = read(text := "".join(pieces) + ".")
    assert read(text) == expected
