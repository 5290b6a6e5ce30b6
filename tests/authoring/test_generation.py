import pytest
from hypothesis import given, settings

from rebut.authoring.cases import as_claim, as_facts, parse_cases, write_facts
from rebut.authoring.generation import generate
from rebut.authoring.testing import applied, run_cases
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import Literal
from tests.authoring.policies import EVERY_CASE, EXCEPTION, built, policy_of, rule_lists

RETURNS = f"""\
usual: window = 30 days -< .
longer: window = 60 days -< member.{EXCEPTION}
route: refund -< days <= window, at least 1 of (boxed, price < £20).
barred: ~refund -< sale, not lifted.{EXCEPTION}
unless: lifted -< faulty.
"""


def results(rules, target="refund"):
    cases = generate(policy_of(rules))
    return {
        write_facts(each.program.facts): each.expected[0] for each in cases if each.name.startswith(target)
    }


def test_generated_cases_read_back_pass_and_cover_every_rule():
    policy = policy_of(RETURNS)
    cases = generate(policy)
    assert parse_cases("\n".join(map(str, cases))) == cases
    run = run_cases(policy, cases)
    assert all(each.passed for each in run.outcomes) and run.coverage == 1
    assert generate(policy, existing=cases) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("days <= window", "days < window"),
        ("days <= window", "days <= window + 1 day"),
        ("60 days", "61 days"),
        ("< £20", "<= £20"),
        ("< £20", "< £19.99"),
        ("at least 1", "at least 2"),
        ("boxed, price", "~boxed, price"),
        (", not lifted", ""),
        ("lifted -< faulty", "lifted -< faulty, member"),
        ("-< sale,", "-<"),
        (f"lifted.{EXCEPTION}", "lifted.\n"),
    ],
)
def test_a_small_slip_in_any_rule_fails_a_generated_case(old, new):
    assert old in RETURNS
    cases = generate(policy_of(RETURNS))
    slipped = policy_of(RETURNS.replace(old, new) + "credit -< sale.")
    assert any(each.failures for each in run_cases(slipped, cases).outcomes)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (
            "days <= 30 days",
            {"days = 29 days": "confirmed", "days = 30 days": "confirmed", "days = 31 days": "defeated"},
        ),
        ("price < £5", {"price = 4.99 GBP": "confirmed", "price = 5 GBP": "defeated"}),
        ("weight <= 50 lb", {"weight = 22.6796185 kg": "confirmed", "weight = 22.7 kg": "defeated"}),
        ("2 * price > £9", {"price = 4.5 GBP": "defeated", "price = 4.51 GBP": "confirmed"}),
        ("sent > 2026-02-28", {"sent = 2026-02-28": "defeated", "sent = 2026-03-01": "confirmed"}),
        ("back - sent < 2 hours", {"back = 2026-03-16T12:00:00, sent = 2026-03-16T10:01:00": "confirmed"}),
        ("count(weight) > 1", {"weight = 100 kg": "defeated", "weight = [100 kg, 100 kg]": "confirmed"}),
    ],
)
def test_boundaries(rule, expected):
    assert expected.items() <= results(f"refund -< {rule}.").items()


@settings(max_examples=20)
@given(rule_lists)
def test_every_rule_that_can_apply_is_covered(parts):
    policy, claims = built(parts), (as_claim(Literal("refund")),)
    possible = {x for facts in EVERY_CASE for x in applied(CaseProgram(policy, as_facts(facts), claims))[0]}
    assert possible <= set(run_cases(policy, generate(policy)).covered)
