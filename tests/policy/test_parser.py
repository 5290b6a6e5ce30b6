import json
from datetime import date, datetime
from pathlib import Path

import pytest

from rebut.discourse.relations import Relation
from rebut.documents.document import Quote
from rebut.errors import ProgramError
from rebut.logic import Program
from rebut.policy.case import CaseProgram
from rebut.policy.formula_parser import parse_condition, parse_expression, parse_head
from rebut.policy.formulas import Aggregate, Arithmetic, Assignment, AtLeast, Comparison, Literal, Not
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import NO_SPAN, Closing, Kind, Modality, Origin, Predicate, Rule, Unread

REFERENCE = Path(__file__).parents[1] / "logic" / "reference"


def test_the_stored_sample_still_means_the_same(sample):
    assert sample.origin == Origin("local", (("example-nli", "3f1c2ab"),))
    assert sample.sources[0].name == "returns.md" and sample.sources[0].sha256.startswith("9f2b6c")
    assert sample.predicates[0] == Predicate(
        "refund",
        "The customer gets a refund.",
        Kind.OUTCOME,
        also=("The customer gets their money back.",),
        modality=Modality.PERMITTED,
        closing=Closing.COMPLETE,
        opposite="The customer gets no refund.",
        also_opposite=("The refund is refused.",),
    )
    assert sample.vocabulary["faulty"].ask and sample.vocabulary["parcel"].unit == "kg"
    sentence = "Items may be returned for a refund within 30 days of delivery."
    assert sample.rules[0] == Rule(
        "r1",
        Literal("refund"),
        (Comparison("returned", "<=", Arithmetic("delivered", "+", Quantity(30, "days"))),),
        (Quote("returns.md", (11, 73), sentence, "Returns", 1),),
        (Relation.CONDITION,),
        0.78,
    )
    assert sample.rules[1].body == (Literal("sale_item"), Not(Literal("r2_lifted")))
    assert sample.rules[1].quotes[0].span == NO_SPAN
    assert [rule.strict for rule in sample.rules] == [False] * 5 + [True]
    assert [(each.stronger, each.weaker) for each in sample.priorities] == [("r5", "r4")]
    left_over = Quote("returns.md", (300, 344), "Other cases are at the manager's discretion.")
    assert sample.unread == (Unread(left_over, ("fee",)),)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("£3.50", Quantity("3.5", "GBP")),
        ("-$5/day", Quantity(-5, "USD/day")),
        ("23.5kg", Quantity("23.5", "kg")),
        ("99.9%", Quantity("99.9", "percent")),
        ('5 "working days"', Quantity(5, "working_days")),
        ("(1/3) day", Quantity("1/3", "day")),
        ("10 GBP/night", Quantity(10, "GBP/night")),
        ("10 GBP / nights", Arithmetic(Quantity(10, "GBP"), "/", "nights")),
        ("2026-04-03", date(2026, 4, 3)),
        ("2026-04-03 14:30", datetime(2026, 4, 3, 14, 30)),
        ("a - b - c", Arithmetic(Arithmetic("a", "-", "b"), "-", "c")),
        ("a+b*c", Arithmetic("a", "+", Arithmetic("b", "*", "c"))),
        ("(a + b) * c", Arithmetic(Arithmetic("a", "+", "b"), "*", "c")),
        ("a -5", Arithmetic("a", "-", Quantity(5))),
        ("min(a, 2)", Aggregate("min", ("a", Quantity(2)))),
    ],
)
def test_expressions(text, expected):
    assert parse_expression(text) == expected


def test_heads_and_conditions():
    assert parse_head("fee = 0") == Assignment("fee", Quantity(0))
    assert parse_condition("age ≥ 18") == Comparison("age", ">=", Quantity(18))
    assert parse_condition("at least 1 of (a, ~b)") == AtLeast(1, (Literal("a"), Literal("b", True)))
    assert parse_condition("count(bags)") == Literal("count", arguments=("bags",))
    assert parse_condition("count(bags) > 1") == Comparison(Aggregate("count", ("bags",)), ">", Quantity(1))
    with pytest.raises(ProgramError, match="column 8: expected the end, found `or boxed`"):
        parse_condition("member or boxed")


def plain_programs():
    for name in ("delp_literature.jsonl", "delp_random.jsonl"):
        rows = (REFERENCE / name).read_text(encoding="utf-8").splitlines()
        yield from list(dict.fromkeys(json.loads(row)["program"] for row in rows))[:150]
    yield """r1: gout :- asymmetric_joint_inflammation, uric_acid_high. r2: immune_arthritis :-
        symmetric_joint_inflammation, fever. r3: asymmetric_joint_inflammation :- not
        symmetric_joint_inflammation. r4: prefer immune_arthritis over gout if fever."""
    yield 'source. date(1.50) <~ . format :- at, sum(a), count. prefer. outcome: "odd one"("x %", -2) -< .'
    yield "prefer(X) -< p(X, _). p(a, b).\n  weight: quote -< .\nprefer -< ."


def test_a_plain_program_means_what_the_reasoner_takes_it_to_mean():
    for text in plain_programs():
        policy = Policy.parse(text)
        assert policy.to_text() == text
        rewritten, original = Program.parse(policy.listing), Program.parse(text)
        assert (rewritten.rules, rewritten.priorities) == (original.rules, original.priorities)


