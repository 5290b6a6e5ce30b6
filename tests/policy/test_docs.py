import re
from pathlib import Path

from rebut.authoring.lint import lint
from rebut.policy.case import CaseProgram
from rebut.policy.policy import Policy

PAGE = (Path(__file__).parents[2] / "docs/policy-files.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", PAGE, re.S | re.M)


def test_the_pages_policy_is_sound():
    (text,) = [text for kind, text in BLOCKS if kind == "delp"]
    assert [each.kind for each in lint(Policy.parse(text))] == ["source_missing"]


def test_the_pages_program_reads():
    assert [fact.predicate for fact in CaseProgram.parse(BLOCKS[-1][1]).facts] == ["waited", "faulty"]
