"""The published grammar accepts what Rebut writes, and refuses what Rebut's parser refuses."""

from pathlib import Path

import lark
import pytest
from hypothesis import HealthCheck, given, settings

from tests.policy import strategies

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def grammar():
    return lark.Lark((ROOT / "docs/policy.lark").read_text("utf-8"), start=["policy", "program", "tests"])


@pytest.mark.parametrize(
    ("start", "path"),
    [
        ("policy", "policy/samples/returns-v1.delp"),
        ("policy", "policy/samples/orders-v2.delp"),
        ("program", "policy/samples/program-v2.txt"),
        ("program", "policy/samples/program-v1.txt"),
        ("tests", "authoring/samples/returns-v1.cases"),
    ],
)
def test_the_samples_follow_it(grammar, start, path):
    assert grammar.parse((ROOT / "tests" / path).read_text("utf-8"), start).children


@pytest.mark.full
@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(strategies.programs)
def test_whatever_is_written_follows_it(grammar, program):
    assert grammar.parse(program.to_text(), "program").children


@pytest.mark.parametrize("text", ["a -< b", "a.\n@wieght 1", "a -< 1 < x < 2.", "fact a: yes", "A."])
def test_it_refuses_faults(grammar, text):
    with pytest.raises(lark.UnexpectedInput):
        grammar.parse(text, "policy")