def test_files_as_editors_save_them(sample, sample_text, tmp_path):
    for data in (
        sample_text.encode("utf-8-sig"),
        sample_text.encode("utf-16"),
        sample_text.replace("  @", "\t@").replace("\n", " \r\n").encode(),
        sample_text.replace("  @", "\xa0@").replace("@weight", "@weight:").encode(),
    ):
        (tmp_path / "p.delp").write_bytes(data)
        assert Policy.load(tmp_path / "p.delp") == sample


@pytest.mark.parametrize(
    ("text", "line", "column", "problem"),
    [
        ("a -< b.\n  @wieght 0.5", 2, 4, "unknown field `wieght`; did you mean `weight`?"),
        ("a -< b.\n  @unless c", 2, 4, "unknown field `unless` (the choices are quote, relation,"),
        ("a -< b.\n  @ask", 2, 4, "unknown field `ask`"),
        ("a -< b.\n  weight 0.5", 2, 3, "a field starts with `@`"),
        ("a -< b.\n  @weight 0.5\n  @weight 1", 3, 3, "`@weight` is given twice"),
        ("a -< b.\n  @weight 1.5", 2, 11, "a weight is a number from 0 to 1"),
        ("a -< b.\n  @weight\nc.", 2, 10, "found the end of the line"),
        ("a -< b.\n  @relation exeption", 2, 13, "did you mean `exception`?"),
        ("a -< b.\n  @relation condition exception", 2, 23, "expected the end of the line"),
        ('a.\n  @from "x"', 2, 3, "must come straight after a quote"),
        ('a.\n  @quote "x"\n  @from "x" at 9..2', 3, 16, "ends before it starts"),
        ("@weight 1", 1, 1, "must come under a statement"),
        ("a -< b\nc -< d.", 2, 1, "does line 1 lack its full stop?"),
        ("a -< b\r\n  @weight 1", 2, 3, "does line 1 lack its full stop?"),
        ("a -< b or c.", 1, 8, "at least 1 of"),
        ("a -< x > 5 and c.", 1, 12, "join conditions with a comma"),
        ("a if b.", 1, 3, "a rule is written"),
        ("a -< b,", 1, 8, "expected a condition, found the end of the file"),
        ("a -< 1 < x < 5.", 1, 12, "two conditions"),
        ("a -< x == 5.", 1, 8, "the comparisons are"),
        ("a -< not x > 5.", 1, 12, "turn the comparison round"),
        ("a -< x > 1,500 GBP.", 1, 10, "write a number as 1500"),
        ("a -< x > 03/04/2026.", 1, 10, "year-month-day"),
        ("a -< x > 2026-02-30.", 1, 10, "is not a date"),
        ("a -< x > 5 working days.", 1, 20, "in quotes"),
        ('a -< x > 5 "k?".', 1, 12, "cannot read the unit"),
        ("a -< x > 20 %, b.\nc.", 1, 13, "with no space"),
        ("a -< mean(x) > 5.", 1, 6, "unknown function `mean`"),
        ("p(f(a)).", 1, 3, "function term"),
        ("Refund -< b.", 1, 1, "starts with a small letter"),
        ("outcome a: “Yes.”", 1, 12, "straight double quotes"),
        ('outcome a: "Yes.\n', 1, 12, "not closed on its line"),
        ('outcome a: "A "sale" item."', 1, 16, 'write a quotation mark as \\"'),
        ('source "C:\\policies"', 1, 11, "must be doubled"),
        ('outcom a: "A."', 1, 1, "did you mean `outcome`?"),
        ('reader "a"\nreader "b"', 2, 1, "given twice"),
        ("format rebut-policy 3", 1, 21, "reads versions 1 to 2, not 3; upgrade Rebut"),
        ("format rebut-tests 1", 1, 8, "not a `rebut-policy` file"),
        ("a.\nformat rebut-policy 1", 2, 1, "must come first"),
        ("fact a: yes", 1, 6, "expected a full stop"),
        ("a -< " + "(" * 5000, 1, 26, "nested past the limit of 20"),
        ("a -< " + "at least 1 of (" * 5000, 1, 320, "nested past the limit of 20"),
        ("a = 1" + "+1" * 5000, 1, 206, "limit of 100 operations"),
        ("a = " + "9" * 5000, 1, 5, "limit of 400 digits"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_says_what_and_where(text, line, column, problem):
    with pytest.raises(ProgramError) as caught:
        Policy.parse(text, file="p.delp")
    assert str(caught.value).startswith(f"p.delp, line {line}, column {column}: ")
    assert problem in caught.value.problem


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("fact a: maybe", "expected yes, no, unsure, a number or a date"),
        ("fact ~a: yes", "`fact a: no`"),
        ("fact a: yes\n  @weight 1", "unknown field"),
        ("assume all", "unknown setting `all`"),
        ("assume none\nassume none", "given twice"),
    ],
)
def test_errors_in_a_program(text, problem):
    with pytest.raises(ProgramError, match=problem):
        CaseProgram.parse(text)


def test_a_huge_text_is_refused():
    with pytest.raises(ProgramError, match="over the limit of 10,000,000 characters"):
        Policy.parse(" " * 10_000_001)


def test_a_unit_may_have_a_power():
    assert parse_condition("area > 8 m^2") == Comparison("area", ">", Quantity(8, "m^2"))
    assert parse_expression("3 GBP/m^2") == Quantity(3, "GBP/m^2")
