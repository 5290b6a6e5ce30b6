import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut.authoring.cases import parse_cases
from rebut.authoring.diff import diff
from rebut.policy.policy import Policy
from tests.authoring.policies import (
    EVERY_CASE,
    EXCEPTION,
    built,
    policy_of,
    refund_result,
    rule_lists,
    rule_parts,
    text_of,
)

BASE = f"a: refund -< days <= 30 days. b: ~refund -< sale.{EXCEPTION}c: fee = 5% * price -< ~member."


def changes(old, new):
    found = diff(Policy.parse(old), Policy.parse(new)).differences
    return {(each.claim, each.before.result, each.after.result) for each in found}


def test_a_moved_threshold_is_one_difference_with_its_case():
    (found,) = diff(policy_of(BASE), policy_of(BASE.replace("30 days", "29 days"))).differences
    assert (found.given, found.before.result, found.before.rules) == (
        "days = 30 days, ~sale",
        "confirmed",
        ("a",),
    )
    assert (found.after.result, found.after.rules) == ("defeated", ())


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("5%", "6%", ("fee = 5 GBP", "confirmed", "defeated")),
        ("-< sale.", "-< sale, faulty.", ("refund", "defeated", "confirmed")),
        ("@relation exception", "", ("refund", "defeated", "conflict")),
        ("c: fee = 5% * price -< ~member.", "", ("fee = 5 GBP", "confirmed", "not_covered")),
        ("a: ", "credit -< boxed. a: ", ("credit", "not_covered", "confirmed")),
    ],
)
def test_changed_rules(old, new, expected):
    assert expected in changes(text_of(BASE), text_of(BASE.replace(old, new)))


@pytest.mark.parametrize(
    ("line", "before", "after", "expected"),
    [
        ('"It is sale."', "", "@ask", ("refund", "confirmed", "missing_fact")),
        ('a refund."', "", "@closing open", ("refund", "defeated", "not_covered")),
        (
            'a refund."',
            "@modality required",
            "@modality permitted",
            ("refund (required)", "confirmed", "not_covered"),
        ),
    ],
)
def test_changed_declarations(line, before, after, expected):
    old, new = (text_of(BASE).replace(line, f"{line}\n{field}") for field in (before, after))
    assert expected in changes(old, new)


def test_a_changed_unit_is_no_error():
    old = text_of("refund -< price < £5.")
    assert changes(old, old.replace("GBP", "USD").replace("£", "$"))


def test_wording_weights_and_equivalent_rules_are_no_difference():
    assert (
        diff(policy_of(BASE), Policy.parse(text_of(BASE + "\n@weight 0.5").replace("It is", "It's"))).tried
        == 0
    )
    same = diff(policy_of(BASE), policy_of(BASE.replace("days <= 30 days", "720 hours >= days")))
    assert same.tried and not same.differences


def test_saved_cases_are_named():
    saved = parse_cases('case "Ann"\n@given days = 12 days\n@expect refund: confirmed')
    found = diff(policy_of(BASE), policy_of(BASE.replace("30 days", "7 days")), saved)
    assert [each.case for each in found.differences] == ["Ann", None]


def test_a_change_that_cannot_be_searched_is_not_passed_over():
    found = diff(Policy.parse("flies(X) -< bird(X)."), Policy.parse("flies(X) -< bat(X)."))
    assert found.unsearched == ("flies",)


@pytest.mark.full
@settings(max_examples=60)
@given(rule_lists, rule_parts, st.booleans())
def test_a_difference_is_found_whenever_trying_every_case_finds_one(parts, other, ranked):
    old, new = built(parts), built([*parts[:-1], other], ranked)
    real = {(refund_result(old, facts), refund_result(new, facts)) for facts in EVERY_CASE}
    found = {(each.before.result, each.after.result) for each in diff(old, new).differences}
    assert {pair for pair in real if pair[0] != pair[1]} <= found
