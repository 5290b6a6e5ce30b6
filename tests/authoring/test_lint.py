from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut.authoring.cases import as_claim, as_facts, parse_cases
from rebut.authoring.lint import lint
from rebut.authoring.testing import applied, run_cases
from rebut.documents.document import Document
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from tests.authoring.policies import (
    EVERY_CASE,
    EXCEPTION,
    built,
    policy_of,
    refund_result,
    rule_lists,
    text_of,
)


def found(rules):
    return [(each.kind, *each.rules) for each in lint(policy_of(rules))]


def shows(policy, finding, expectation):
    (outcome,) = run_cases(
        policy, parse_cases(f'case "x"\n@given {finding.given}\n@expect {expectation}')
    ).outcomes
    return outcome.passed


@pytest.mark.parametrize(
    "rules",
    [
        f"a: refund -< member. b: ~refund -< sale.{EXCEPTION}",
        "a: refund -< member. b: ~refund -< sale. prefer b over a.",
        "a: refund -< member. b: ~refund -< member, sale.",
        "a: refund -< member. b: ~refund -< sale. ~member <- sale.",
        f"a: refund -< member. b: ~refund -< sale, not lifted.{EXCEPTION}c: lifted -< faulty.",
        "a: fee = £0 -< weight <= 23 kg. b: fee = £9 -< weight > 23 kg.",
        "a: fee = £5 -< weight > 23 kg. b: fee = £9 -< weight > 32 kg.",
        "a: fee = £0 -< days <= 30 days. b: fee = £9 -< days >= 31 days.",
        "a: refund -< days < 5 days. b: refund -< days > 65 days.",
        "a: refund -< back <= sent + 1 month. b: ~refund -< back > sent + 1 month.",
        "a: fee = max(£3, 5% * price) -< price < £1000. b: fee = £50 -< price >= £1000.",
        "a: refund -< sent < 2026-01-01T10:00Z, back - sent > 3 hours.",
        "a: member -< sale. b: sale -< member. c: refund -< member.",
    ],
)
def test_a_sound_policy_has_no_findings(rules):
    assert found(rules) == []


def test_a_conflict_comes_with_a_case_that_shows_it():
    policy = policy_of("refund -< member, days <= 30 days.\n~refund -< sale, days > 2 weeks.")
    (finding,) = lint(policy)
    assert (finding.kind, finding.line) == ("conflict", 2)
    assert finding.message == "nothing settles line 1 (`refund`) and line 2 (`~refund`)"
    assert shows(policy, finding, "refund: conflict")


def test_the_advice_on_a_conflict_removes_it():
    rules = "a: fee = £1 -< member. b: fee = £2 -< sale."
    (finding,) = lint(policy_of(rules))
    assert found(f"{rules} {finding.advice.split('`')[-2]}") == []


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("a: refund -< member. b: ~refund -< sale. prefer b over a if boxed.", ("conflict", "a", "b")),
        (
            "a: recent -< boxed. b: ~recent -< sale. c: refund -< recent. d: ~refund -< ~recent.",
            ("conflict", "a", "b"),
        ),
        (
            "a: refund -< member. b: credit -< sale. prefer credit over refund if boxed.",
            ("conflict", "a", "b"),
        ),
        ('a: refund -< member. b: ~refund -< sale.\nunread "Hm."\n@bears_on refund', ("conflict", "a", "b")),
        ("a: refund -< days < 5 days, days > 9 days.", ("never_wins", "a")),
        ("a: refund -< member, ~member.", ("never_wins", "a")),
        ("a: refund -< back < sent, back - sent > 2 days.", ("never_wins", "a")),
        (f"a: refund -< days < 5 days. b: ~refund -< days < 9 days.{EXCEPTION}", ("never_wins", "a")),
        ("a: refund -< member, sale. b: ~refund -< sale. prefer b over a.", ("never_wins", "a")),
        ("a: refund -< sale, not lifted. b: lifted -< sale.", ("never_wins", "a")),
        ("a: refund -< price * 2 < price, price > £5.", ("note", "a")),
        ("a: refund -< days < 30 days. b: ~refund -< days > 30 days.", ("gap", "a", "b")),
        ("a: refund -< back < sent + 5 days. b: ~refund -< back > sent + 5 days.", ("gap", "a", "b")),
        ("a: fee = £0 -< price <= £50. b: fee = £2 -< price >= £51.", ("gap", "a", "b")),
        ("a: fee = £0 -< weight <= 50 lb. b: fee = £2 -< weight > 22.7 kg.", ("gap", "a", "b")),
        ("r: recent -< days < 9 days. a: refund -< recent. b: ~refund -< days > 9 days.", ("gap", "a", "b")),
        ("a: fee = £0 -< weight <= 23 kg. b: fee = £2 -< weight >= 23 kg.", ("overlap", "a", "b")),
        ("a: fee = £9 * 1 kg / weight -< weight >= 0 kg.", ("error", "a")),
    ],
)
def test_faults(rules, expected):
    assert [(kind, *sorted(labels)) for kind, *labels in found(rules) if kind != "unread"] == [expected]


