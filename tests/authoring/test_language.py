"""Lint, test and diff on choices, entities, bindings and large tables."""

import pytest

from rebut.authoring import pieces
from rebut.authoring.cases import parse_cases
from rebut.authoring.diff import diff
from rebut.authoring.generation import generate
from rebut.authoring.lint import lint
from rebut.authoring.testing import run_cases
from rebut.policy.policy import Policy
from tests.checking.orders import PATH, RECORD, chat

TEXT = PATH.read_text("utf-8")
FEE = 'amount fee: "It is ___."\nnumber w: "It weighs ___."\n@unit kg\n'
FEE += 'amount total: "In all ___."\ntotal = fee + 1 -< .\n'
BANDS = (
    FEE + "table t: fee\n| w | fee |\n" + "".join(f"| > {n} kg, <= {n + 1} kg | {n} |\n" for n in range(20))
)
RIVALS = 'outcome o: "O."\n' + "".join(
    f'condition a{n}: "A."\ncondition b{n}: "B."\nr{n}: o -< a{n}.\nx{n}: ~o -< b{n}.\n@relation exception\n'
    for n in range(10)
)


def found(text, **options):
    return {(each.kind, *each.rules) for each in lint(Policy.parse(text), **options)}


def test_the_values_of_a_choice_never_conflict():
    assert found(TEXT) == set()


def test_faults_in_a_grid_and_in_a_rule_about_an_entity_are_found():
    assert ("gap", "rates_2_1", "rates_3_1") in found(TEXT.replace("over 40 kg", "over 41 kg"))
    assert ("overlap", "rates_2_2", "rates_3_2") in found(TEXT.replace("over 40 kg", ">= 40 kg"))
    assert ("never_wins", "odd") in found(TEXT + "odd: carriage = £1 -< tier is gold, tier is regular.")
    assert ("conflict", "gold", "big") in found(
        TEXT + "gold: refund -< tier is gold.\nbig: ~refund -< any(item: kind is sofa)."
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BANDS, set()),
        (BANDS.replace("> 11 kg,", ">= 11 kg,"), {("overlap", "t_11", "t_12")}),
        (BANDS.replace("> 11 kg,", "> 11.5 kg,"), {("gap", "t_11", "t_12")}),
        (BANDS.replace("<= 12 kg", "<= 3 kg"), {("never_wins", "t_12"), ("gap", "t_11", "t_13")}),
        (RIVALS, set()),
    ],
    ids=["sound bands", "overlap", "gap", "empty band", "sound rivals"],
)
def test_a_search_in_pieces_finds_what_a_search_of_the_whole_does(text, expected, monkeypatch):
    assert found(text) == expected
    monkeypatch.setattr(pieces, "CROWD", 100)
    assert found(text) == expected


def test_a_loser_and_an_unranked_denial_among_many_rivals_are_found():
    assert found(RIVALS + "late: o -< a3, b7.") == {("never_wins", "late")}
    assert ("conflict", "r0", "no") in found(RIVALS + 'condition c: "C."\nno: ~o -< c.')


def test_paths_are_tried_on_sample_records_and_chats():
    assert found(TEXT, records=[RECORD]) == found(TEXT, records=[chat(RECORD)]) == set()
    (finding,) = lint(Policy.parse(TEXT.replace("$.placed_at", "$.placedAt")), records=[RECORD])
    assert (finding.kind, finding.line) == ("unmatched", 13)
    assert finding.message.endswith("did you mean `$.placed_at`?")


def test_generated_cases_read_back_pass_and_cover_every_rule():
    policy = Policy.load(PATH)
    run = run_cases(policy, parse_cases("\n".join(map(str, generate(policy)))))
    assert all(each.passed for each in run.outcomes)
    assert run.uncovered == ()


def test_diff_shows_the_one_cell_that_changed():
    changes = diff(Policy.parse(TEXT), Policy.parse(TEXT.replace("£10", "£11"))).differences
    assert {each.claim for each in changes} == {"carriage = 10 GBP", "carriage = 11 GBP"}
    assert all("tier is gold" in each.given for each in changes)


def test_diff_finds_one_edit_in_a_large_table_and_in_what_rests_on_it():
    changed = diff(Policy.parse(BANDS), Policy.parse(BANDS.replace("| 12 |", "| 99 |")))
    assert {"fee = 12", "fee = 99", "total = 13", "total = 100"} <= {
        each.claim for each in changed.differences
    }
    assert changed.sampled == ()


def test_diff_says_when_a_binding_changed():
    assert diff(Policy.parse(TEXT), Policy.parse(TEXT.replace("$.kg", "$.lb"))).rebound == ("weight",)
