import pytest

from rebut.errors import ProgramError
from rebut.logic import Literal, Program, Rule

TIE = "a. b. yes: p -< a. no: ~p -< b. "
SPECIFIC = "a. b. yes: p -< a. no: ~p -< a, b. "


@pytest.mark.parametrize(
    ("text", "criterion", "answer"),
    [
        (TIE, "specificity", "undecided"),
        (TIE + "prefer yes over no.", "specificity", "yes"),
        (TIE + "prefer yes over no.", "none", "undecided"),
        (SPECIFIC, "specificity", "no"),
        (SPECIFIC, "priority", "undecided"),
        (SPECIFIC + "prefer yes over no.", "specificity", "yes"),
        (TIE + "mid: q -< never. prefer no over mid. prefer mid over yes.", "priority", "no"),
    ],
)
def test_priority_comes_before_specificity(text, criterion, answer):
    assert Program.parse(text).query("p", criterion=criterion).answer == answer


def test_weight_decides_only_on_request():
    program = Program([Rule(Literal("p"), weight=0.9), Rule(~Literal("p"), weight=0.6)])
    assert program.query("p").answer == "undecided"
    assert program.query("p", criterion="weight").answer == "yes"


@pytest.mark.parametrize(
    ("more", "answer"),
    [
        ("prefer yes over no if c.", "undecided"),
        ("prefer yes over no if c. c -< a.", "yes"),
        ("prefer yes over no if c. c -< a. ~c -< b.", "undecided"),
        ("prefer yes over no if not c.", "yes"),
        ("prefer yes over no if c. prefer no over yes if not c.", "no"),
        ("prefer yes over no if c. x: c -< a. y: ~c -< b. prefer x over y if a.", "yes"),
    ],
)
def test_priority_holds_while_its_condition_is_warranted(more, answer):
    assert Program.parse(TIE + more).query("p").answer == answer


def test_priority_on_predicates_makes_them_rivals_for_each_individual():
    program = Program.parse("a(x). b(x). b(y). p(X) -< a(X). q(X) -< b(X). prefer p over q.")
    assert [each.answer for each in program.query_all("q(X)")] == ["no", "yes"]


def test_predicates_exclude_each_other_even_while_unranked():
    program = Program.parse("a. b. p -< a. q -< b. prefer p over q if c.")
    assert program.query("p").answer == program.query("q").answer == "undecided"


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("prefer yes over nope.", "'nope', which is no rule's label and no predicate"),
        ("prefer yes over p.", "mixes a label and a predicate"),
        ("q(a). prefer p over q.", "different numbers of arguments"),
        ("prefer yes over yes.", "form a cycle"),
        ("prefer yes over no. prefer no over yes.", "cycle: `prefer yes over no.`.*`prefer no over yes.`"),
        ("prefer yes over no if a. prefer no over yes if b.", "form a cycle"),
        ("prefer yes over no if c(X).", "unsafe variable X"),
        ("prefer yes over no if not p.", "overturn their own conditions"),
    ],
)
def test_faulty_priority(more, words):
    with pytest.raises(ProgramError, match=f"^line 2, column .*{words}"):
        Program.parse(f"{TIE}\n{more}").query("p")