def test_a_gap_in_one_row_of_a_table():
    policy = policy_of(
        "a: fee = £0 -< ~member, weight <= 23 kg.\n"
        "b: fee = £9 -< ~member, weight >= 24 kg.\nc: fee = £1 -< member."
    )
    (gap,) = lint(policy)
    assert gap.message == "no rule decides `fee` when `weight` is between 23 kg (a) and 24 kg (b)"
    assert shows(policy, gap, "fee = £0: not_covered")


def test_an_overlap_names_its_range():
    (overlap,) = lint(policy_of("a: fee = £0 -< weight <= 23 kg. b: fee = £2 -< weight >= 20 kg."))
    assert overlap.message == "a and b both decide `fee` when `weight` is from 20 kg to 23 kg"


def test_unused_predicates():
    text = text_of("refund -< member. lifted -< sale.") + 'condition spare: "Spare."'
    text += '\noutcome herbs: "Herbs help."\n@closing open'
    assert [each.message.split(";")[0] for each in lint(Policy.parse(text))] == [
        "`lifted`: it switches nothing off",
        "`spare`: no rule uses it",
    ]


def test_rules_with_variables_are_said_not_to_be_searched():
    assert [each.kind for each in lint(Policy.parse("flies(X) -< bird(X)."))] == ["note"]


@settings(max_examples=30)
@given(rule_lists, st.booleans())
def test_conflicts_and_losers_are_those_that_trying_every_case_finds(parts, ranked):
    policy = built(parts, ranked)
    findings = lint(policy)
    results = [refund_result(policy, facts) for facts in EVERY_CASE]
    conflicts = [each for each in findings if each.kind in ("conflict", "overlap")]
    assert bool(conflicts) == ("conflict" in results)
    assert all(shows(policy, each, "refund: conflict") for each in conflicts if each.given)
    claims = (as_claim(Literal("refund")),)
    winners = {
        rule.label
        for facts, result in zip(EVERY_CASE, results, strict=True)
        for rule in policy.rules_for("refund")
        if result == ("defeated" if rule.denies else "confirmed")
        and rule.label in applied(CaseProgram(policy, as_facts(facts), claims))[0]
    }
    explained = {label for each in conflicts for label in each.rules}
    losers = {rule.label for rule in policy.rules_for("refund")} - winners - explained
    assert {each.rules[0] for each in findings if each.kind == "never_wins"} == losers


class TestSources:
    TEXT = "Members get a refund.\nThanks."

    def policy(self, name="rules.md", place="at 0..21"):
        head = f'source "{name}"\n@sha256 "{Document("", self.TEXT).sha256}"\n'
        return policy_of(f'{head}refund -< member.\n@quote "Members get a refund."\n@from "{name}" {place}')

    def kinds(self, policy, folder, text):
        (folder / "rules.md").write_bytes(text.encode())
        return [(each.kind, each.line) for each in lint(policy, folder=folder)]

    def test_unchanged_even_if_moved_or_checked_out_with_other_line_ends(self, tmp_path):
        assert self.kinds(self.policy(), tmp_path, self.TEXT) == []
        assert self.kinds(self.policy("old/rules.md"), tmp_path, self.TEXT.replace("\n", "\r\n")) == []

    def test_a_change_is_found_with_the_rules_that_it_touches(self, tmp_path):
        assert self.kinds(self.policy(), tmp_path, f"New. {self.TEXT}") == [("source_changed", 1)]
        assert self.kinds(self.policy(), tmp_path, "Members get credit.") == [
            ("source_changed", 1),
            ("misquoted", 3),
        ]

    def test_a_wrong_span_is_corrected(self):
        (finding,) = lint(self.policy(place="at 2..23"), documents=[Document("elsewhere.txt", self.TEXT)])
        assert "not at 2..23, but at 0..21" in finding.message

    def test_a_lost_file_is_a_fault_but_a_source_given_as_text_is_not(self, tmp_path):
        assert [each.kind for each in lint(self.policy("gone.md"), folder=tmp_path)] == ["source_missing"]
        assert [each.kind for each in lint(self.policy("passage 1"), folder=tmp_path)] == ["note"]

    def test_a_source_with_no_hash_is_offered_one(self):
        policy = self.policy()
        policy = replace(policy, sources=(replace(policy.sources[0], sha256=""),))
        document = Document("rules.md", self.TEXT)
        assert document.sha256 in lint(policy, documents=[document])[0].message
