import pytest

from rebut.discourse.relations import Relation
from rebut.documents.document import Document
from rebut.errors import ProgramError
from rebut.policy.drafting import Provision, draft
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate, Source
from rebut.policy.writer import write_statement

NAMES = ("refund", "credit", "recent", "sale", "faulty")
PREDICATES = [
    Predicate(name, f"{name}.", Kind.OUTCOME if name in NAMES[:2] else Kind.CONDITION) for name in NAMES
]
refund, credit, recent, sale, faulty = map(Literal, NAMES)


def lines(*provisions):
    policy = draft(PREDICATES, provisions)
    assert Policy.parse(policy.to_text()) == policy
    return [write_statement(each).split("\n")[0] for each in (*policy.rules, *policy.priorities)]


def test_a_nucleus_is_strict_only_if_nothing_can_contradict_it_or_its_consequences():
    assert lines(Provision(refund, (recent,))) == ["r1: refund <- recent."]
    assert lines(Provision(refund, (recent,), nucleus=False)) == ["r1: refund -< recent."]
    assert lines(Provision(sale, (recent,)), Provision(refund, (sale,)), Provision(~refund, (faulty,))) == [
        "r1: sale -< recent.",
        "r2: refund -< sale.",
        "r3: ~refund -< faulty.",
    ]


def test_a_plain_statement_is_a_presumption():
    assert lines(Provision(refund)) == ["r1: refund -< ."]


def test_an_exception_to_an_exception_only_switches_it_off():
    exception = Provision(~refund, (sale,), exceptions=(Provision(None, (faulty,)),))
    assert lines(Provision(refund, (recent,), exceptions=(exception,))) == [
        "r1: refund -< recent.",
        "r2: ~refund -< sale, not r2_lifted.",
        "r3: r2_lifted -< faulty.",
    ]


def test_an_exception_with_another_outcome_replaces_its_parent():
    assert lines(Provision(refund, (recent,), exceptions=(Provision(credit, (sale,)),))) == [
        "r1: refund -< recent, not r1_lifted.",
        "r2: credit -< sale.",
        "r2_lifts_r1: r1_lifted -< sale.",
    ]


def test_overriding_gives_a_priority_unless_it_goes_round_in_a_circle():
    first = Provision(refund, (recent,), label="a", overrides=("b",))
    assert lines(first, Provision(~refund, (sale,), label="b"))[2:] == ["prefer a over b."]
    assert lines(first, Provision(~refund, (sale,), label="b", overrides=("a",)))[2:] == []


def test_a_repeated_provision_is_one_rule_with_both_quotes_and_the_source_is_hashed():
    document = Document("p.md", "Refunds. Refunds.")
    quotes = (document.quote(0, 8), document.quote(9, 17))
    policy = draft(PREDICATES, [Provision(refund, (recent,), each) for each in quotes], documents=[document])
    assert [rule.quotes for rule in policy.rules] == [quotes]
    assert policy.sources == (Source("p.md", document.sha256),)


def test_a_satellite_weighs_less_than_a_nucleus():
    provisions = [
        Provision(refund, (recent,)),
        Provision(refund, (sale,), None, (Relation.BACKGROUND,), nucleus=False),
    ]
    nucleus, satellite = draft(PREDICATES, provisions).rules
    assert 0 < satellite.weight < nucleus.weight < 1


@pytest.mark.parametrize(
    ("provision", "problem"),
    [(Provision(None, (sale,)), "no head"), (Provision(refund, lifts=("x",)), "none has that label")],
)
def test_a_provision_that_hangs_on_nothing_is_an_error(provision, problem):
    with pytest.raises(ProgramError, match=problem):
        draft(PREDICATES, [provision])
